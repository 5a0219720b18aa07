// The kernel of a chain that fits in registers, and the pipeline that launches it.
//
// Layout: one thread a hash, and one grid that fills the card and strides through the batch. Each thread so hashes
// many nonces, and the compiler lifts out of that loop whatever the nonce does not touch.
// Bound: the ALU.
#pragma once

#include <algorithm>

#include "algos/cuda_pipeline.hpp"

namespace warpminer {

template <class Chain, int threads, int blocks>
__global__ void __launch_bounds__(threads, blocks)
    search_header(const __grid_constant__ Chain chain, u32 first, u32 count, u32 target, HitQueue* hits) {
#pragma unroll 1
  for (u32 offset = blockIdx.x * threads + threadIdx.x; offset < count; offset += gridDim.x * threads) {
    if (chain.top_word(first + offset) <= target) hits->push(offset);
  }
}

// Launches a kernel with search_header's parameters and stride.
template <class Chain, u32 threads = 256, auto kernel = search_header<Chain, threads, 2>>
class HeaderPipeline final : public CudaPipeline {
 public:
  explicit HeaderPipeline(const Card& card) : blocks_(resident_blocks(card, kernel, threads)) {}

  [[nodiscard]] BatchShape shape() const override { return {.granularity = u64{blocks_} * threads}; }

  void launch(const CudaBatch& batch) override {
    const u32 blocks = std::min(blocks_, blocks_for(batch.count, threads));
    const u32 target = std::get<Target>(batch.work.goal).top_word();
    kernel<<<blocks, threads, 0, batch.stream>>>(Chain(batch.work.message), u32(batch.first), batch.count, target,
                                                 batch.hits);
  }

 private:
  u32 blocks_;
};

}  // namespace warpminer
