// What a kernel that reads a dataset is told of a batch.
#pragma once

#include "algos/dag/mix.hpp"
#include "cuda/hit_queue.hpp"

namespace warpminer::dag {

#ifdef __CUDACC__
// Warps claim their work 32 pieces at a time, so that all finish together. The result is the same in every lane, and
// the compiler can see that: a loop whose end may depend on the lane costs a check at each shuffle.
WARPMINER_DEVICE u32 claim_for_warp(u32* taken) {
  return __shfl_sync(~0U, threadIdx.x % 32 == 0 ? atomicAdd(taken, 32) : 0, 0);
}
#endif

struct Search {
  const Item* dataset;
  Divisor places;  // the pages or rows that it has
  u64 first;
  u32 count;
  u32 target;
  u32* taken;  // nonces that warps have claimed; zero at the launch
  HitQueue* hits;

#ifdef __CUDACC__
  [[nodiscard]] WARPMINER_DEVICE u32 claim() const { return claim_for_warp(taken); }

  WARPMINER_DEVICE void report(u32 offset, const Words8& digest) const {
    if (top_word(digest) <= target && offset < count) hits->push(offset);
  }
#endif
};

}  // namespace warpminer::dag
