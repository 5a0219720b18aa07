// What a hash does with the items that it reads: it folds them into a mix, most often between two Keccak hashes.
#pragma once

#include "algos/dag/cache.hpp"
#include "algos/primitives/word_arrays.hpp"
#include "algos/work.hpp"

namespace warpminer::dag {

// A header hash, a mix or a digest.
using Words8 = std::array<u32, 8>;

// The digest is a big-endian number.
WARPMINER_INLINE u32 top_word(const Words8& digest) { return swap_bytes(digest[0]); }

WARPMINER_INLINE std::array<u32, 10> with_nonce(const Words8& header, u64 nonce) {
  return join_words(header, std::array<u32, 2>{u32(nonce), u32(nonce >> 32)});
}

WARPMINER_INLINE u32 fold(u32 a, u32 b, u32 c, u32 d) { return fold(fold(fold(a, b), c), d); }

// Each four words become one.
inline Words8 fold_page(const std::array<u32, 32>& state) {
  Words8 mix{};
  for (size_t i = 0; i < mix.size(); i++) {
    mix[i] = fold(state[4 * i], state[4 * i + 1], state[4 * i + 2], state[4 * i + 3]);
  }
  return mix;
}

WARPMINER_INLINE Words8 final_digest(const Item& start, const Words8& mix) {
  return on_wide_words(join_words(start, mix),
                       [](const auto& lanes) { return keccak::hash_256<1>(lanes, keccak::Suffix::original); });
}

// As a Hit has it, with the low byte first.
inline Digest digest_of(const Words8& digest) {
  const Bytes bytes = le_bytes(digest);
  return {bytes.rbegin(), bytes.rend()};
}

// Of a message that starts with a header's hash.
inline Words8 header_of(const Work& work) { return le_words<u32, 8>(work.message.data()); }

}  // namespace warpminer::dag
