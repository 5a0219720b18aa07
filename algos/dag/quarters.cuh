// An item as four 16-byte quarters, which is how kernels read and pass it.
#pragma once

#include "algos/dag/mix.hpp"

namespace warpminer::dag {

constexpr u32 whole_warp = ~0U;

struct alignas(16) Quarter {
  std::array<u32, 4> words;
};

WARPMINER_DEVICE Quarter fold(Quarter a, const Quarter& b) {
  WARPMINER_UNROLL
  for (int i = 0; i < 4; i++) a.words[i] = fold(a.words[i], b.words[i]);
  return a;
}

WARPMINER_DEVICE u32 fold(const Quarter& a) { return fold(a.words[0], a.words[1], a.words[2], a.words[3]); }

// In shared memory: what a thread gives the lanes that read the pages of its hash, and what it gets back.
struct Stash {
  Quarter start[4];
  Quarter mix[2];
};

WARPMINER_DEVICE const Quarter* quarters_of(const Item* items) { return reinterpret_cast<const Quarter*>(items); }

// Nothing is read twice, so it need not stay in the L1.
#if __CUDA_ARCH__ >= 700
#define WARPMINER_READ_ONCE "ld.global.nc.L1::no_allocate"
#else
#define WARPMINER_READ_ONCE "ld.global.cg"
#endif

// Of memory that no thread writes meanwhile. An index of 32 bits reaches 64 GB.
WARPMINER_DEVICE Quarter read_quarter(const Item* items, u32 index) {
  Quarter quarter;
  asm volatile(WARPMINER_READ_ONCE ".v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(quarter.words[0]), "=r"(quarter.words[1]), "=r"(quarter.words[2]), "=r"(quarter.words[3])
               : "l"(quarters_of(items) + index));
  return quarter;
}

template <size_t words>
WARPMINER_DEVICE std::array<u32, words> load_words(const Quarter* from) {
  std::array<u32, words> result;
  WARPMINER_UNROLL
  for (size_t i = 0; i < words; i += 4) {
    const Quarter quarter = from[i / 4];
    WARPMINER_UNROLL
    for (size_t k = 0; k < 4; k++) result[i + k] = quarter.words[k];
  }
  return result;
}

template <size_t words>
WARPMINER_DEVICE void store_words(Quarter* to, const std::array<u32, words>& from) {
  WARPMINER_UNROLL
  for (size_t i = 0; i < words; i += 4) to[i / 4] = {{from[i], from[i + 1], from[i + 2], from[i + 3]}};
}

// Every lane of the warp takes part.
WARPMINER_DEVICE void add_to(u64* total, u64 term) {
  for (int distance = 16; distance > 0; distance /= 2) term += __shfl_xor_sync(whole_warp, term, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(reinterpret_cast<unsigned long long*>(total), term);
}

}  // namespace warpminer::dag
