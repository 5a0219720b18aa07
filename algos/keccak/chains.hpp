// Keccak-256 of a header, or SHA3-256 of it two or three times.
#pragma once

#include "algos/primitives/keccak.hpp"
#include "algos/primitives/pipes.hpp"
#include "algos/searcher.hpp"

namespace warpminer {

template <keccak::Suffix padding, int hashes>
struct KeccakChain {
  static constexpr keccak::Suffix suffix = padding;
  static constexpr int times = hashes;

  std::array<u64, 10> header;  // the nonce is the upper half of the last lane

  explicit KeccakChain(ByteView bytes) : header(le_words<u64, 10>(bytes.data())) { header[9] &= 0xffffffff; }

  template <Pipe = Pipe::any, class W>
  [[nodiscard]] WARPMINER_INLINE W top_word(W nonce) const {
    return on_wide_words(std::array<W, 2>{W{}, nonce}, [&]<class Wide>(const std::array<Wide, 1>& last_lane) {
      auto message = splat_each<Wide>(header);
      message[9] |= last_lane[0];
      auto digest = keccak::hash_256(message, suffix);
      for (int i = 1; i < times; i++) digest = keccak::hash_256(digest, suffix);
      return std::array<Wide, 1>{digest[3]};
    })[1];
  }
};

using Keccak = KeccakChain<keccak::Suffix::original, 1>;
using Sha3d = KeccakChain<keccak::Suffix::sha3, 2>;
using Sha3t = KeccakChain<keccak::Suffix::sha3, 3>;

template <class Chain>
std::unique_ptr<Searcher> keccak_cuda_searcher(const CudaSetup& setup);

}  // namespace warpminer
