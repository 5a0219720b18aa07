// SHAvite-3-512, as in round 2 of the SHA-3 competition, with 14 rounds. Words are little-endian.
#pragma once

#include "algos/stages/form.hpp"
#include "algos/stages/word_tables.hpp"

namespace warpminer::stages::shavite {

// A block, and then the latest 32 words of the key schedule.
using Keys = std::array<u32, 32>;

WARPMINER_TABLE Words<u32> initial_state{0x72fccdd8, 0x79ca4727, 0x128a077b, 0x40d55aec, 0xd1901a06, 0x430ae307,
                                         0xb29f5cd1, 0xdf07fbfc, 0x8e45d73d, 0x681ab538, 0xbde86578, 0xdd577e47,
                                         0xe275eade, 0x502d9fcd, 0xb9357178, 0x022a4b9a};

// A ^= F(B) and C ^= F(D), and then the four parts move up by one.
template <class Table>
WARPMINER_INLINE void round(const Table& table, Words<u32>& p, const Keys& k) {
  WARPMINER_UNROLL
  for (int half = 0; half < 2; half++) {
    aes::State x{p[8 * half + 4], p[8 * half + 5], p[8 * half + 6], p[8 * half + 7]};
    WARPMINER_UNROLL
    for (int i = 16 * half; i < 16 * half + 16; i += 4) {
      x = aes_round(table, xor_words(x, {k[i], k[i + 1], k[i + 2], k[i + 3]}));
    }
    WARPMINER_UNROLL
    for (int n = 0; n < 4; n++) p[8 * half + n] ^= x[n];
  }
  p = join_words(first_words<4, 12>(p), first_words<12>(p));
}

// The keys of the odd round of a pair. The counter enters at words 32, 164, 316 and 440 of the schedule.
template <class Table>
WARPMINER_INLINE void next_odd_keys(const Table& table, Keys& k, int pair, u64 counter) {
  const auto low = u32(counter);
  const auto high = u32(counter >> 32);
  WARPMINER_UNROLL
  for (int i = 0; i < 32; i += 4) {
    aes::State x = aes_round(table, {k[i + 1], k[i + 2], k[i + 3], k[i]});
    if (i == 0 && pair == 0) x = xor_words(x, {low, high, 0, ~0U});
    if (i == 4 && pair == 2) x = xor_words(x, {0, 0, high, ~low});
    if (i == 28 && pair == 4) x = xor_words(x, {0, 0, low, ~high});
    if (i == 24 && pair == 6) x = xor_words(x, {high, low, 0, ~0U});
    WARPMINER_UNROLL
    for (int n = 0; n < 4; n++) k[i + n] = x[n] ^ k[(i + n + 28) % 32];
  }
}

template <class Table>
WARPMINER_INLINE Words<u32> compress(const Table& table, const Words<u32>& h, Keys k, u64 counter) {
  Words<u32> p = h;
  WARPMINER_ROLLED
  for (int pair = 0; pair < 7; pair++) {
    round(table, p, k);
    next_odd_keys(table, k, pair, counter);
    round(table, p, k);
    WARPMINER_UNROLL
    for (int i = 0; i < 32; i++) k[i] ^= k[(i + 25) % 32];
  }
  return xor_words(h, p);
}

inline Bytes hash(ByteView message) {
  Bytes tail = le_bytes(std::array<u64, 2>{bit_length(message)[0], 0});
  append(tail, Bytes{0, 2});
  const Bytes blocks = padded(message, 0x80, tail, 128);
  Words<u32> h = initial_state;
  for (size_t at = 0; at < blocks.size(); at += 128) {
    h = compress(HostWordTable{aes::table}, h, le_words<u32, 32>(&blocks[at]), block_counter(message, at, 128));
  }
  return le_bytes(h);
}

// Either message is one block.
struct Form : HeaderForm<0, 0x80> {
  using HeaderForm::HeaderForm;

  template <class Table>
  WARPMINER_INLINE Words<u32> operator()(const Table& table, const Input<u32>& words) const {
    const u32 bits = 8 * length;
    const std::array<u32, 10> ending{0, 0, 0, 0, 0, bits << 16, 0, 0, 0, 512 << 16};
    return compress(table, initial_state, join_words(words, ending), bits);
  }
};

}  // namespace warpminer::stages::shavite
