// Curl-P-81, the ternary sponge of IOTA's proof of work. It is no general hash: fewer rounds have known collisions.
#pragma once

#include "algos/primitives/word.hpp"

namespace warpminer::curl {

constexpr int block_trits = 243;
constexpr int block_trytes = block_trits / 3;
constexpr int state_trits = 3 * block_trits;
constexpr int rounds = 81;

using Trit = std::int8_t;  // -1, 0 or 1
using State = std::array<Trit, state_trits>;

// Between trits and tryte text, which must be valid. A tryte is three trits.
void read_trytes(ByteView trytes, std::span<Trit> trits);
Bytes to_trytes(std::span<const Trit> trits);

// Balanced ternary, least significant first. What does not fit is dropped.
void write_trits(std::span<Trit> field, u64 value);
void write_trytes(std::span<u8> field, u64 value);

// A byte, read as signed, in six trits.
void write_b1t6(std::span<Trit, 6> field, u8 byte);

void permute(State& state);

// Permutes a state that has taken in its last block, and returns the 81 trytes of the hash.
Bytes squeeze(State state);

// The message is tryte text, a whole number of blocks.
Bytes hash(ByteView trytes);

// A round makes trit i from trits 364i and 364(i + 1), and 364 is -1/2 modulo 729. So if trit spacing(k) * j is laid
// at place j, the next k rounds join places that are only (-2)^(k-1), ..., 4, -2, 1 apart, and leave trit j at place j.
constexpr int spacing(int round_count) {
  int product = 1;
  for (int i = 0; i < round_count; i++) product = product * 364 % state_trits;
  return product;
}

// One trit of as many states as a word has bits.
template <class W>
struct Slice {
  W low;   // set for -1 and 0
  W high;  // set for 0 and 1
};

// The S-box: four instructions, or two where logic takes three inputs. No other coding of a trit needs so few.
template <class W>
WARPMINER_INLINE Slice<W> join(const Slice<W>& a, const Slice<W>& b) {
  const W low = a.high ^ (a.low & ~b.low);
  return {low, a.low ^ (b.high & low)};
}

}  // namespace warpminer::curl
