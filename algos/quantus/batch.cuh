// What the three kernels share: the walk through a batch.
#pragma once

#include "algos/quantus/line.hpp"
#include "cuda/hit_queue.hpp"

namespace warpminer::quantus {

struct Points {
  u32 first;
  u32 count;
  u32 target;  // its top word
  HitQueue* hits;
};

// One grid fills the card and strides through the batch. A block stays together, as the tensor instructions need.
template <u32 threads, class Middle>
WARPMINER_DEVICE void search_batch(const Line& line, const Points& points, Middle middle) {
  WARPMINER_ROLLED
  for (u32 start = blockIdx.x * threads; start < points.count; start += gridDim.x * threads) {
    const u32 offset = start + threadIdx.x;
    const u32 word = top_word<compiled_adder>(line, points.first + offset, middle);
    if (offset < points.count && word <= points.target) points.hits->push(offset);
  }
}

}  // namespace warpminer::quantus
