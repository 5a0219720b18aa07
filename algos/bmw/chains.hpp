// BMW-256 of a header, and the first half of BMW-512.
#pragma once

#include "algos/primitives/bmw.hpp"
#include "algos/primitives/message.hpp"
#include "algos/searcher.hpp"

namespace warpminer {

struct Bmw256 {
  bmw::Block<u32> midstate;
  std::array<u32, 4> tail;

  explicit Bmw256(ByteView header) : midstate(bmw256_midstate(header)), tail(le_words<u32, 4>(&header[64])) {}

  template <class W>
  [[nodiscard]] WARPMINER_INLINE W top_word(W nonce) const {
    auto words = splat_each<W>(tail);
    words[3] = nonce;
    return bmw::digest(splat_each<W>(midstate), bmw::last_block(words, 80))[7];
  }
};

struct Bmw512 {
  std::array<u64, 10> header;  // the nonce is the upper half of the last word

  explicit Bmw512(ByteView bytes) : header(le_words<u64, 10>(bytes.data())) {}

  template <class W>
  [[nodiscard]] WARPMINER_INLINE W top_word(W nonce) const {
    return on_wide_words(
        std::array<W, 2>{splat<W>(u32(header[9])), nonce}, [&]<class Wide>(const std::array<Wide, 1>& last) {
          auto words = splat_each<Wide>(header);
          words[9] = last[0];
          return std::array<Wide, 1>{bmw::digest(bmw::initial_state<Wide>(), bmw::last_block(words, 80))[3]};
        })[1];
  }
};

std::unique_ptr<Searcher> bmw256_cuda_searcher(const CudaSetup& setup);
std::unique_ptr<Searcher> bmw512_cuda_searcher(const CudaSetup& setup);

}  // namespace warpminer
