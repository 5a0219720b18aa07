// Tables from a byte to a word, for the hashes built on the S-box of AES. tables.cuh has their counterparts on a GPU.
#pragma once

#include "algos/primitives/aes.hpp"

namespace warpminer::stages {

using WordTable = std::array<u32, 256>;

// Byte i of an entry is the S-box's output times factor i.
constexpr WordTable sbox_times(const std::array<u8, 4>& factors) {
  const Sbox sbox = aes::sbox();
  WordTable table{};
  for (size_t value = 0; value < 256; value++) {
    for (size_t i = 0; i < 4; i++)
      table[value] |= u32{field_product(sbox[value], factors[i], aes::polynomial)} << 8 * i;
  }
  return table;
}

struct HostWordTable {
  const WordTable& table;

  // The entry for one byte of the word. That for an odd byte is turned left by one byte.
  [[nodiscard]] WARPMINER_INLINE u32 entry(u32 word, int byte) const {
    return rotl(table[u8(word >> 8 * byte)], 8 * (byte % 2));
  }
};

// What bytes 0 to 3 add to a column through a circulant matrix, given their entries.
WARPMINER_INLINE u32 column_of(u32 first, u32 second, u32 third, u32 fourth) {
  return first ^ second ^ rotl(third ^ fourth, 16);
}

// aes::round() with no key, on any copy of aes::table.
template <class Table>
WARPMINER_INLINE aes::State aes_round(const Table& table, const aes::State& x) {
  aes::State y{};
  WARPMINER_UNROLL
  for (int j = 0; j < 4; j++) {
    const auto entry = [&](int row) { return table.entry(x[(j + row) % 4], row); };
    y[j] = column_of(entry(0), entry(1), entry(2), entry(3));
  }
  return y;
}

}  // namespace warpminer::stages
