// Rotations with a choice of the GPU unit that does them, as in pipes.hpp, for any count and either width.
#pragma once

#include <initializer_list>

#include "algos/primitives/pipes.hpp"

namespace warpminer {

// A set of rotations to the left, each named by its count.
constexpr u64 rotations_by(std::initializer_list<int> counts) {
  u64 set = 0;
  for (const int bits : counts) set |= u64{1} << bits;
  return set;
}

#ifdef __CUDACC__
// The upper half of high:low << bits, for 1 to 16 bits. rotl_on_multiplier() explains the floating-point product.
WARPMINER_DEVICE u32 funnel_on_multiplier(u32 high, u32 low, int bits) {
  if (bits % 8 == 0) return shift_on_multiplier(low, high, 32 - bits);
  const float upper_half = __uint_as_float(__dp2a_lo(low, 0x0100U, 0U));
  return multiply_add(high, hidden_factor.two_to_the[bits],
                      __float_as_uint(__fmul_rz(upper_half, float(1 << bits) / 65536)));
}
#endif

// On the multiplier if `bits` is among `moved`, which holds only counts of 1 to 16, or 33 to 48. That takes three
// instructions for each of the ALU's, so it pays until both pipes are equally busy. Before sm_70 it never does.
template <u64 moved, class W>
WARPMINER_INLINE W rotl_moving(W x, int bits) {
  static_assert((moved & ~0x0001fffe0001fffe) == 0);
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
  if ((moved >> bits & 1) != 0) {
    if constexpr (sizeof(W) == 4) {
      return funnel_on_multiplier(x, x, bits);
    } else if constexpr (moved != 0) {  // a bit slice has no halves
      const auto low = u32(bits < 32 ? x : x >> 32);
      const auto high = u32(bits < 32 ? x >> 32 : x);
      return join_halves(funnel_on_multiplier(low, high, bits % 32), funnel_on_multiplier(high, low, bits % 32));
    }
  }
#endif
  return rotl(x, bits);
}

}  // namespace warpminer
