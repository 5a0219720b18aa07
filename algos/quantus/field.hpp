// Lazy arithmetic modulo p = f^2 - f + 1, where f = 2^32. So f^2 = f - 1, f^3 = -1, and f = 1 + f^2.
//
// A value is any 64-bit number. A correction is left out where its chance is a few in 2^32, which holds for random
// values only: these functions are wrong for some plain ones, such as 0. Products come out negated, which is the
// cheaper sign, and which a seventh power undoes.
#pragma once

#include "algos/quantus/carry.hpp"
#include "algos/quantus/exact.hpp"

namespace warpminer::quantus {

// What negated_reduction() adds.
constexpr u64 reduction_bias = exact::modulus - 2;

// reduction_bias - (p + q f^2 + third f^3), with q's carry, in four instructions (five on sm_120).
// That sum is (p0 - q0 - q1 - third) + (p1 + q0 - q's carry) f. The carry of its upper half is worth f - 1.
template <Adder adder>
WARPMINER_INLINE u64 negated_reduction(u64 p, Sum<u64> q, Carry third) {
  const auto [middle, wrapped] = add(high(p), low(q.value), !q.carry);
  if constexpr (adder == Adder::three_terms) {
    const u32 upper = wrapping_add(middle, 0U, wrapped);
    const u64 difference = wrapping_add(u64{low(q.value)}, ~join_halves(low(p), upper), wrapped);
    return wrapping_add(difference, u64{high(q.value)}, third);
  } else {
    const auto [tops, first] = add(low(q.value), high(q.value), third);
    const auto [lower, second] = add(tops, ~low(p), wrapped);
    return join_halves(lower, wrapping_add(wrapping_add(subtract_from(!wrapped, middle), u32(-2), first), 0U, second));
  }
}

// As f = 1 + f^2, the cross terms are an addend of both outer products, and no half of a word has to move.
template <Adder adder>
WARPMINER_INLINE u64 negated_product(u64 a, u64 b, Sum<u64> cross) {
  const auto [p, carry] = wide_multiply_add(low(a), low(b), cross.value);
  return negated_reduction<adder>(p, wide_multiply_add(high(a), high(b), cross.value, carry), cross.carry);
}

// An addend of 2 f^2 in the cross terms cancels the bias.
template <Adder adder>
WARPMINER_INLINE u64 negated_product(u64 a, u64 b) {
  const u64 first = wide_multiply_add(low(a), high(b), 2 * (exact::f - 1)).value;
  return negated_product<adder>(a, b, wide_multiply_add(high(a), low(b), first));
}

template <Adder adder>
WARPMINER_INLINE u64 negated_square(u64 a) {
  const u64 half = wide_multiply_add(low(a), high(a), exact::f - 1).value;
  return negated_product<adder>(a, a, add(half, half));
}

template <Adder adder>
WARPMINER_INLINE u64 seventh_power(u64 x) {
  const u64 cube = negated_product<adder>(negated_square<adder>(x), x);
  return negated_product<adder>(negated_square<adder>(cube), x);
}

// A constant as u + v f^2.
struct Split {
  u32 u;
  u32 v;
};

constexpr Split split(u64 constant) {
  const u64 u = u64{u32(constant)} + (constant >> 32);
  return {u32(u) + u32(u >> 32), u32(constant >> 32) + u32(u >> 32)};
}

// reduction_bias - (factor * x + addend). The upper half of x meets factor * f, so no product has the weight f.
template <Adder adder, u64 factor>
WARPMINER_INLINE u64 negated_multiply_add(u64 x, u64 addend) {
  constexpr Split lower = split(factor);
  constexpr Split upper = split(exact::multiply(factor, exact::f));
  const Sum<u64> first_p = wide_multiply_add(low(x), lower.u, addend);
  const Sum<u64> first_q = wide_multiply_add(low(x), lower.v, 0, first_p.carry);
  const Sum<u64> p = wide_multiply_add(high(x), upper.u, first_p.value);
  // The carry of first_q is 0, but one that ptxas cannot see through saves an instruction.
  return negated_reduction<adder>(p.value, wide_multiply_add(high(x), upper.v, first_q.value, p.carry), first_q.carry);
}

// word + (upper - high(word)) f^2, for a small difference of either sign.
WARPMINER_INLINE u64 with_upper_half(u64 word, u32 upper) { return join_halves(low(word) + high(word) - upper, upper); }

// The sum of a few values, plus `squares` times f^2.
template <u32 squares = 0, class... Values>
WARPMINER_INLINE u64 lazy_sum(u64 total, Values... values) {
  std::array<Carry, sizeof...(values)> carries;
  int count = 0;
  const auto take = [&](u64 value) {
    const Sum<u64> sum = add(total, value);
    total = sum.value;
    carries[count++] = sum.carry;
  };
  (take(values), ...);
  u32 upper = wrapping_add(high(total), squares, carries[0]);
  WARPMINER_UNROLL
  for (size_t i = 1; i < carries.size(); i++) upper = wrapping_add(upper, 0U, carries[i]);
  return with_upper_half(total, upper);
}

}  // namespace warpminer::quantus
