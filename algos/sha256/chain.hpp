// SHA-256 of SHA-256 of a header.
#pragma once

#include "algos/primitives/sha256.hpp"
#include "algos/searcher.hpp"

namespace warpminer {

struct Sha256d {
  sha2::State<u32> midstate;  // after the first 64 bytes, which the nonce does not touch
  std::array<u32, 3> tail;

  explicit Sha256d(ByteView header);

  template <class W>
  [[nodiscard]] WARPMINER_INLINE W top_word(W nonce) const {
    auto block = splat_each<W>(sha2::Block<u32>{tail[0], tail[1], tail[2], 0, 0x80000000});
    block[3] = swap_bytes(nonce);
    block[15] = splat<W>(640);
    auto inner = splat_each<W>(midstate);
    sha2::compress<Pipe::multiplier, 4>(inner, block);

    block = {inner[0], inner[1], inner[2], inner[3], inner[4], inner[5], inner[6], inner[7], splat<W>(0x80000000)};
    block[15] = splat<W>(256);
    auto outer = splat_each<W>(sha2::initial_state);
    sha2::compress<Pipe::multiplier, 4>(outer, block);
    return swap_bytes(outer[7]);
  }
};

std::unique_ptr<Searcher> sha256d_cuda_searcher(const CudaSetup& setup);

}  // namespace warpminer
