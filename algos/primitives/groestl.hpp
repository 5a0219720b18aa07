// Groestl-256, as in the last round of the SHA-3 competition. A word is a column of the state.
#pragma once

#include "algos/primitives/aes_sbox.hpp"
#include "algos/primitives/message.hpp"

namespace warpminer::groestl {

WARPMINER_TABLE ByteTable table = circulant_table(aes::sbox(), {2, 7, 5, 3, 5, 4, 3, 2}, aes::polynomial);

constexpr int rounds = 10;
constexpr u64 initial_last_column = u64{1} << 48;
constexpr u64 one_block = u64{1} << 56;  // the padding's last column

// The two permutations.
struct P {
  static constexpr std::array<int, 8> shifts() { return {0, 1, 2, 3, 4, 5, 6, 7}; }
  static constexpr u64 constant(u32 column, u32 round) { return 16 * column ^ round; }
};
struct Q {
  static constexpr std::array<int, 8> shifts() { return {1, 3, 5, 7, 0, 2, 4, 6}; }
  static constexpr u64 constant(u32 column, u32 round) { return ~(P::constant(column, round) << 56); }
};

template <class Permutation>
WARPMINER_INLINE constexpr ByteMatrix add_constants(ByteMatrix x, int round) {
  WARPMINER_UNROLL
  for (int column = 0; column < 8; column++) x[column] ^= Permutation::constant(column, round);
  return x;
}

// Rounds `first` to `end` - 1.
template <class Permutation, Pace pace = Pace::full, class Circulant>
WARPMINER_INLINE ByteMatrix permute(const Circulant& tables, ByteMatrix x, int first = 0, int end = rounds) {
  WARPMINER_ROLLED
  for (int round = first; round < end; round++) {
    x = circulant_round<8, pace>(tables, add_constants<Permutation>(x, round), Permutation::shifts());
  }
  return x;
}

// Of a 32-byte message with its padding and this last column. Half of the first round is known in advance.
template <class Permutation, u64 last_column, Pace pace, class Circulant>
WARPMINER_INLINE ByteMatrix permute_short(const Circulant& tables, const ByteMatrix& message) {
  constexpr ByteMatrix padding = add_constants<Permutation>({0, 0, 0, 0, 0x80, 0, 0, last_column}, 0);
  constexpr ByteMatrix share = circulant_share(table, padding, Permutation::shifts(), 4);
  const ByteMatrix x =
      circulant_round<4, pace>(tables, add_constants<Permutation>(message, 0), Permutation::shifts(), share);
  return permute<Permutation, pace>(tables, x, 1);
}

// The most significant word of the digest of 32 bytes, given as little-endian words.
template <Pace pace = Pace::full, class Circulant>
WARPMINER_INLINE u32 top_word(const Circulant& tables, const std::array<u32, 8>& words) {
  ByteMatrix message{};
  WARPMINER_UNROLL
  for (size_t i = 0; i < 4; i++) message[i] = words[2 * i] | u64{words[2 * i + 1]} << 32;
  ByteMatrix h = xor_words(permute_short<P, one_block ^ initial_last_column, pace>(tables, message),
                           permute_short<Q, one_block, pace>(tables, message));
  h[7] ^= initial_last_column;

  // Outside the loop, the compiler cuts the last two rounds to what reaches the last column.
  ByteMatrix x = permute<P, pace>(tables, h, 0, rounds - 2);
  x = permute<P, pace>(tables, x, rounds - 2, rounds - 1);
  x = permute<P, pace>(tables, x, rounds - 1, rounds);
  return u32((x[7] ^ h[7]) >> 32);
}

}  // namespace warpminer::groestl

namespace warpminer {

Bytes groestl256(ByteView message);

// groestl::top_word on the host.
u32 groestl256_top_word(const std::array<u32, 8>& words);

}  // namespace warpminer
