// Blue Midnight Wish, round 2: BMW-256 on 32-bit words and BMW-512 on 64-bit ones, little-endian.
#pragma once

#include "algos/primitives/pipes.hpp"

namespace warpminer::bmw {

// A state or a message block.
template <class W>
using Block = std::array<W, 16>;

template <class W>
constexpr bool is_512 = lane_bits<W> == 64;

template <class W>
WARPMINER_INLINE Block<W> counting_from(u64 first, u64 step) {
  Block<W> block{};
  WARPMINER_UNROLL
  for (int i = 0; i < 16; i++) block[i] = splat<W>(Lane<W>(first + i * step));
  return block;
}

template <class W>
WARPMINER_INLINE Block<W> initial_state() {
  return is_512<W> ? counting_from<W>(0x8081828384858687, 0x0808080808080808)
                   : counting_from<W>(0x40414243, 0x04040404);
}

// The specification's s0 to s5.
template <class W>
WARPMINER_INLINE W s(int which, W x) {
  if (which >= 4) return x >> (which - 3) ^ x;
  constexpr std::array<int, 4> left{3, 2, 1, 2};
  using Four = std::array<int, 4>;
  constexpr Four a = is_512<W> ? Four{4, 13, 19, 28} : Four{4, 8, 12, 15};
  constexpr Four b = is_512<W> ? Four{37, 43, 53, 59} : Four{19, 23, 25, 29};
  return x >> (which / 2 + 1) ^ x << left[which] ^ rotl(x, a[which]) ^ rotl(x, b[which]);
}

// Left for a positive count, right for a negative one.
template <class W>
WARPMINER_INLINE W shift(W x, int bits) {
  return bits >= 0 ? x << bits : x >> -bits;
}

// Q[j] starts as a signed sum of five words of h ^ m, the first of them positive. ~i stands for minus word i.
WARPMINER_INLINE constexpr int term(int j, int k) {
  // clang-format off
  constexpr std::array<std::array<int, 5>, 16> terms{{
      {5, ~7, 10, 13, 14},  {6, ~8, 11, 14, ~15},  {0, 7, 9, ~12, 15},   {0, ~1, 8, ~10, 13},
      {1, 2, 9, ~11, ~14},  {10, ~2, ~12, 15, 3},  {4, ~0, ~11, 13, ~3}, {1, ~4, ~5, ~12, ~14},
      {2, ~5, ~6, 13, ~15}, {0, 6, ~7, 14, ~3},    {8, ~1, ~4, ~7, 15},  {8, ~0, ~2, ~5, 9},
      {1, ~6, ~9, 10, 3},   {2, 4, 7, 10, 11},     {8, ~5, ~11, ~12, 3}, {12, ~4, ~6, ~9, 13},
  }};
  // clang-format on
  return terms[j][k];
}

// The specification's f0, which gives Q[0..15].
template <Pipe pipe, class W>
WARPMINER_INLINE void mix_input(std::array<W, 32>& q, const Block<W>& h, const Block<W>& m) {
  WARPMINER_UNROLL
  for (int j = 0; j < 16; j++) {
    W sum = h[term(j, 0)] ^ m[term(j, 0)];
    WARPMINER_UNROLL
    for (int k = 1; k < 5; k++) {
      const int i = term(j, k);
      sum = i >= 0 ? add(pipe, sum, h[i] ^ m[i]) : subtract(pipe, sum, h[~i] ^ m[~i]);
    }
    q[j] = s(j % 5, sum) + h[(j + 1) % 16];
  }
}

// The specification's AddElement, for each of Q[16..31].
template <Pipe pipe, class W>
WARPMINER_INLINE Block<W> elements(const Block<W>& h, const Block<W>& m) {
  constexpr Lane<W> step = ~Lane<W>{0} / 48;  // 0555...5
  Block<W> r{};
  WARPMINER_UNROLL
  for (int i = 0; i < 16; i++) r[i] = rotl(m[i], i + 1);
  Block<W> result{};
  WARPMINER_UNROLL
  for (int j = 0; j < 16; j++) {
    const W rotated = subtract(pipe, add(pipe, r[j], r[(j + 3) % 16]), r[(j + 10) % 16]);
    result[j] = (rotated + Lane<W>(step * (j + 16))) ^ h[(j + 7) % 16];
  }
  return result;
}

// The specification's f1. Q[16 + j] is start[j] plus a term from each of the 16 Qs before it, if its bit in `taken` is
// set.
template <Pipe pipe, u32 taken = ~0U, class W>
WARPMINER_INLINE void expand(std::array<W, 32>& q, const Block<W>& start) {
  using Seven = std::array<int, 7>;
  constexpr Seven rotations = is_512<W> ? Seven{5, 11, 27, 32, 37, 43, 53} : Seven{3, 7, 13, 16, 19, 23, 27};
  std::array<W, 2> unrotated{};  // Q[j] + Q[j + 2] + ... + Q[j + 12], kept as running sums for even and odd j
  WARPMINER_UNROLL
  for (int j = 0; j < 16; j++) {
    W sum = start[j];
    W& running = unrotated[j % 2];
    if (j >= 4 && (taken >> (j - 2) & 1) != 0) running = subtract(pipe, running, q[j - 2]);
    WARPMINER_UNROLL
    for (int k = 0; k < 16; k++) {
      if ((taken >> (j + k) & 1) == 0) continue;
      if (j < 2 || k >= 14) {
        sum = add(pipe, sum, s(j < 2 ? (k + 1) % 4 : k - 10, q[j + k]));
      } else if (k % 2 == 1) {
        sum += rotl(q[j + k], rotations[k / 2]);
      } else if (j < 4 || k == 12) {
        running = add(pipe, running, q[j + k]);
      }
    }
    q[16 + j] = j < 2 ? sum : add(pipe, sum, running);
  }
}

// The specification's f2.
template <Pipe pipe, class W>
WARPMINER_INLINE Block<W> fold(const std::array<W, 32>& q, const Block<W>& m) {
  constexpr std::array<int, 8> u{5, -7, -5, -1, -3, 6, -4, -11};
  constexpr std::array<int, 8> v{-5, 8, 5, 5, 0, -6, 6, 2};
  constexpr std::array<int, 8> w{8, -6, 6, 4, -3, -4, -7, -2};
  const W low = q[16] ^ q[17] ^ q[18] ^ q[19] ^ q[20] ^ q[21] ^ q[22] ^ q[23];
  const W high = low ^ q[24] ^ q[25] ^ q[26] ^ q[27] ^ q[28] ^ q[29] ^ q[30] ^ q[31];
  Block<W> n{};
  WARPMINER_UNROLL
  for (int i = 0; i < 8; i++) {
    n[i] = add(pipe, shift(high, u[i]) ^ shift(q[16 + i], v[i]) ^ m[i], low ^ q[24 + i] ^ q[i]);
  }
  WARPMINER_UNROLL
  for (int i = 0; i < 8; i++) {
    n[8 + i] = rotl(n[(i + 4) % 8], 9 + i) +
               add(pipe, high ^ q[24 + i] ^ m[8 + i], shift(low, w[i]) ^ q[16 + (i + 7) % 8] ^ q[8 + i]);
  }
  return n;
}

template <Pipe pipe = Pipe::any, class W>
WARPMINER_INLINE Block<W> compress(const Block<W>& h, const Block<W>& m) {
  std::array<W, 32> q{};
  mix_input<pipe>(q, h, m);
  expand<pipe>(q, elements<pipe>(h, m));
  return fold<pipe>(q, m);
}

// The last compression, where the state is the message.
template <Pipe pipe = Pipe::any, class W>
WARPMINER_INLINE std::array<W, 8> finish(const Block<W>& h) {
  return first_words<8, 8>(compress<pipe>(counting_from<W>(0xaaaaaaaaaaaaaaa0, 1), h));
}

// Pads the last words of a message of `bytes` bytes.
template <class W, size_t size>
WARPMINER_INLINE Block<W> last_block(const std::array<W, size>& words, u32 bytes) {
  Block<W> block{};
  WARPMINER_UNROLL
  for (size_t i = 0; i < size; i++) block[i] = words[i];
  block[size] = splat<W>(0x80);
  block[is_512<W> ? 15 : 14] = splat<W>(8 * bytes);
  return block;
}

// BMW-256 of a 32-byte message.
template <class W>
WARPMINER_INLINE std::array<W, 8> hash(const std::array<W, 8>& message) {
  return finish<Pipe::multiplier>(compress<Pipe::multiplier>(initial_state<W>(), last_block(message, 32)));
}

}  // namespace warpminer::bmw

namespace warpminer {

Bytes bmw256(ByteView message);
Bytes bmw512(ByteView message);

// BMW-256's state after the first 64 bytes of a message.
bmw::Block<u32> bmw256_midstate(ByteView message);

}  // namespace warpminer
