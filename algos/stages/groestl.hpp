// Groestl-512, as in the last round of the SHA-3 competition. The state is 8 rows of 16 bytes.
#pragma once

#include "algos/primitives/groestl.hpp"
#include "algos/stages/form.hpp"
#include "algos/stages/packed_bytes.hpp"
#include "algos/stages/word_tables.hpp"

namespace warpminer::stages::groestl {

using warpminer::groestl::P, warpminer::groestl::Q;

constexpr u32 rounds = 14;

// How far a row moves left.
template <class Permutation>
WARPMINER_INLINE constexpr int shift(int row) {
  return Permutation::shifts()[row] == 7 ? 11 : Permutation::shifts()[row];
}

// The plain hash has a word for each column, and one table for the S-box and MixBytes.
using Columns = std::array<u64, 16>;

template <class Permutation>
Columns permute(Columns x) {
  static constexpr HostCirculant tables(warpminer::groestl::table);
  for (u32 round = 0; round < rounds; round++) {
    for (u32 j = 0; j < 16; j++) x[j] ^= Permutation::constant(j, round);
    const std::array<u64, 32> twice = join_words(x, x);
    for (int j = 0; j < 16; j++) {
      const auto entry = [&](int row) { return tables.entry(row % 4, twice[j + shift<Permutation>(row)], row); };
      x[j] = entry(0) ^ entry(1) ^ entry(2) ^ entry(3) ^ rotl(entry(4) ^ entry(5) ^ entry(6) ^ entry(7), 32);
    }
  }
  return x;
}

inline Bytes hash(ByteView message) {
  const u64 block_count = (message.size() + 8) / 128 + 1;
  const Bytes blocks = padded(message, 0x80, be_bytes(std::array{block_count}), 128);
  Columns h{};
  h[15] = u64{2} << 48;
  for (size_t at = 0; at < blocks.size(); at += 128) {
    const Columns m = le_words<u64, 16>(&blocks[at]);
    h = xor_words(h, xor_words(permute<P>(xor_words(h, m)), permute<Q>(m)));
  }
  return le_bytes(first_words<8, 8>(xor_words(h, permute<P>(h))));
}

// On a GPU that table's 64-bit loads would be the bound. So the form looks up only the S-box, and keeps four columns
// of a row in a word, where MixBytes is arithmetic on whole words. Word 4i + g has columns 4g to 4g + 3 of row i.
using Rows = std::array<u32, 32>;

WARPMINER_TABLE WordTable sbox_in_top_byte = sbox_times({0, 0, 0, 1});

struct HostSbox {
  // The S-box's output for one byte of the word, or for its complement, as byte `place` of the result: 0, 1 or 3.
  template <int place, bool complement>
  [[nodiscard]] WARPMINER_INLINE u32 entry(u32 word, int byte) const {
    return sbox_in_top_byte[u8((complement ? ~word : word) >> 8 * byte)] >> 8 * (3 - place);
  }
};

// The factors 2 2 3 4 5 3 5 7 have their fours at distances 3 4 6 7, their twos at 7 0 1 2 5 and their ones at
// 4 5 6 7 2. The last two patterns are the same but for a shift.
WARPMINER_INLINE std::array<u32, 8> mix_bytes(const std::array<u32, 8>& s) {
  std::array<u32, 8> four_terms{};  // 0 1 3 4
  std::array<u32, 8> five_terms{};  // 0 1 2 3 6
  std::array<u32, 8> mixed{};
  const auto opposites = [&](int i) { return s[i % 4] ^ s[i % 4 + 4]; };
  WARPMINER_UNROLL
  for (int i = 0; i < 8; i++) {
    four_terms[i] = xor3(opposites(i), s[(i + 1) % 8], s[(i + 3) % 8]);
    five_terms[i] = xor3(four_terms[i], opposites(i + 2), s[(i + 4) % 8]);
  }
  WARPMINER_UNROLL
  for (int i = 0; i < 8; i++) {
    const u32 even_part = twice_xor(Pipe::multiplier, four_terms[(i + 3) % 8], five_terms[(i + 7) % 8]);
    mixed[i] = twice_xor(Pipe::multiplier, even_part, five_terms[(i + 4) % 8]);
  }
  return mixed;
}

template <class Permutation, class Table>
WARPMINER_INLINE Rows permute(const Table& sbox, Rows a) {
  constexpr bool is_q = std::is_same_v<Permutation, Q>;
  WARPMINER_ROLLED
  for (u32 round = 0; round < rounds * 0x01010101; round += 0x01010101) {
    Rows x = a;
    WARPMINER_UNROLL
    for (u32 g = 0; g < 4; g++) x[(is_q ? 28 : 0) + g] ^= (0x30201000 + 0x40404040 * g) ^ round;
    WARPMINER_UNROLL
    for (int g = 0; g < 4; g++) {
      std::array<u32, 8> s{};
      WARPMINER_UNROLL
      for (int i = 0; i < 8; i++) {
        const int first = 4 * g + shift<Permutation>(i);
        const auto word = [&](int k) { return x[4 * i + (first + k) / 4 % 4]; };
        const u32 others = sbox.template entry<0, is_q>(word(0), first % 4) |
                           sbox.template entry<1, is_q>(word(1), (first + 1) % 4) |
                           sbox.template entry<3, is_q>(word(3), (first + 3) % 4);
        s[i] = add_shifted(others, sbox.template entry<0, is_q>(word(2), (first + 2) % 4), 16);
      }
      const std::array<u32, 8> mixed = mix_bytes(s);
      WARPMINER_UNROLL
      for (int i = 0; i < 8; i++) a[4 * i + g] = mixed[i];
    }
  }
  return a;
}

// Either message is one block, so three permutations.
struct Form : HeaderForm<0, 0x80> {
  using HeaderForm::HeaderForm;

  template <class Table>
  WARPMINER_INLINE Words<u32> operator()(const Table& sbox, const Input<u32>& words) const {
    const auto block = join_words(words, std::array<u32, 10>{0, 0, 0, 0, 0, 0, 0, 0, 0, 1 << 24});
    Rows h{};
    WARPMINER_UNROLL
    for (int n = 0; n < 8; n++) {
      const int at = n / 2 * 8 + n % 2;
      const auto rows = transpose_bytes(block[at], block[at + 2], block[at + 4], block[at + 6]);
      WARPMINER_UNROLL
      for (int i = 0; i < 4; i++) h[4 * (n % 2 * 4 + i) + n / 2] = rows[i];
    }

    Rows added = permute<Q>(sbox, h);
    h[4 * 6 + 3] ^= 2 << 24;  // the initial state
    added[4 * 6 + 3] ^= 2 << 24;
    // The compression and the output transformation, on one copy of P.
    WARPMINER_ROLLED
    for (int pass = 0; pass < 2; pass++) added = h = xor_words(permute<P>(sbox, h), added);

    Words<u32> digest{};
    WARPMINER_UNROLL
    for (int n = 0; n < 4; n++) {
      const int at = n % 2 * 16 + 2 + n / 2;
      const auto columns = transpose_bytes(h[at], h[at + 4], h[at + 8], h[at + 12]);
      WARPMINER_UNROLL
      for (int j = 0; j < 4; j++) digest[n / 2 * 8 + 2 * j + n % 2] = columns[j];
    }
    return digest;
  }
};

}  // namespace warpminer::stages::groestl
