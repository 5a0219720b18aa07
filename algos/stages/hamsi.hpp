// Hamsi-512. Words are big-endian.
#pragma once

#include <string_view>

#include "algos/stages/form.hpp"
#include "algos/stages/gate.hpp"
#include "algos/stages/hamsi_code.hpp"

namespace warpminer::stages::hamsi {

template <class W>
using State = std::array<W, 32>;

// Each constant is two of a block's four patterns, named by the letters a to d.
constexpr State<u32> constants_from(const std::array<u32, 4>& patterns) {
  constexpr std::string_view letters = "abcdbcadcdbadcbabcdacadbdbaccbadcdabadbcbacdbadcdabcdbcaacdbadcb";
  State<u32> constants{};
  for (size_t i = 0; i < 64; i++) constants[i / 2] = constants[i / 2] << 16 | patterns[letters[i] - 'a'];
  return constants;
}

// Those of the last block come second.
WARPMINER_TABLE std::array<State<u32>, 2> constants{constants_from({0xff00, 0xf0f0, 0xcccc, 0xaaaa}),
                                                    constants_from({0xcaf9, 0x639c, 0x0ff0, 0xf9c0})};

constexpr u64 moved_rotations = rotations_by({13, 3, 5});

// Expands a block, given as two little-endian words, bit by bit. A GPU has tables for it.
struct PlainExpansion {
  template <class W>
  WARPMINER_INLINE Words<W> operator()(W low, W high) const {
    Words<W> m{};
    for (int bit = 0; bit < 64; bit++) {
      const W chosen = 0 - ((bit < 32 ? low : high) >> bit % 32 & 1);
      for (int i = 0; i < 16; i++) m[i] ^= chosen & code[16 * bit + i];
    }
    return m;
  }
};

// The S-box 8 6 7 9 3 12 10 15 13 1 14 4 0 11 5 2 at each bit position, in seven gates of three inputs.
template <class W>
WARPMINER_INLINE void substitute(W& a, W& b, W& c, W& d) {
  const W p = gate<(X & Y) ^ Z>(a, c, d);
  const W lowest = xor3(b, c, p);
  const W q = gate<(X & ~Y) | (~X & Z)>(b, lowest, c);
  const W r = gate<(X & ~Y) | (~X & Z)>(p, b, c);
  d = gate<~(X ^ Y ^ Z)>(a, b, q);
  b = gate<X ^ (~Y | Z)>(p, d, r);
  c = gate<(X & Y) | (~X & ~Z)>(d, p, r);
  a = lowest;
}

template <class W>
WARPMINER_INLINE void diffuse(W& a, W& b, W& c, W& d) {
  a = rotl_moving<moved_rotations>(a, 13);
  c = rotl_moving<moved_rotations>(c, 3);
  b = rotl_moving<moved_rotations>(xor3(b, a, c), 1);
  d = rotl_moving<moved_rotations>(xor3(d, c, a << 3), 7);
  a = rotl_moving<moved_rotations>(xor3(a, b, d), 5);
  c = rotl(xor3(c, d, b << 7), 22);
}

template <class W>
WARPMINER_INLINE void round(State<W>& s, u32 index, bool last_block) {
  WARPMINER_UNROLL
  for (int i = 0; i < 32; i++) s[i] ^= constants[int{last_block}][i] ^ (i == 1 ? index : 0);
  WARPMINER_UNROLL
  for (int j = 0; j < 8; j++) substitute(s[j], s[8 + j], s[16 + j], s[24 + j]);
  WARPMINER_UNROLL
  for (int j = 0; j < 8; j++) diffuse(s[j], s[8 + (j + 1) % 8], s[16 + (j + 2) % 8], s[24 + (j + 3) % 8]);
  diffuse(s[0], s[2], s[5], s[7]);
  diffuse(s[16], s[19], s[21], s[22]);
  diffuse(s[9], s[11], s[12], s[14]);
  diffuse(s[25], s[26], s[28], s[31]);
}

template <class W>
WARPMINER_INLINE void compress(Words<W>& h, const Words<W>& m, bool last_block) {
  State<W> s{m[0],  m[1],  h[0],  h[1],  m[2],  m[3],  h[2],  h[3],  h[4],  h[5],  m[4],
             m[5],  h[6],  h[7],  m[6],  m[7],  m[8],  m[9],  h[8],  h[9],  m[10], m[11],
             h[10], h[11], h[12], h[13], m[12], m[13], h[14], h[15], m[14], m[15]};
  WARPMINER_ROLLED
  for (u32 index = 0; index < (last_block ? 12 : 6); index++) round(s, index, last_block);
  WARPMINER_UNROLL
  for (int i = 0; i < 16; i++) h[i] ^= s[i < 8 ? i : i + 8];
}

inline Words<u32> expansion_of(const u8* block) {
  return PlainExpansion{}(load_le<u32>(block), load_le<u32>(block + 4));
}

inline Words<u32> state_after(ByteView blocks, bool ends_message) {
  constexpr std::string_view address = "steelpark Arenberg 10, bus 2446, B-3001 Leuven-Heverlee, Belgium";
  Words<u32> h = be_words<u32, 16>(Bytes(address.begin(), address.end()).data());
  for (size_t at = 0; at < blocks.size(); at += 8) {
    compress(h, expansion_of(&blocks[at]), ends_message && at + 8 == blocks.size());
  }
  return h;
}

inline Bytes pad(ByteView message) { return padded(message, 0x80, be_bytes(bit_length(message)), 8); }

inline Bytes hash(ByteView message) { return be_bytes(state_after(pad(message), true)); }

// Either message is whole blocks, so the two of its padding are expanded in advance.
struct Form : HeaderForm<72, 0> {
  Words<u32> start;
  std::array<Words<u32>, 2> padding;

  explicit Form(ByteView message)
      : HeaderForm(message),
        start(state_after(ahead(message), false)),
        padding{expansion_of(&pad(message)[length]), expansion_of(&pad(message)[length + 8])} {}

  template <class Expansion, class W>
  WARPMINER_INLINE Words<W> operator()(const Expansion& expand, const Input<W>& words) const {
    Words<W> h = splat_each<W>(start);
    Words<W> waiting = first_words<16>(words);
    WARPMINER_ROLLED
    for (int block = from_header ? 7 : 0; block < 9; block++) {
      Words<W> m{};
      if (block < 8) {
        m = expand(waiting[0], waiting[1]);
        WARPMINER_UNROLL
        for (int i = 0; i < 14; i++) waiting[i] = waiting[i + 2];
      } else {
        m = splat_each<W>(padding[0]);
      }
      compress(h, m, false);
    }
    compress(h, splat_each<W>(padding[1]), true);
    return swap_each(h);
  }
};

}  // namespace warpminer::stages::hamsi
