// What a thread makes of a turn's sums, once the tensor cores' columns have reached it.
#pragma once

#include "algos/quantus/field.hpp"

namespace warpminer::quantus {

struct alignas(16) Pair {
  u64 first;
  u64 second;
};

// first + 2^16 second, where no half reaches 2^32 - 2^16 and the lowest is not small, as two values.
WARPMINER_INLINE Pair two_terms(Pair digits) {
  return {with_upper_half(digits.first, high(digits.first) + (high(digits.second) >> 16)), digits.second << 16};
}

struct TwoRounds {
  Pair inputs;
  Pair powers;
};

template <Adder adder>
WARPMINER_INLINE TwoRounds two_rounds(const std::array<Pair, 2>& sums, u64 second_constant) {
  const u64 first = lazy_sum<1>(sums[0].first, sums[0].second);
  const u64 power = seventh_power<adder>(first);
  const u64 second = lazy_sum(sums[1].first, sums[1].second, second_constant, power);
  return {{first, second}, {power, seventh_power<adder>(second)}};
}

WARPMINER_INLINE Pair two_elements(const std::array<Pair, 2>& sums, const std::array<u64, 2>& constants) {
  return {lazy_sum(sums[0].first, sums[0].second, constants[0]), lazy_sum(sums[1].first, sums[1].second, constants[1])};
}

}  // namespace warpminer::quantus
