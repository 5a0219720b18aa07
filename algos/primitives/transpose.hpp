// Between vectors with one hash in each lane, and memory, where each hash's words lie together.
#pragma once

#include "algos/primitives/word.hpp"

namespace warpminer {

// The lanes of a and b in turn, from lane `first` on.
template <size_t first, SimdWord W, size_t... i>
WARPMINER_INLINE W interleave(W a, W b, std::index_sequence<i...> /*lanes*/) {
  return __builtin_shufflevector(a, b, (first + i / 2 + i % 2 * sizeof...(i))...);
}

// Lane j of word i becomes lane i of word j.
template <SimdWord W, size_t lanes>
WARPMINER_INLINE std::array<W, lanes> transposed(std::array<W, lanes> square) {
  WARPMINER_UNROLL
  for (size_t done = 1; done < lanes; done *= 2) {
    const std::array<W, lanes> before = square;
    WARPMINER_UNROLL
    for (size_t i = 0; i < lanes / 2; i++) {
      square[2 * i] = interleave<0>(before[i], before[i + lanes / 2], std::make_index_sequence<lanes>());
      square[2 * i + 1] = interleave<lanes / 2>(before[i], before[i + lanes / 2], std::make_index_sequence<lanes>());
    }
  }
  return square;
}

}  // namespace warpminer
