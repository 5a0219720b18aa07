// SHA-256 of SHA-256 of a header.
#pragma once

#include "algos/primitives/sha256.hpp"
#include "algos/searcher.hpp"

namespace warpminer {

struct Sha256d {
  sha2::State<u32> midstate;  // after the first 64 bytes, which the nonce does not touch
  std::array<u32, 3> tail;

  explicit Sha256d(ByteView header);

  template <Pipe pipe = Pipe::any, class W>
  [[nodiscard]] WARPMINER_INLINE W top_word(W nonce) const {
    auto block = splat_each<W>(sha2::Block<u32>{tail[0], tail[1], tail[2], 0, 0x80000000});
    block[3] = swap_bytes(nonce);
    block[15] = splat<W>(640);
    auto v = splat_each<W>(midstate);
    sha2::rounds<0, 32, pipe, 4>(v, block);

    // Once the padding has left the schedule, three runs of 16 rounds share their code, and so all of it fits in a
    // GPU's instruction cache: the two that end the inner hash, and the third of the outer one.
    WARPMINER_ROLLED
    for (int run = 0; run < 3; run++) {
      if (run == 2) {
        block = splat_each<W>(sha2::Block<u32>{0, 0, 0, 0, 0, 0, 0, 0, 0x80000000, 0, 0, 0, 0, 0, 0, 256});
        WARPMINER_UNROLL
        for (int i = 0; i < 8; i++) block[i] = v[i] + midstate[i];
        v = splat_each<W>(sha2::initial_state);
        sha2::rounds<0, 32, pipe, 4>(v, block);
      }
      sha2::rounds<32, 48, pipe>(v, block, 16 * (run % 2));
    }
    sha2::rounds<48, 64, pipe>(v, block);
    return swap_bytes(v[7] + sha2::initial_state[7]);
  }
};

std::unique_ptr<Searcher> sha256d_cuda_searcher(const CudaSetup& setup);

}  // namespace warpminer
