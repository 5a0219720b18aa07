// The value of a leaf of full size, for any word type.
#pragma once

#include "algos/keccak_tree/tree.hpp"
#include "algos/primitives/keccak.hpp"

namespace warpminer::keccak_tree {

constexpr u32 block_words = rate / 4;
constexpr u32 leaf_words = leaf_size / 4;
constexpr u32 value_words = value_size / 4;
constexpr u32 full_blocks = leaf_words / block_words;
constexpr u32 tail_words = leaf_words % block_words;
constexpr u32 end_mark = 0x80000000;

template <class W>
using Block = std::array<W, block_words>;

// read(first) gives the Block that starts at this word of the leaf. It is never asked for words past the end.
template <class W, class Read>
WARPMINER_INLINE std::array<W, value_words> whole_leaf_value(Read read) {
  keccak::State<W> state{};
  WARPMINER_ROLLED
  for (u32 index = 0; index < full_blocks; index++) {
    const Block<W> block = read(index * block_words);
    WARPMINER_UNROLL
    for (u32 i = 0; i < block_words; i++) state[i] ^= block[i];
    keccak::permute(state);
  }

  const Block<W> last = read(leaf_words - block_words);
  WARPMINER_UNROLL
  for (u32 i = 0; i < tail_words; i++) state[i] ^= last[block_words - tail_words + i];
  state[tail_words] ^= u32{leaf_suffix};
  state[block_words - 1] ^= end_mark;
  keccak::permute(state);
  return first_words<value_words>(state);
}

}  // namespace warpminer::keccak_tree
