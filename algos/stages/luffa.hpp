// Luffa-512, version 2. Words are big-endian.
#pragma once

#include "algos/stages/form.hpp"
#include "algos/stages/gate.hpp"

namespace warpminer::stages::luffa {

template <class W>
using Row = std::array<W, 8>;
template <class W>
using State = std::array<Row<W>, 5>;

constexpr State<u32> initial_state{
    {{0x6d251e69, 0x44b051e0, 0x4eaa6fb4, 0xdbf78465, 0x6e292011, 0x90152df4, 0xee058139, 0xdef610bb},
     {0xc3b44b95, 0xd9d2f256, 0x70eee9a0, 0xde099fa3, 0x5d9b0557, 0x8fc944b3, 0xcf1ccf0e, 0x746cd581},
     {0xf7efc89d, 0x5dba5781, 0x04016ce5, 0xad659c05, 0x0306194f, 0x666d1836, 0x24aa230a, 0x8b264ae7},
     {0x858075d5, 0x36d79cce, 0xe571f7d7, 0x204b1f67, 0x35870c6a, 0x57e9e923, 0x14bcb808, 0x7cde72ce},
     {0x6c68e9be, 0x5ec41e22, 0xc825b7c7, 0xaffb4363, 0xf5df3999, 0x0fc688f1, 0xb07224cc, 0x03e86cea}}};

// For each row, what its eight steps add to word 0, and then what they add to word 4.
WARPMINER_TABLE std::array<Row<u32>, 10> step_constants{
    {{0x303994a6, 0xc0e65299, 0x6cc33a12, 0xdc56983e, 0x1e00108f, 0x7800423d, 0x8f5b7882, 0x96e1db12},
     {0xe0337818, 0x441ba90d, 0x7f34d442, 0x9389217f, 0xe5a8bce6, 0x5274baf4, 0x26889ba7, 0x9a226e9d},
     {0xb6de10ed, 0x70f47aae, 0x0707a3d4, 0x1c1e8f51, 0x707a3d45, 0xaeb28562, 0xbaca1589, 0x40a46f3e},
     {0x01685f3d, 0x05a17cf4, 0xbd09caca, 0xf4272b28, 0x144ae5cc, 0xfaa7ae2b, 0x2e48f1c1, 0xb923c704},
     {0xfc20d9d2, 0x34552e25, 0x7ad8818f, 0x8438764a, 0xbb6de032, 0xedb780c8, 0xd9847356, 0xa2c78434},
     {0xe25e72c1, 0xe623bb72, 0x5c58a4a4, 0x1e38e2e7, 0x78e38b9d, 0x27586719, 0x36eda57f, 0x703aace7},
     {0xb213afa5, 0xc84ebe95, 0x4e608a22, 0x56d858fe, 0x343b138f, 0xd0ec4e3d, 0x2ceb4882, 0xb3ad2208},
     {0xe028c9bf, 0x44756f91, 0x7e8fce32, 0x956548be, 0xfe191be2, 0x3cb226e5, 0x5944a28e, 0xa1c4c355},
     {0xf0d2e9e3, 0xac11d7fa, 0x1bcb66f2, 0x6f2d9bc9, 0x78602649, 0x8edae952, 0x3b6ba548, 0xedae9520},
     {0x5090d577, 0x2d1925ab, 0xb46496ac, 0xd1925ab0, 0x29131ab6, 0x0fc053c3, 0x3f014f0c, 0xfc053c31}}};

constexpr u64 moved_rotations = rotations_by({2, 10});

// The S-box 13 14 0 1 5 10 7 6 11 3 9 12 15 8 2 4 at each bit position, in six gates of three inputs.
template <class W>
WARPMINER_INLINE void substitute(W& a, W& b, W& c, W& d) {
  const W p = gate<(X | Y) ^ Z>(a, b, d);
  const W q = gate<(X | Y) ^ Z>(a, d, c);
  d = gate<X ^ (Y | ~Z)>(b, p, q);
  const W lowest = gate<(X & ~Y) | (~X & Z)>(d, a, q);
  c = xor3(a, q, d);
  b = gate<~(X ^ Y ^ Z)>(a, p, lowest);
  a = lowest;
}

template <class W>
WARPMINER_INLINE void step(Row<W>& x, u32 first_constant, u32 second_constant) {
  substitute(x[0], x[1], x[2], x[3]);
  substitute(x[5], x[6], x[7], x[4]);
  WARPMINER_UNROLL
  for (int k = 0; k < 4; k++) {
    W& a = x[k];
    W& b = x[k + 4];
    b ^= a;
    a = rotl_moving<moved_rotations>(a, 2) ^ b;
    b = rotl_moving<moved_rotations>(b, 14) ^ a;
    a = rotl_moving<moved_rotations>(a, 10) ^ b;
    b = rotl_moving<moved_rotations>(b, 1);
  }
  x[0] ^= first_constant;
  x[4] ^= second_constant;
}

template <class W>
WARPMINER_INLINE Row<W> doubled(const Row<W>& x) {
  return {x[7], x[0] ^ x[7], x[1], x[2] ^ x[7], x[3] ^ x[7], x[4], x[5], x[6]};
}

template <class W>
WARPMINER_INLINE Row<W> sum_of(const State<W>& v) {
  return xor_words(xor_words(xor_words(v[0], v[1]), xor_words(v[2], v[3])), v[4]);
}

template <class W>
WARPMINER_INLINE void absorb(State<W>& v, Row<W> block) {
  const Row<W> common = doubled(sum_of(v));
  State<W> u{};
  WARPMINER_UNROLL
  for (int j = 0; j < 5; j++) v[j] = xor_words(v[j], common);
  WARPMINER_UNROLL
  for (int j = 0; j < 5; j++) u[j] = xor_words(doubled(v[j]), v[(j + 1) % 5]);
  WARPMINER_UNROLL
  for (int j = 0; j < 5; j++) {
    v[j] = xor_words(xor_words(doubled(u[j]), u[(j + 4) % 5]), block);
    block = doubled(block);
    WARPMINER_UNROLL
    for (int k = 4; k < 8; k++) v[j][k] = rotl(v[j][k], j);
  }
  WARPMINER_ROLLED
  for (int i = 0; i < 8; i++) {
    WARPMINER_UNROLL
    for (int j = 0; j < 5; j++) step(v[j], step_constants[2 * j][i], step_constants[2 * j + 1][i]);
  }
}

inline State<u32> state_after(ByteView blocks, State<u32> v = initial_state) {
  for (size_t at = 0; at < blocks.size(); at += 32) absorb(v, be_words<u32, 8>(&blocks[at]));
  return v;
}

inline Bytes hash(ByteView message) {
  State<u32> v = state_after(padded(message, 0x80, {}, 32));
  Bytes digest;
  for (int half = 0; half < 2; half++) {
    v = state_after(Bytes(32), v);
    append(digest, be_bytes(sum_of(v)));
  }
  return digest;
}

// The buffer takes five rounds, and a header's last 16 bytes three.
struct Form : HeaderForm<64, 0x80> {
  State<u32> start;

  explicit Form(ByteView message) : HeaderForm(message), start(state_after(ahead(message))) {}

  template <class W>
  WARPMINER_INLINE Words<W> operator()(NoTables /*tables*/, const Input<W>& words) const {
    State<W> v{};
    WARPMINER_UNROLL
    for (int j = 0; j < 5; j++) v[j] = splat_each<W>(start[j]);
    Row<W> block = swap_each(first_words<8>(words));
    Row<W> next = swap_each(first_words<8, 8>(words));
    Row<W> first_half{};
    WARPMINER_ROLLED
    for (int round = from_header ? 2 : 0; round < 5; round++) {
      absorb(v, block);
      block = next;
      next = {splat<W>(round == 0 ? 0x80000000 : 0)};
      if (round == 3) first_half = sum_of(v);
    }
    return swap_each(join_words(first_half, sum_of(v)));
  }
};

}  // namespace warpminer::stages::luffa
