// RIPEMD-160 (ISO/IEC 10118-3): two lines of 80 steps, joined at the end. Words are little-endian.
#pragma once

#include "algos/primitives/message.hpp"
#include "algos/primitives/word.hpp"

namespace warpminer::ripemd {

using State = std::array<u32, 5>;
using Block = std::array<u32, 16>;

enum Line : u8 { left, right };

constexpr int steps = 80;
constexpr State initial_state{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};

// The word of the block that a step reads. Each round permutes the order of the one before.
WARPMINER_INLINE constexpr int word_of(Line line, int step) {
  constexpr std::array<u8, 16> rho{7, 4, 13, 1, 10, 6, 15, 3, 12, 0, 9, 5, 2, 14, 11, 8};
  int word = line == left ? step % 16 : (9 * step + 5) % 16;
  WARPMINER_UNROLL
  for (int round = 1; round < 5; round++) word = round <= step / 16 ? rho[word] : word;
  return word;
}

WARPMINER_INLINE constexpr u32 addend_of(const Block& block, Line line, int step) {
  constexpr std::array<std::array<u32, 5>, 2> constants{
      {{0, 0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xa953fd4e}, {0x50a28be6, 0x5c4dd124, 0x6d703ef3, 0x7a6d76e9, 0}}};
  return block[word_of(line, step)] + constants[line][step / 16];
}

WARPMINER_INLINE u32 mix(int function, u32 x, u32 y, u32 z) {
  switch (function) {
    case 0:
      return x ^ y ^ z;
    case 1:
      return (x & y) | (~x & z);
    case 2:
      return (x | ~y) ^ z;
    case 3:
      return (x & z) | (y & ~z);
    default:
      return x ^ (y | ~z);
  }
}

// Steps `first` to `end` - 1 of one line. addend(line, step) gives what addend_of() would.
template <Line line, int first = 0, int end = steps, class Addend>
WARPMINER_INLINE State advance(State v, Addend addend) {
  constexpr std::array<std::array<u8, 16>, 5> rotations{{
      // by round and word
      {11, 14, 15, 12, 5, 8, 7, 9, 11, 13, 14, 15, 6, 7, 9, 8},
      {12, 13, 11, 15, 6, 9, 9, 7, 12, 15, 11, 13, 7, 8, 7, 7},
      {13, 15, 14, 11, 7, 7, 6, 8, 13, 14, 13, 12, 5, 5, 6, 9},
      {14, 11, 12, 14, 8, 6, 5, 5, 15, 12, 15, 14, 9, 9, 8, 6},
      {15, 12, 13, 13, 9, 5, 8, 6, 14, 11, 12, 11, 8, 6, 5, 5},
  }};
  WARPMINER_UNROLL
  for (int step = first; step < end; step++) {
    const auto [a, b, c, d, e] = v;
    const int round = step / 16;
    const u32 sum = a + mix(line == left ? round : 4 - round, b, c, d) + addend(line, step);
    v = {e, rotl(sum, rotations[round][word_of(line, step)]) + e, b, rotl(c, 10), d};
  }
  return v;
}

WARPMINER_INLINE State join(const State& state, const State& left_end, const State& right_end) {
  State next{};
  WARPMINER_UNROLL
  for (int i = 0; i < 5; i++) next[i] = state[(i + 1) % 5] + left_end[(i + 2) % 5] + right_end[(i + 3) % 5];
  return next;
}

WARPMINER_INLINE State compress(const State& state, const Block& block) {
  const auto addend = [&](Line line, int step) { return addend_of(block, line, step); };
  return join(state, advance<left>(state, addend), advance<right>(state, addend));
}

Bytes pad(ByteView message);

}  // namespace warpminer::ripemd

namespace warpminer {

Bytes ripemd160(ByteView message);

}  // namespace warpminer
