// The instructions that a warp runs together: moves of matrices of bytes, and their products.
#pragma once

#include "algos/primitives/word.hpp"

namespace warpminer::quantus {

// An address in shared memory.
using Shared = u32;

// A lane's part of four blocks of bytes, and of the sums of 16 rows by 16 columns.
using Fragment = std::array<u32, 4>;
using Columns = std::array<u32, 8>;

template <class T>
WARPMINER_DEVICE T& at(Shared address) {
  return *static_cast<T*>(__cvta_shared_to_generic(address));
}

WARPMINER_DEVICE void sync_warp() { __syncwarp(); }

// Four blocks of 8 rows of 16 bytes. Lane l names row l, and gets word l % 4 of row l / 4 of each block.
WARPMINER_DEVICE Fragment load_blocks(Shared row) {
  Fragment words;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
               : "r"(row)
               : "memory");
  return words;
}

// Adds 16 rows of one or two pairs, times one half of the weights' columns. Needs compute capability 8.0.
template <int pairs>
WARPMINER_DEVICE void warp_product(Columns& sums, const Fragment& rows, const Fragment& weights, int half) {
  u32* const sum = &sums[4 * half];
  if constexpr (pairs == 1) {
    asm("mma.sync.aligned.m16n8k16.row.col.s32.u8.u8.s32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+r"(sum[0]), "+r"(sum[1]), "+r"(sum[2]), "+r"(sum[3])
        : "r"(rows[0]), "r"(rows[1]), "r"(weights[2 * half]));
  } else {
    asm("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+r"(sum[0]), "+r"(sum[1]), "+r"(sum[2]), "+r"(sum[3])
        : "r"(rows[0]), "r"(rows[1]), "r"(rows[2]), "r"(rows[3]), "r"(weights[2 * half]), "r"(weights[2 * half + 1]));
  }
}

// The rest is for four warps together, and needs sm_90a.

// Lets the products see what this thread wrote to shared memory.
WARPMINER_DEVICE void publish_to_products() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

WARPMINER_DEVICE void begin_products() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }

// The steps to the second pair's block and to the other 8 columns, in units of 16 bytes as a descriptor's start is.
// Not const: if the compiler knew them, it would set both halves of each descriptor apart, for an instruction more.
static __constant__ u64 descriptor_steps = 8 << 16 | u64{16} << 32;

// Starts a product of each warp's 16 rows and all the weights at `weights + offset`. It is added or replaces the sums.
template <bool replace>
WARPMINER_DEVICE void start_product(Columns& sums, const Fragment& rows, Shared weights, u32 offset) {
  const u64 descriptor = descriptor_steps + weights / 16 % 0x4000 + offset / 16;
#define WARPMINER_PRODUCT(kind, added)                                                                           \
  asm volatile(                                                                                                  \
      "wgmma.mma_async.sync.aligned.m64n16k32.s32.u8.u8 "                                                        \
      "{%0, %1, %2, %3, %4, %5, %6, %7}, {%8, %9, %10, %11}, %12, " added ";"                                    \
      : kind(sums[0]), kind(sums[1]), kind(sums[2]), kind(sums[3]), kind(sums[4]), kind(sums[5]), kind(sums[6]), \
        kind(sums[7])                                                                                            \
      : "r"(rows[0]), "r"(rows[1]), "r"(rows[2]), "r"(rows[3]), "l"(descriptor))
  if constexpr (replace) {
    WARPMINER_PRODUCT("=r", "0");
  } else {
    WARPMINER_PRODUCT("+r", "1");
  }
#undef WARPMINER_PRODUCT
}

WARPMINER_DEVICE void await_products(std::array<Columns, 2>& sums) {
  asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::: "memory");
  // No use of the sums may move above the wait.
  WARPMINER_UNROLL
  for (size_t i = 0; i < sums[0].size(); i++) asm volatile("" : "+r"(sums[0][i]), "+r"(sums[1][i])::"memory");
}

}  // namespace warpminer::quantus
