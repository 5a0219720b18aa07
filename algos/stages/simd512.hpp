// SIMD-512, version 1.1. Words are little-endian.
#pragma once

#include <string_view>

#include "algos/stages/form.hpp"
#include "algos/stages/packed_bytes.hpp"

namespace warpminer::stages::simd {

using State = std::array<u32, 32>;       // the rows A, B, C and D
using Expansion = std::array<u32, 256>;  // eight words for each of 32 steps

// Modulo 257, in -128..128.
constexpr int centred(int x) { return (x % 257 + 257 + 128) % 257 - 128; }

constexpr std::array<int, 256> powers_of_41 = [] {
  std::array<int, 256> powers{1};
  for (size_t i = 1; i < 256; i++) powers[i] = centred(41 * powers[i - 1]);
  return powers;
}();
constexpr int power(int exponent) { return powers_of_41[exponent % 256]; }

// Which sixteenth of the transform a step takes its words from, and their factor.
WARPMINER_INLINE constexpr int group(int step) {
  return int((step < 16 ? 0x46027531fbc89dae : 0x1274650360173542) >> (60 - 4 * (step % 16)) & 15);
}
WARPMINER_INLINE constexpr u32 factor(int step) { return step < 16 ? 185 : 233; }

// The transform as the product of a matrix with the block's 128 bytes, and the words that are made of it.
inline Expansion expand(const u8* block, bool last) {
  static const auto matrix = [] {
    std::vector<std::array<std::int16_t, 256>> rows(128);
    for (int n = 0; n < 128 * 256; n++) rows[n / 256][n % 256] = std::int16_t(power(n / 256 * (n % 256)));
    return rows;
  }();
  std::array<int, 256> y{};
  for (int j = 0; j < 128; j++) {
    if (block[j] == 0) continue;
    for (int i = 0; i < 256; i++) y[i] += std::int16_t(block[j] * matrix[j][i]);
  }
  for (int i = 0; i < 256; i++) y[i] = centred(y[i] + power(255 * i) + (last ? power(253 * i) : 0));

  Expansion w{};
  for (int step = 0; step < 32; step++) {
    for (int i = 0; i < 8; i++) {
      const int p = 16 * group(step) + 2 * i + (step < 24 ? 0 : 1);
      w[8 * step + i] = (factor(step) * y[p] & 0xffff) | factor(step) * y[p + (step < 16 ? 1 : 128)] << 16;
    }
  }
  return w;
}

// The 36 steps, on a state into which the block has been XORed. word(step, i) gives the expansion.
template <class Word>
WARPMINER_INLINE State run_steps(State v, const State& before, Word word) {
  WARPMINER_UNROLL_BY(36)
  for (int step = 0; step < 36; step++) {
    const u32 turns = step < 8 ? 0x1b111703 : step < 16 ? 0x0716131c : step < 24 ? 0x050f091d : 0x190a0d04;
    const int partner = 0x4753261 >> 4 * (step % 7) & 7;
    std::array<u32, 8> turned{};
    std::array<u32, 8> fresh{};
    WARPMINER_UNROLL
    for (int i = 0; i < 8; i++) turned[i] = rotl(v[i], u8(turns >> 8 * (step % 4)));
    WARPMINER_UNROLL
    for (int i = 0; i < 8; i++) {
      const u32 a = v[i];
      const u32 b = v[8 + i];
      const u32 c = v[16 + i];
      const u32 mixed = step % 8 < 4 ? (a & b) | (~a & c) : (a & b) | (c & (a | b));
      const u32 w = step < 32 ? word(step, i) : before[8 * (step - 32) + i];
      fresh[i] = rotl(v[24 + i] + w + mixed, u8(turns >> 8 * ((step + 1) % 4))) + turned[i ^ partner];
    }
    v = join_words(join_words(fresh, turned), first_words<16, 8>(v));
  }
  return v;
}

inline State compress(const State& h, Bytes block, bool last) {
  block.resize(128);
  const Expansion w = expand(block.data(), last);
  return run_steps(xor_words(h, le_words<u32, 32>(block.data())), h, [&](int step, int i) { return w[8 * step + i]; });
}

inline const State& initial_state() {
  constexpr std::string_view name = "SIMD-512 v1.1";
  static const State state = compress({}, Bytes(name.begin(), name.end()), false);
  return state;
}

inline Bytes hash(ByteView message) {
  State h = initial_state();
  for (size_t at = 0; at < message.size(); at += 128) {
    const ByteView rest = message.subspan(at);
    h = compress(h, Bytes(rest.begin(), rest.size() < 128 ? rest.end() : rest.begin() + 128), false);
  }
  return le_bytes(first_words<16>(compress(h, le_bytes(bit_length(message)), true)));
}

// The form's transform. With i = b + 16a and j = r + 16t, 41^(ij) = 41^(bj) * 2^(ar). So for each b and r a dot product
// sums over t, and what is left is sixteen transforms of 16 points whose factors are powers of 2.
struct Weights {
  u32 first_four = 0;  // t = 0 to 3. A weight of 128 does not fit a signed byte, so it is 127 here
  u32 remainders = 0;  // and 1 here
  int fifth = 0;       // for a header's last 16 bytes
  int constant = 0;    // the term 41^(255i) falls to r = 15
};

WARPMINER_TABLE std::array<Weights, 256> weights = [] {
  std::array<Weights, 256> all{};
  for (int n = 0; n < 256; n++) {
    const int b = n / 16;
    const int r = n % 16;
    for (int t = 0; t < 4; t++) {
      const int weight = power(b * (r + 16 * t));
      all[n].first_four |= u32{u8(weight == 128 ? 127 : weight)} << 8 * t;
      all[n].remainders |= u32{weight == 128} << 8 * t;
    }
    all[n].fifth = power(b * (r + 64));
    all[n].constant = r == 15 ? power(255 * b) : 0;
  }
  return all;
}();

// Of every stride-th word of z, from `first` on.
template <int stride, int first>
WARPMINER_INLINE std::array<int, 16 / stride> butterflies(const std::array<int, 16>& z) {
  if constexpr (stride == 16) {
    return {z[first]};
  } else {
    const auto even = butterflies<2 * stride, first>(z);
    const auto odd = butterflies<2 * stride, first + stride>(z);
    std::array<int, 16 / stride> y{};
    WARPMINER_UNROLL
    for (int k = 0; k < 8 / stride; k++) {
      y[k] = even[k] + odd[k] * (1 << stride * k);
      y[k + 8 / stride] = even[k] - odd[k] * (1 << stride * k);
    }
    return y;
  }
}

// Leaves y[b + 16a] + 128 in the upper half of word a. x[r] holds the message's bytes r + 16t.
WARPMINER_INLINE Words<u32> transform_column(const Words<u32>& x, const std::array<u32, 4>& last_bytes, int b) {
  std::array<int, 16> z{};
  WARPMINER_UNROLL
  for (int r = 0; r < 16; r++) {
    const Weights w = weights[16 * b + r];
    z[r] = add_weighted(x[r], w.first_four, w.constant);
    if (w.remainders != 0) z[r] = add_weighted(x[r], w.remainders, z[r]);
    z[r] = add_weighted(last_bytes[r / 4], u32{u8(w.fifth == 128 ? 127 : w.fifth)} << 8 * (r % 4), z[r]);
    if (w.fifth == 128) z[r] = add_weighted(last_bytes[r / 4], 1U << 8 * (r % 4), z[r]);
  }
  const auto even = butterflies<2, 0>(z);
  const auto odd = butterflies<2, 1>(z);
  // While |v| < 2^31 * 0.98, v times this is v / 257 as a fraction of 32 bits, near enough to give back v mod 257.
  constexpr u32 inverse = 0x00ff00ff;
  Words<u32> y{};
  WARPMINER_UNROLL
  for (int k = 0; k < 8; k++) {
    const u32 fraction = u32(even[k]) * inverse + (128 * inverse + inverse / 2);
    const auto small_odd = u32(k < 3 ? odd[k] : odd[k] - 65535 * (odd[k] >> 16));
    y[k] = ((fraction + small_odd * (inverse << k)) >> 16) * 257;
    y[k + 8] = ((fraction + small_odd * (0 - (inverse << k))) >> 16) * 257;
  }
  return y;
}

// Either message is one block, and the expansion of its length is known in advance.
struct Form : HeaderForm<0, 0> {
  State start = initial_state();
  Expansion of_length{};

