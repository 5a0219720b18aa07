// Arithmetic on the four bytes of a word. Each is one instruction on a GPU, or a few; the host imitates them.
#pragma once

#include "algos/primitives/pipes.hpp"

namespace warpminer::stages {

// Byte i of the result is the byte of high:low that hex digit i of `choice` names.
WARPMINER_INLINE u32 pick_bytes(u32 low, u32 high, u32 choice) {
#ifdef __CUDA_ARCH__
  return __byte_perm(low, high, choice);
#else
  u32 picked = 0;
  for (int i = 0; i < 4; i++) picked |= u32{u8(join_halves(low, high) >> 8 * (choice >> 4 * i & 7))} << 8 * i;
  return picked;
#endif
}

// Byte j of word i becomes byte i of word j.
WARPMINER_INLINE std::array<u32, 4> transpose_bytes(u32 a, u32 b, u32 c, u32 d) {
  const u32 ab_low = pick_bytes(a, b, 0x5140);
  const u32 ab_high = pick_bytes(a, b, 0x7362);
  const u32 cd_low = pick_bytes(c, d, 0x5140);
  const u32 cd_high = pick_bytes(c, d, 0x7362);
  return {pick_bytes(ab_low, cd_low, 0x5410), pick_bytes(ab_low, cd_low, 0x7632), pick_bytes(ab_high, cd_high, 0x5410),
          pick_bytes(ab_high, cd_high, 0x7632)};
}

// Adds to `sum` the four bytes, each times its signed weight.
WARPMINER_INLINE int add_weighted(u32 bytes, u32 weights, int sum) {
#ifdef __CUDA_ARCH__
  asm("dp4a.u32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(bytes), "r"(weights));
#else
  for (int shift = 0; shift < 32; shift += 8) sum += u8(bytes >> shift) * std::int8_t(weights >> shift);
#endif
  return sum;
}

// On a GPU's multiplier, by up to 16 bits.
WARPMINER_INLINE u32 add_shifted(u32 sum, u32 x, int bits) {
#ifdef __CUDA_ARCH__
  return multiply_add(x, hidden_factor.two_to_the[bits], sum);
#else
  return sum + (x << bits);
#endif
}

// Twice each byte of x in AES's field, XORed with y. Of its four instructions the ALU does three, or two.
WARPMINER_INLINE u32 twice_xor([[maybe_unused]] Pipe pipe, u32 x, u32 y) {
#ifdef __CUDA_ARCH__
  u32 carries = 0;  // 255 in each byte that overflows
  asm("prmt.b32 %0, %1, 0, 0xba98;" : "=r"(carries) : "r"(x));
  if (pipe == Pipe::multiplier) {
    // 2x - 255 is a byte turned by one bit, and -0x01010101 is the inverse of 255.
    return xor3(multiply_add(x, hidden_factor.two_to_the[1], 0 - carries), carries * (0 - 0x1a1a1a1aU), y);
  }
  asm("lop3.b32 %0, %1, 0x1b1b1b1b, %0, 0x6a;" : "+r"(y) : "r"(carries));
  asm("lop3.b32 %0, %1, 0xfefefefe, %0, 0x6a;" : "+r"(y) : "r"(x + x));
  return y;
#else
  return (x << 1 & 0xfefefefe) ^ (x >> 7 & 0x01010101) * 0x1b ^ y;
#endif
}

}  // namespace warpminer::stages
