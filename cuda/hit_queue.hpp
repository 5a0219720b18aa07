// Where a kernel leaves the nonces that it found.
#pragma once

#include <array>

#include "base/bytes.hpp"

namespace warpminer {

struct HitQueue {
  static constexpr u32 capacity = 4095;

  u32 count;                          // keeps counting past the capacity, which is how an overflow shows
  std::array<u32, capacity> offsets;  // from the batch's first nonce

#ifdef __CUDACC__
  __device__ void push(u32 offset) {
    const u32 slot = atomicAdd(&count, 1);
    if (slot < capacity) offsets[slot] = offset;
  }
#endif
};

}  // namespace warpminer
