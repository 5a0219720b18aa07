// Groestl-256 on the CPU's vectors, with its S-box from the AES instructions. Here a 64-bit lane is a *row* of one
// hash's state, so ShiftBytes is a shuffle within the lane, and MixBytes is logic between whole vectors.
#pragma once

#include "algos/primitives/groestl.hpp"

#ifdef __AES__
#include <wmmintrin.h>
#endif

namespace warpminer::groestl {

#ifdef __AES__

template <class W>
using Rows = std::array<W, 8>;

// AES's ShiftRows and SubBytes, on every 16 bytes. The 512-bit instruction would need a newer processor than the rest.
template <SimdWord W, size_t... i>
WARPMINER_INLINE W last_aes_round(W x, std::index_sequence<i...> /*lanes of a half*/) {
  if constexpr (sizeof(W) == 16) {
    return W(_mm_aesenclast_si128(__m128i(x), __m128i{}));
  } else {
    constexpr size_t half = sizeof...(i);
    const auto low = last_aes_round(__builtin_shufflevector(x, x, i...), std::make_index_sequence<half / 2>());
    const auto high =
        last_aes_round(__builtin_shufflevector(x, x, (half + i)...), std::make_index_sequence<half / 2>());
    return __builtin_shufflevector(low, high, i..., (half + i)...);
  }
}

// ShiftRows takes byte 5j to j, so the shuffle puts at j what belongs at 13j.
template <size_t shift, SimdWord W, size_t... j>
WARPMINER_INLINE W shift_and_substitute(W row, std::index_sequence<j...> /*bytes*/) {
  const auto bytes = Vector<u8, sizeof(W)>(row);
  const W shifted = W(__builtin_shufflevector(bytes, bytes, (j - j % 16 + (13 * j & 8) + (13 * j + shift) % 8)...));
  return last_aes_round(shifted, std::make_index_sequence<sizeof(W) / 16>());
}

template <SimdWord W>
WARPMINER_INLINE W doubled_bytes(W x) {
  const auto bytes = Vector<u8, sizeof(W)>(x);
  return W(bytes + bytes) ^ (W(Vector<signed char, sizeof(W)>(x) < 0) & 0x1b1b1b1b1b1b1b1b);
}

// The circulant 2, 2, 3, 4, 5, 3, 5, 7, with two doublings a row.
template <SimdWord W>
WARPMINER_INLINE Rows<W> mix_bytes(const Rows<W>& a) {
  Rows<W> pairs{};
  Rows<W> fives{};
  Rows<W> mixed{};
  WARPMINER_UNROLL
  for (size_t i = 0; i < 8; i++) pairs[i] = a[i] ^ a[(i + 1) % 8];
  WARPMINER_UNROLL
  for (size_t i = 0; i < 8; i++) fives[i] = xor3(pairs[i], pairs[(i + 2) % 8], a[(i + 6) % 8]);
  WARPMINER_UNROLL
  for (size_t i = 0; i < 8; i++) {
    const W twice = doubled_bytes(pairs[(i + 3) % 8] ^ pairs[(i + 6) % 8]);
    mixed[i] = doubled_bytes(twice ^ fives[(i + 7) % 8]) ^ fives[(i + 4) % 8];
  }
  return mixed;
}

// Byte j of word i becomes byte i of word j.
template <class W>
WARPMINER_INLINE constexpr Rows<W> columns_as_rows(Rows<W> x) {
  WARPMINER_UNROLL
  for (size_t step = 1; step < 8; step *= 2) {
    const u64 lower = ~u64{0} / ((u64{1} << 8 * step) + 1);
    WARPMINER_UNROLL
    for (size_t i = 0; i < 8; i++) {
      if ((i & step) != 0) continue;
      const W change = (x[i] >> 8 * step ^ x[i + step]) & lower;
      x[i] ^= change << 8 * step;
      x[i + step] ^= change;
    }
  }
  return x;
}

template <class Permutation, SimdWord W, size_t... row>
WARPMINER_INLINE Rows<W> permute_rows(Rows<W> x, std::index_sequence<row...> /*rows*/) {
  constexpr Rows<u64> first = columns_as_rows(add_constants<Permutation>({}, 0));
  constexpr Rows<u64> second = columns_as_rows(add_constants<Permutation>({}, 1));
  for (u64 round = 0; round < rounds; round++) {
    x = mix_bytes<W>({shift_and_substitute<Permutation::shifts()[row]>(
        x[row] ^ (first[row] ^ round * (first[row] ^ second[row])), std::make_index_sequence<sizeof(W)>())...});
  }
  return x;
}

// As top_word(), for each lane.
template <SimdWord W>
WARPMINER_INLINE W top_words(const std::array<W, 8>& words) {
  return on_wide_words(words, []<class Wide>(const std::array<Wide, 4>& columns) {
    constexpr auto all = std::make_index_sequence<8>();
    const Rows<Wide> initial = splat_each<Wide>(columns_as_rows<u64>({0, 0, 0, 0, 0, 0, 0, initial_last_column}));
    const Rows<Wide> message = columns_as_rows<Wide>(
        {columns[0], columns[1], columns[2], columns[3], splat<Wide>(0x80), Wide{}, Wide{}, splat<Wide>(one_block)});
    const Rows<Wide> h =
        xor_words(xor_words(permute_rows<P>(xor_words(message, initial), all), permute_rows<Q>(message, all)), initial);
    return std::array{columns_as_rows(xor_words(permute_rows<P>(h, all), h))[7]};
  })[1];
}

#else

template <SimdWord W>
WARPMINER_INLINE W top_words(const std::array<W, 8>& words) {
  W top{};
  for (size_t lane = 0; lane < sizeof(W) / 4; lane++) {
    std::array<u32, 8> input{};
    for (size_t i = 0; i < input.size(); i++) input[i] = words[i][lane];
    top[lane] = groestl256_top_word(input);
  }
  return top;
}

#endif

}  // namespace warpminer::groestl
