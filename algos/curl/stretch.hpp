// How a range of nonces is cut up for the bit-sliced searchers, and what they are spared.
//
// A nonce counts in digits: five trits, or for Chrysalis a byte in six. Within a *stretch* only the lowest three digits
// change. The third numbers the stretch's *rows*, and 32 neighbours in a row are a *group*, one to each bit of a word.
//
// Of the 81 rounds, only 68 are run in full. After the first five, no trit yet depends on more than one of the trits
// that change, so the host tabulates them. The last eight need only the trits that reach the end of the hash.
#pragma once

#include "algos/primitives/curl.hpp"
#include "algos/searcher.hpp"

namespace warpminer::curl {

constexpr int head_rounds = 5;
constexpr int tail_rounds = 8;
constexpr int full_rounds = rounds - head_rounds - tail_rounds;

constexpr int most_counting_trits = 18;
static_assert(most_counting_trits << head_rounds <= state_trits);

// The trits that a searcher compares, at most.
constexpr u32 most_weight = 32;

// How an algorithm's nonces enter the state.
struct Counting {
  State (*absorb)(ByteView message);
  void (*write_nonce)(State& state, u64 nonce);
  u32 first_trit;
  u32 digit_trits;
  u32 radix;
  bool balanced;  // a digit carries halfway through its values

  [[nodiscard]] constexpr u32 row_nonces() const { return radix * radix; }
  [[nodiscard]] constexpr u32 row_groups() const { return (row_nonces() + 31) / 32; }
};

// The trits of the lowest two digits, for every group of a row. Those of row r's third digit are the first digit's in
// column r.
struct RowTrits {
  static constexpr u32 groups = 2048;
  std::array<Slice<std::array<u32, groups>>, 12> trits;
};

std::unique_ptr<const RowTrits> make_row_trits(const Counting& counting);

// A word of the state after the head is one of eight functions of a counting trit. Bits 0, 1 and 2 of the function's
// number are its values where that trit is -1, 0 and 1.
template <class W>
WARPMINER_INLINE std::array<W, 8> functions_of(const Slice<W>& trit) {
  const W zero = trit.low & trit.high;
  return {W{}, ~trit.high, zero, trit.low, ~trit.low, ~zero, trit.high, ~W{}};
}

struct Stretch {
  std::array<Slice<u8>, state_trits> head;  // for each word, 32 * its function + its counting trit
  u64 first_nonce;
  u32 first;  // row * row_nonces + column, of the first nonce
  u32 count;
  u32 weight;
};

// Covers the range, in order.
std::vector<Stretch> stretches_of(const Counting& counting, const Work& work, NonceRange range);

template <InstructionSet set>
void simd_search(const Counting& counting, const RowTrits& row, const Stretch& stretch, Hits& hits);

std::unique_ptr<Searcher> cuda_searcher(const Counting& counting, const CudaSetup& setup);

}  // namespace warpminer::curl
