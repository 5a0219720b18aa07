// Additions and multiplications that take and give carries.
//
// PTX has one carry flag, but the hardware has seven, and an instruction can take two of them, negated or not. So each
// function here turns its carries into numbers and back, in just the forms that ptxas recognises and removes. It then
// merges two 64-bit additions into one of three terms, provided that both take a carry or neither does.
// Only the speed rests on that: bench/speed/quantus_instructions.py shows whether a compiler still does it.
#pragma once

#include "algos/primitives/pipes.hpp"

namespace warpminer::quantus {

WARPMINER_INLINE constexpr u32 low(u64 word) { return u32(word); }
WARPMINER_INLINE constexpr u32 high(u64 word) { return u32(word >> 32); }

// The RTX 50 cards add 64 bits at once, but only of two terms, and ptxas spends moves on pairing registers for that.
// So some sums have a form for each kind of card, and the forms spoil different digests.
enum class Adder : u8 { three_terms, two_terms };
#if __CUDA_ARCH__ >= 1200
constexpr Adder compiled_adder = Adder::two_terms;
#else
constexpr Adder compiled_adder = Adder::three_terms;
#endif

struct Carry {
  u32 bit = 0;
};

template <class T>
struct Sum {
  T value{};
  Carry carry;
};

#ifdef __CUDA_ARCH__
#define WARPMINER_TAKE_CARRY(operand) "{.reg .u32 unused; add.cc.u32 unused, " operand ", 0xffffffff;} "

WARPMINER_DEVICE Carry operator!(Carry carry) {
  asm("{.reg .pred clear; setp.eq.u32 clear, %0, 0; selp.u32 %0, 1, 0, clear;}" : "+r"(carry.bit));
  return carry;
}

WARPMINER_DEVICE Sum<u32> add(u32 a, u32 b) {
  Sum<u32> sum;
  asm("add.cc.u32 %0, %2, %3; addc.u32 %1, 0, 0;" : "=r"(sum.value), "=r"(sum.carry.bit) : "r"(a), "r"(b));
  return sum;
}

WARPMINER_DEVICE Sum<u32> add(u32 a, u32 b, Carry carry) {
  Sum<u32> sum;
  asm(WARPMINER_TAKE_CARRY("%4") "addc.cc.u32 %0, %2, %3; addc.u32 %1, 0, 0;"
      : "=r"(sum.value), "=r"(sum.carry.bit)
      : "r"(a), "r"(b), "r"(carry.bit));
  return sum;
}

WARPMINER_DEVICE u32 wrapping_add(u32 a, u32 b, Carry carry) {
  asm(WARPMINER_TAKE_CARRY("%2") "addc.u32 %0, %0, %1;" : "+r"(a) : "r"(b), "r"(carry.bit));
  return a;
}

WARPMINER_DEVICE u64 wrapping_add(u64 a, u64 b, Carry carry) {
  asm(WARPMINER_TAKE_CARRY("%2") "addc.u64 %0, %0, %1;" : "+l"(a) : "l"(b), "r"(carry.bit));
  return a;
}

// carry - a. On the multiplier, where ptxas cannot merge it with a later addition and lose the free negation.
WARPMINER_DEVICE u32 subtract_from(Carry carry, u32 a) {
  asm(WARPMINER_TAKE_CARRY("%2") "madc.lo.u32 %0, %0, %1, 0;" : "+r"(a) : "r"(hidden_factor.minus_one), "r"(carry.bit));
  return a;
}

// In assembly, or the optimiser would share sums of two terms, which cost as much as those of three.
WARPMINER_DEVICE u64 wrapping_add(u64 a, u64 b, u64 c) {
  u64 sum = 0;
  asm("{.reg .u64 part; add.u64 part, %1, %2; add.u64 %0, part, %3;}" : "=l"(sum) : "l"(a), "l"(b), "l"(c));
  return sum;
}

// The lower half waits in a register of its own, as nvcc 12.0 lacks the & that would keep it from the inputs.
WARPMINER_DEVICE Sum<u64> wide_multiply_add(u32 a, u32 b, u64 c) {
  u32 lower = 0;
  u32 upper = 0;
  Carry out;
  asm("{.reg .u32 lower; mad.lo.cc.u32 lower, %3, %4, %5; madc.hi.cc.u32 %1, %3, %4, %6; "
      "addc.u32 %2, 0, 0; mov.u32 %0, lower;}"
      : "=r"(lower), "=r"(upper), "=r"(out.bit)
      : "r"(a), "r"(b), "r"(low(c)), "r"(high(c)));
  return {join_halves(lower, upper), out};
}

WARPMINER_DEVICE Sum<u64> wide_multiply_add(u32 a, u32 b, u64 c, Carry carry) {
  u32 lower = 0;
  u32 upper = 0;
  Carry out;
  asm(WARPMINER_TAKE_CARRY("%7") "{.reg .u32 lower; madc.lo.cc.u32 lower, %3, %4, %5; madc.hi.cc.u32 %1, %3, %4, %6; "
"addc.u32 %2, 0, 0; mov.u32 %0, lower;}"
      : "=r"(lower), "=r"(upper), "=r"(out.bit)
      : "r"(a), "r"(b), "r"(low(c)), "r"(high(c)), "r"(carry.bit));
  return {join_halves(lower, upper), out};
}

#undef WARPMINER_TAKE_CARRY
#else
WARPMINER_INLINE Carry operator!(Carry carry) { return {1 - carry.bit}; }

WARPMINER_INLINE Sum<u32> add(u32 a, u32 b, Carry carry = {}) {
  const u64 sum = u64{a} + b + carry.bit;
  return {low(sum), {high(sum)}};
}

WARPMINER_INLINE u32 wrapping_add(u32 a, u32 b, Carry carry) { return a + b + carry.bit; }
WARPMINER_INLINE u64 wrapping_add(u64 a, u64 b, Carry carry) { return a + b + carry.bit; }
WARPMINER_INLINE u32 subtract_from(Carry carry, u32 a) { return carry.bit - a; }
WARPMINER_INLINE u64 wrapping_add(u64 a, u64 b, u64 c) { return a + b + c; }

WARPMINER_INLINE Sum<u64> wide_multiply_add(u32 a, u32 b, u64 c, Carry carry = {}) {
  const u64 sum = u64{a} * b + carry.bit + c;
  return {sum, {sum < c}};
}
#endif

WARPMINER_INLINE Sum<u64> add(u64 a, u64 b) {
  const Sum<u32> lower = add(low(a), low(b));
  const Sum<u32> upper = add(high(a), high(b), lower.carry);
  return {join_halves(lower.value, upper.value), upper.carry};
}

}  // namespace warpminer::quantus
