// Poseidon2's layers in lazy arithmetic, with one state in each thread.
#pragma once

#include <utility>

#include "algos/quantus/field.hpp"

namespace warpminer::quantus {

// Calls function(i) for each i below `count`, with i as a constant.
template <int count, class Function>
WARPMINER_INLINE void for_each_constant(Function function) {
  [&]<int... i>(std::integer_sequence<int, i...>) {
    (function(std::integral_constant<int, i>{}), ...);
  }(std::make_integer_sequence<int, count>{});
}

template <Adder adder>
WARPMINER_INLINE void seventh_powers(State& state) {
  WARPMINER_UNROLL
  for (u64& element : state) element = seventh_power<adder>(element);
}

// Of unsigned bytes and signed weights.
WARPMINER_INLINE u32 add_dot_product(u32 sum, u32 bytes, u32 weights) {
#ifdef __CUDA_ARCH__
  asm("dp4a.u32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(bytes), "r"(weights));
#else
  for (int shift = 0; shift < 32; shift += 8) sum += u8(bytes >> shift) * int8_t(weights >> shift);
#endif
  return sum;
}

// The top six bits of four values, a byte for each.
WARPMINER_INLINE u32 top_bits(const u64* values) {
#ifdef __CUDA_ARCH__
  const u32 bytes = __byte_perm(__byte_perm(high(values[0]), high(values[1]), 0x73),
                                __byte_perm(high(values[2]), high(values[3]), 0x73), 0x5410);
#else
  u32 bytes = 0;
  for (int i = 0; i < 4; i++) bytes |= u32(values[i] >> 56) << 8 * i;
#endif
  return bytes >> 2 & 0x3f3f3f3f;
}

// The next round's constants, in the form that external_layer() adds for free.
struct alignas(16) LayerConstants {
  State before_groups;              // times the inverse of the 4 x 4 matrix, modulo 2^64
  std::array<u32, width> estimate;  // what those add to each sum, in units of 2^56, plus 128
};

// The sums are made modulo 2^64, in two instructions for three terms. What wrapped comes from an estimate of each sum
// out of the inputs' top bits, which is at most 113 / 256 of a wrap too low.
WARPMINER_INLINE void external_layer(State& state, const LayerConstants& constants) {
  const std::array tops{top_bits(&state[0]), top_bits(&state[4]), top_bits(&state[8])};
  WARPMINER_UNROLL
  for (int column = 0; column < 4; column++) {
    const u64 sum = wrapping_add(state[column], state[column + 4], state[column + 8]);
    WARPMINER_UNROLL
    for (int i = column; i < width; i += 4) state[i] = wrapping_add(state[i], sum, constants.before_groups[i]);
  }
  WARPMINER_UNROLL
  for (int group = 0; group < 3; group++) {
    u64* const x = &state[4 * group];
    const u64 three = wrapping_add(x[0], x[2], x[1]);
    const u64 with_second = wrapping_add(three, x[1], x[3]);
    const u64 with_fourth = wrapping_add(x[3], x[3], three);
    const std::array sums{wrapping_add(x[0], with_second, x[1]), wrapping_add(with_second, x[2], x[2]),
                          wrapping_add(with_fourth, x[2], x[3]), wrapping_add(with_fourth, x[0], x[0])};
    const u32 group_tops = tops[0] + tops[1] + tops[2] + tops[group];
    WARPMINER_UNROLL
    for (int i = 0; i < 4; i++) {
      const u32 estimate = add_dot_product(constants.estimate[4 * group + i], group_tops, rotl(4 * 0x01010302U, 8 * i));
      const int wraps = int(add_dot_product(estimate, high(sums[i]), 0xff000000)) >> 8;
      x[i] = with_upper_half(sums[i], high(sums[i]) + wraps);
    }
  }
}

// The external layer of a state that has only elements 0 and 4.
WARPMINER_INLINE State sparse_external_layer(u64 first, u64 fifth, const State& constants) {
  const u64 both = lazy_sum(first, fifth);
  const std::array columns{lazy_sum(both, first), lazy_sum(both, fifth), both};
  State state;
  WARPMINER_UNROLL
  for (int i = 0; i < width; i += 4) {
    const u64 once = columns[i / 4];
    const u64 twice = lazy_sum(once, once);
    state[i] = lazy_sum(twice, constants[i]);
    state[i + 1] = lazy_sum(once, constants[i + 1]);
    state[i + 2] = lazy_sum(once, constants[i + 2]);
    state[i + 3] = lazy_sum(twice, once, constants[i + 3]);
  }
  return state;
}

// About how often the sum of a state wraps. Taking that off beforehand keeps the corrections small.
constexpr int mean_wraps = width / 2;

// The elements and the constant, less mean_wraps * f^2.
template <Adder adder>
WARPMINER_INLINE u64 state_sum(const State& state, u64 constant) {
  if constexpr (adder == Adder::three_terms) {
    u64 lower = low(constant);
    u64 upper = join_halves(high(constant), u32(-mean_wraps));
    WARPMINER_UNROLL
    for (int i = width - 1; i >= 0; i--) {
      lower += low(state[i]);
      upper += high(state[i]);
    }
    return join_halves(low(lower) - high(upper), low(upper) + high(lower) + high(upper));
  } else {
    u64 total = constant;
    auto wraps = u32(-mean_wraps);
    WARPMINER_UNROLL
    for (int i = width - 1; i >= 0; i--) {
      const Sum<u64> sum = add(total, state[i]);
      total = sum.value;
      wraps = wrapping_add(wraps, 0U, sum.carry);
    }
    return with_upper_half(total, high(total) + wraps);
  }
}

// Negates the state too. That does no harm, as the power is odd and the number of rounds even.
template <Adder adder>
WARPMINER_INLINE void negated_partial_round(State& state, u64 constant) {
  state[0] = seventh_power<adder>(state[0]);
  const u64 sum = state_sum<adder>(state, constant);
  for_each_constant<width>(
      [&](auto i) { state[i] = negated_multiply_add<adder, std::get<i>(diagonal)>(state[i], sum); });
}

}  // namespace warpminer::quantus