  explicit Form(ByteView message) : HeaderForm(message) {
    Bytes block = le_bytes(bit_length(message));
    block.resize(128);
    of_length = expand(block.data(), true);
  }

  WARPMINER_INLINE Words<u32> operator()(NoTables /*tables*/, const Input<u32>& words) const {
    Words<u32> x{};
    WARPMINER_UNROLL
    for (int g = 0; g < 4; g++) {
      const auto four = transpose_bytes(words[g], words[g + 4], words[g + 8], words[g + 12]);
      WARPMINER_UNROLL
      for (int i = 0; i < 4; i++) x[4 * g + i] = four[i];
    }
    std::array<Words<u32>, 8> pairs{};  // word g of row i has y[16g + 2i] + 128 and y[16g + 2i + 1] + 128
    WARPMINER_UNROLL_BY(8)
    for (int i = 0; i < 8; i++) {
      const Words<u32> even = transform_column(x, first_words<4, 16>(words), 2 * i);
      const Words<u32> odd = transform_column(x, first_words<4, 16>(words), 2 * i + 1);
      WARPMINER_UNROLL
      for (int g = 0; g < 16; g++) pairs[i][g] = pick_bytes(even[g], odd[g], 0x7632);
    }

    const State block = join_words(first_words<20>(words), std::array<u32, 12>{});
    const State middle = run_steps(xor_words(start, block), start, [&](int step, int i) {
      const int g = group(step);
      const u32 two = step < 16 ? pairs[i][g] : pick_bytes(pairs[i][g], pairs[i][g + 8], step < 24 ? 0x5410 : 0x7632);
      // One product serves both halves, as the lower is kept positive until it can no longer borrow.
      return (two * factor(step) + (0x8000 - 0x00800080 * factor(step))) ^ 0x8000;
    });
    State v = middle;
    v[0] ^= 8 * length;
    return first_words<16>(run_steps(v, middle, [&](int step, int i) { return of_length[8 * step + i]; }));
  }
};

}  // namespace warpminer::stages::simd
