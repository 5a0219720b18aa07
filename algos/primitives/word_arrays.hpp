// Whole states, combined word by word.
#pragma once

#include "algos/primitives/word.hpp"

namespace warpminer {

template <class T, size_t size>
WARPMINER_INLINE constexpr std::array<T, size> xor_words(std::array<T, size> a, const std::array<T, size>& b) {
  WARPMINER_UNROLL
  for (size_t i = 0; i < size; i++) a[i] ^= b[i];
  return a;
}

template <class T, size_t size>
WARPMINER_INLINE constexpr std::array<T, size> add_words(std::array<T, size> a, const std::array<T, size>& b) {
  WARPMINER_UNROLL
  for (size_t i = 0; i < size; i++) a[i] += b[i];
  return a;
}

}  // namespace warpminer
