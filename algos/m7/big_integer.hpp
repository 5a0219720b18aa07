// Multiplication of unsigned integers of fixed width. Every index is a constant, so a kernel keeps them in registers.
#pragma once

#include "algos/primitives/word.hpp"

namespace warpminer {

// The least significant first.
template <size_t count>
using Limbs = std::array<u32, count>;

// Additions that each take the carry of the one before. The device has one carry flag, so chains must not interleave.
class CarryChain {
 public:
#ifdef __CUDA_ARCH__
  WARPMINER_DEVICE u32 add(u32 a, u32 b) {
    if (started_) {
      asm volatile("addc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    } else {
      asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    }
    started_ = true;
    return a;
  }

  // The assembler makes one wide multiplication of each pair.
  WARPMINER_DEVICE void add_product(u32& low, u32& high, u32 a, u32 b) {
    if (started_) {
      asm volatile("madc.lo.cc.u32 %0, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1;"
                   : "+r"(low), "+r"(high)
                   : "r"(a), "r"(b));
    } else {
      asm volatile("mad.lo.cc.u32 %0, %2, %3, %0; madc.hi.cc.u32 %1, %2, %3, %1;"
                   : "+r"(low), "+r"(high)
                   : "r"(a), "r"(b));
    }
    started_ = true;
  }

 private:
  bool started_ = false;
#else
  u32 add(u32 a, u32 b) {
    const u64 sum = u64{a} + b + carry_;
    carry_ = sum >> 32;
    return u32(sum);
  }

  void add_product(u32& low, u32& high, u32 a, u32 b) {
    const u64 product = u64{a} * b + carry_;
    const u64 sum = product + (low | u64{high} << 32);
    carry_ = u64{sum < product};
    low = u32(sum);
    high = u32(sum >> 32);
  }

 private:
  u64 carry_ = 0;
#endif
};

// Schoolbook, a row for each limb of b. The device adds a 64-bit product only to an aligned pair of registers, so
// products that start at even and at odd limbs have a sum each, and the two are joined as limbs become final.
// It needs the fewest registers when `a` is the shorter.
template <size_t n, size_t m>
WARPMINER_INLINE Limbs<n + m> multiply(const Limbs<n>& a, const Limbs<m>& b) {
  static_assert(n >= 2);
  std::array<Limbs<n + m>, 2> sums{};
  Limbs<n + m> product{};
  WARPMINER_UNROLL_BY(m)
  for (size_t row = 0; row < m; row++) {
    WARPMINER_UNROLL
    for (size_t first = 0; first < 2; first++) {
      Limbs<n + m>& sum = sums[(row + first) % 2];
      CarryChain chain;
      if (first == 1) product[row] = chain.add(sums[0][row], sums[1][row]);
      WARPMINER_UNROLL
      for (size_t i = 0; i < n; i++) {
        if (i % 2 == first) chain.add_product(sum[row + i], sum[row + i + 1], a[i], b[row]);
      }
      // The rows so far fit in row + n + 1 limbs, so only the chain that stops short of the last can have a carry.
      if (first == n % 2) sum[row + n] = chain.add(0, 0);
    }
  }
  CarryChain chain;
  WARPMINER_UNROLL
  for (size_t i = m; i < n + m; i++) product[i] = chain.add(sums[0][i], sums[1][i]);
  return product;
}

}  // namespace warpminer
