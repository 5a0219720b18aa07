// Any logic of three words, as one instruction on a GPU and with AVX-512. Left to itself, the assembler takes a fifth
// more of them for a bit-sliced S-box.
#pragma once

#include "algos/primitives/word.hpp"

namespace warpminer::stages {

// A function's truth table is the function of these: gate<X ^ (Y & Z)>(a, b, c) is a ^ (b & c).
constexpr int X = 0xf0;
constexpr int Y = 0xcc;
constexpr int Z = 0xaa;

// f(first, ...) = f(0, ...) ^ (first & (f(0, ...) ^ f(1, ...)))
template <int table, class W, class... Others>
WARPMINER_INLINE W by_ands_and_xors(W first, Others... others) {
  constexpr int half = 1 << sizeof...(others);
  constexpr int without = table & ((1 << half) - 1);
  constexpr int change = without ^ table >> half;
  if constexpr (half == 1) {
    return (change != 0 ? first : W{}) ^ (without != 0 ? ~0U : 0);
  } else {
    return by_ands_and_xors<without>(others...) ^ (first & by_ands_and_xors<change>(others...));
  }
}

// Of 32-bit lanes.
template <int table, class W>
WARPMINER_INLINE W gate(W x, W y, W z) {
#ifdef __CUDA_ARCH__
  u32 result = 0;
  asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(result) : "r"(x), "r"(y), "r"(z), "n"(table & 255));
  return result;
#else
#ifdef __AVX512F__
  if constexpr (sizeof(W) == 64) return W(_mm512_ternarylogic_epi32(__m512i(x), __m512i(y), __m512i(z), table & 255));
#endif
  return by_ands_and_xors<table & 255>(x, y, z);
#endif
}

}  // namespace warpminer::stages
