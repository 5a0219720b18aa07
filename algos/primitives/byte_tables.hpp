// Rounds on an 8 x 8 matrix of bytes, in which one table does both the S-box and the linear layer.
#pragma once

#include <bit>

#include "algos/primitives/pace.hpp"
#include "algos/primitives/word_arrays.hpp"

namespace warpminer {

using ByteMatrix = std::array<u64, 8>;  // eight little-endian words
using Sbox = std::array<u8, 256>;
using ByteTable = std::array<u64, 256>;

// In GF(256), modulo a polynomial of degree 8.
constexpr u8 field_product(u32 a, u32 b, u32 polynomial) {
  u32 product = 0;
  for (; b != 0; b >>= 1) {
    if ((b & 1) != 0) product ^= a;
    a = a << 1 ^ (a >> 7) * polynomial;
  }
  return u8(product);
}

// What the first byte of a word adds to each byte of the mixed word. The matrix is circulant, so byte k adds the same,
// turned by k bytes.
constexpr ByteTable circulant_table(const Sbox& sbox, const std::array<u8, 8>& factors, u32 polynomial) {
  ByteTable table{};
  for (size_t value = 0; value < 256; value++) {
    for (size_t i = 0; i < 8; i++) table[value] |= u64{field_product(sbox[value], factors[i], polynomial)} << 8 * i;
  }
  return table;
}

// A circulant table in the host's memory. SharedCirculant is its counterpart on the device.
class HostCirculant {
 public:
  static constexpr int turns = 4;

  constexpr explicit HostCirculant(const ByteTable& table) : turned_{table} {
    for (int turn = 1; turn < turns; turn++) {
      for (size_t i = 0; i < 256; i++) turned_[turn][i] = std::rotl(table[i], 8 * turn);
    }
  }

  // The entry for one byte of the word, turned left by `turn` bytes.
  [[nodiscard]] u64 entry(int turn, u64 word, int byte) const { return turned_[turn][u8(word >> 8 * byte)]; }

 private:
  std::array<ByteTable, turns> turned_;
};

// Byte k of word i comes from word i + shifts[k]; then come the S-box, the matrix and the key. Only the first `words`
// words are read: the caller has put what the others add into the key.
template <int words = 8, Pace pace = Pace::full, class Circulant>
WARPMINER_INLINE ByteMatrix circulant_round(const Circulant& table, const ByteMatrix& x, std::array<int, 8> shifts,
                                            ByteMatrix key = {}) {
  WARPMINER_UNROLL
  for (int i = 0; i < 8; i++) {
    // The turns that the table lacks are made here, after adding up all that share one. Four bytes are a free turn.
    WARPMINER_UNROLL
    for (int missing = 0; missing < 4; missing += Circulant::turns) {
      std::array<u64, 2> halves{};
      WARPMINER_UNROLL
      for (int n = 0; n < 2 * Circulant::turns; n++) {
        const int byte = missing + n / 2 + 4 * (n % 2);
        const int source = (i + shifts[byte]) % 8;
        if (source < words) halves[n % 2] ^= table.entry(n / 2, x[source], byte);
      }
      key[i] ^= rotl(halves[0] ^ rotl(halves[1], 32), 8 * missing);
    }
    end_step(pace);
  }
  return key;
}

// What the words from `first` on add to a round, for a caller who knows them in advance.
constexpr ByteMatrix circulant_share(const ByteTable& table, const ByteMatrix& x, std::array<int, 8> shifts,
                                     int first) {
  ByteMatrix share{};
  for (int i = 0; i < 8; i++) {
    for (int byte = 0; byte < 8; byte++) {
      const int source = (i + shifts[byte]) % 8;
      if (source >= first) share[i] ^= std::rotl(table[u8(x[source] >> 8 * byte)], 8 * byte);
    }
  }
  return share;
}

}  // namespace warpminer
