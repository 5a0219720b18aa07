// Chains of SHA-256 alone, in which each hash takes exactly the digest before it.
#pragma once

#include "algos/primitives/sha256.hpp"
#include "algos/searcher.hpp"

namespace warpminer {

// SHA-256, so many times, of a header that zeros fill up to `bytes`.
template <int times, u32 bytes = 80>
struct Sha256Chain {
  sha2::State<u32> midstate;  // after the first 64 bytes, which the nonce does not touch
  std::array<u32, 3> tail;

  explicit Sha256Chain(ByteView header);

  template <Pipe pipe = Pipe::any, class W>
  [[nodiscard]] WARPMINER_INLINE W top_word(W nonce) const {
    auto block = splat_each<W>(sha2::Block<u32>{tail[0], tail[1], tail[2]});
    block[3] = swap_bytes(nonce);
    block[bytes / 4 - 16] = splat<W>(0x80000000);
    block[15] = splat<W>(8 * bytes);
    auto v = splat_each<W>(midstate);
    sha2::rounds<0, 32, pipe, 4>(v, block);

    // Once the padding has left the schedule, runs of 16 rounds share their code, and so all of it fits in a GPU's
    // instruction cache: the two that end each hash, except the very last.
    WARPMINER_ROLLED
    for (int run = 0; run < 2 * times - 1; run++) {
      if (run == 2 || (times > 2 && run > 2 && run % 2 == 0)) {
        block = splat_each<W>(sha2::Block<u32>{0, 0, 0, 0, 0, 0, 0, 0, 0x80000000, 0, 0, 0, 0, 0, 0, 256});
        WARPMINER_UNROLL
        for (int i = 0; i < 8; i++) block[i] = v[i] + (run == 2 ? midstate[i] : sha2::initial_state[i]);
        v = splat_each<W>(sha2::initial_state);
        sha2::rounds<0, 32, pipe, 4>(v, block);
      }
      sha2::rounds<32, 48, pipe>(v, block, 16 * (run % 2));
    }
    sha2::rounds<48, 64, pipe>(v, block);
    return swap_bytes(v[7] + sha2::initial_state[7]);
  }
};

using Sha256d = Sha256Chain<2>;
using Sha256t = Sha256Chain<3>;
using Sha256q = Sha256Chain<4>;
using Sha256csm = Sha256Chain<2, 112>;

std::unique_ptr<Searcher> sha256d_cuda_searcher(const CudaSetup& setup);

}  // namespace warpminer
