// Arithmetic with a choice of the GPU unit that does it. On the host the choice means nothing.
//
// A multiprocessor has two integer pipes of equal width. Logic, shifts and three-way additions run on the ALU, which
// bounds nearly every hash. The multiplier is mostly idle, yet it can add (a * 1 + b) and move whole bytes (a dot
// product picks them, a multiplication shifts them).
#pragma once

#include "algos/primitives/word.hpp"

namespace warpminer {

enum class Pipe : u8 { any, multiplier };

#ifdef __CUDACC__
// Not const: if the compiler knew these factors, it would turn each multiplication back into an addition or a shift.
[[maybe_unused]] static __constant__ struct {
  u32 one = 1;
  u32 two = 2;
  u32 minus_one = ~0U;
  u32 one_byte_up = 1U << 8;
  u32 two_bytes_up = 1U << 16;
} hidden_factor;

// In assembly, so that a sum of such products is not factored.
WARPMINER_DEVICE u32 multiply_add(u32 a, u32 factor, u32 b) {
  u32 result = 0;
  asm("mad.lo.u32 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(factor), "r"(b));
  return result;
}

WARPMINER_DEVICE u32 add_on_multiplier(u32 a, u32 b) { return multiply_add(a, hidden_factor.one, b); }

// Only the ALU gives a carry, so the lower half stays there.
WARPMINER_DEVICE u64 add_on_multiplier(u64 a, u64 b) {
  u32 low = 0;
  u32 high = 0;
  asm("add.cc.u32 %0, %2, %3; madc.lo.u32 %1, %4, %6, %5;"
      : "=&r"(low), "=r"(high)
      : "r"(u32(a)), "r"(u32(b)), "r"(u32(a >> 32)), "r"(u32(b >> 32)), "r"(hidden_factor.one));
  return join_halves(low, high);
}

// The lower half of high:low >> bits, for 16 or 24 bits.
WARPMINER_DEVICE u32 shift_on_multiplier(u32 low, u32 high, int bits) {
  return bits == 16 ? __dp2a_lo(low, 0x0100U, high * hidden_factor.two_bytes_up)
                    : __dp4a(low, 0x01000000U, high * hidden_factor.one_byte_up);
}
#endif

template <class W>
WARPMINER_INLINE W add([[maybe_unused]] Pipe pipe, W a, W b) {
#ifdef __CUDA_ARCH__
  if (pipe == Pipe::multiplier) return add_on_multiplier(a, b);
#endif
  return a + b;
}

template <class W>
WARPMINER_INLINE W subtract([[maybe_unused]] Pipe pipe, W a, W b) {
#ifdef __CUDA_ARCH__
  if (pipe == Pipe::multiplier && sizeof(W) == 4) return multiply_add(b, hidden_factor.minus_one, a);
#endif
  return a - b;
}

// By 16 or 24 bits. The multiplier needs two instructions for each one of the ALU's.
template <class W>
WARPMINER_INLINE W rotr_bytes([[maybe_unused]] Pipe pipe, W x, int bits) {
#ifdef __CUDA_ARCH__
  if (pipe == Pipe::multiplier) {
    const auto low = u32(x);
    const auto high = u32(x >> (lane_bits<W> - 32));
    return W(join_halves(shift_on_multiplier(low, high, bits), shift_on_multiplier(high, low, bits)));
  }
#endif
  return rotr(x, bits);
}

}  // namespace warpminer
