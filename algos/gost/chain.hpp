// Streebog-512 of the reversed header, then Streebog-256.
#pragma once

#include "algos/primitives/streebog.hpp"
#include "algos/searcher.hpp"

namespace warpminer {

inline Bytes reversed(ByteView bytes) { return {bytes.rbegin(), bytes.rend()}; }

class Gostd {
 public:
  explicit Gostd(ByteView header)
      : first_block_(le_words<u64, 8>(reversed(header).data())),
        hashes_{{{64, reversed(header.first(16))}, {32, {}}}} {}

  template <class Tables>
  [[nodiscard]] WARPMINER_INLINE u32 top_word(const Tables& tables, u32 nonce) const {
    ByteMatrix block = first_block_;
    block[0] = block[0] >> 32 << 32 | swap_bytes(nonce);  // reversed, the nonce comes first: there is no midstate
    WARPMINER_ROLLED
    for (const streebog::TwoBlockHash& hash : hashes_) block = hash(tables, block);
    return u32(block[7] >> 32);
  }

 private:
  ByteMatrix first_block_;
  std::array<streebog::TwoBlockHash, 2> hashes_;
};

std::unique_ptr<Searcher> gostd_cuda_searcher(const CudaSetup& setup);

}  // namespace warpminer
