// Shabal-512. Words are little-endian.
#pragma once

#include "algos/stages/form.hpp"

namespace warpminer::stages::shabal {

template <class W>
struct State {
  std::array<W, 12> a;
  Words<W> b;
  Words<W> c;
};

template <class W>
WARPMINER_INLINE void absorb(State<W>& state, const Words<W>& m, u64 number) {
  auto& [a, b, c] = state;
  WARPMINER_UNROLL
  for (int i = 0; i < 16; i++) b[i] = rotl(add(Pipe::multiplier, b[i], m[i]), 17);
  a[0] ^= u32(number);
  a[1] ^= u32(number >> 32);
  WARPMINER_UNROLL
  for (int n = 0; n < 48; n++) {
    const W mixed = 3 * (a[n % 12] ^ 5 * rotl(a[(n + 11) % 12], 15) ^ c[(56 - n) % 16]);
    a[n % 12] = mixed ^ b[(n + 13) % 16] ^ (b[(n + 9) % 16] & ~b[(n + 6) % 16]) ^ m[n % 16];
    b[n % 16] = ~(rotl(b[n % 16], 1) ^ a[n % 12]);
  }
  WARPMINER_UNROLL
  for (int n = 0; n < 36; n++) a[n % 12] = add(Pipe::multiplier, a[n % 12], c[(n + 3) % 16]);
  WARPMINER_UNROLL
  for (int i = 0; i < 16; i++) {
    const W difference = subtract(Pipe::multiplier, c[i], m[i]);
    c[i] = b[i];
    b[i] = difference;
  }
}

// Two blocks that count from 512 come first, with the numbers -1 and 0. The last block is absorbed `repeats` more
// times.
inline State<u32> state_after(ByteView blocks, size_t repeats = 0) {
  std::array<u32, 32> prefix{};
  for (u32 i = 0; i < 32; i++) prefix[i] = 512 + i;
  Bytes all = le_bytes(prefix);
  append(all, blocks);
  const size_t count = all.size() / 64;
  State<u32> state{};
  for (size_t i = 0; i < count + repeats; i++) {
    const size_t block = i < count ? i : count - 1;
    absorb(state, le_words<u32, 16>(&all[64 * block]), block - 1);
  }
  return state;
}

inline Bytes hash(ByteView message) { return le_bytes(state_after(padded(message, 0x80, {}, 64), 3).c); }

struct Form : HeaderForm<64, 0x80> {
  State<u32> start;

  explicit Form(ByteView message) : HeaderForm(message), start(state_after(ahead(message))) {}

  template <class W>
  WARPMINER_INLINE Words<W> operator()(NoTables /*tables*/, const Input<W>& words) const {
    State<W> state{splat_each<W>(start.a), splat_each<W>(start.b), splat_each<W>(start.c)};
    Words<W> block = first_words<16>(words);
    WARPMINER_ROLLED
    for (int turn = from_header ? 1 : 0; turn < 5; turn++) {
      absorb(state, block, turn == 0 ? 1 : 2);
      WARPMINER_UNROLL
      for (int i = 0; i < 16; i++) block[i] = turn != 0 ? block[i] : splat<W>(i == 0 ? 0x80 : 0);
    }
    return state.c;
  }
};

}  // namespace warpminer::stages::shabal
