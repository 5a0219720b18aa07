// Whirlpool, in its final version of 2003. A word is a row of the state.
#pragma once

#include "algos/primitives/byte_tables.hpp"
#include "algos/primitives/message.hpp"

namespace warpminer::whirlpool {

constexpr int rounds = 10;

// A small network of the four-bit boxes E, its inverse, and R.
constexpr Sbox make_sbox() {
  constexpr std::array<u8, 16> e{1, 11, 9, 12, 13, 6, 15, 3, 14, 8, 7, 4, 10, 2, 5, 0};
  constexpr std::array<u8, 16> r{7, 12, 11, 13, 14, 4, 9, 15, 6, 3, 8, 10, 2, 5, 1, 0};
  std::array<u8, 16> inverse{};
  for (u8 i = 0; i < 16; i++) inverse[e[i]] = i;
  Sbox sbox{};
  for (size_t i = 0; i < 256; i++) {
    const u8 high = e[i / 16];
    const u8 low = inverse[i % 16];
    sbox[i] = u8(e[high ^ r[high ^ low]] << 4 | inverse[low ^ r[high ^ low]]);
  }
  return sbox;
}

WARPMINER_TABLE ByteTable table = circulant_table(make_sbox(), {1, 1, 4, 1, 8, 5, 2, 9}, 0x11d);

// The S-box's first entries, for the first row of each key.
WARPMINER_TABLE std::array<u64, rounds> round_constants = le_words<u64, rounds>(make_sbox().data());

extern const HostCirculant host_tables;

template <class Circulant>
WARPMINER_INLINE ByteMatrix round(const Circulant& tables, const ByteMatrix& x, const ByteMatrix& key) {
  return circulant_round(tables, x, {0, 7, 6, 5, 4, 3, 2, 1}, key);
}

template <class Circulant>
WARPMINER_INLINE ByteMatrix next_key(const Circulant& tables, const ByteMatrix& key, int index) {
  return round(tables, key, {round_constants[index]});
}

template <class Circulant>
WARPMINER_INLINE ByteMatrix compress(const Circulant& tables, ByteMatrix key, const ByteMatrix& block) {
  const ByteMatrix start = xor_words(key, block);
  ByteMatrix x = start;
  WARPMINER_ROLLED
  for (int index = 0; index < rounds; index++) {
    key = next_key(tables, key, index);
    x = round(tables, x, key);
  }
  return xor_words(x, start);
}

Bytes pad(ByteView message);
ByteMatrix state_after(const HostCirculant& tables, ByteView blocks);

}  // namespace warpminer::whirlpool

namespace warpminer {

Bytes whirlpool512(ByteView message);

}  // namespace warpminer
