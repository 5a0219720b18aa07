// Launches a Lyra2 chain, and Groestl after it where that needs a kernel of its own.
#pragma once

#include <algorithm>

#include "algos/lyra2/kernel.cuh"
#include "algos/primitives/groestl.cuh"
#include "algos/search/cuda_pipeline.hpp"

namespace warpminer {

constexpr u32 groestl_threads = 1024;

// For cards whose shared memory does not hold Groestl's tables beside the matrices.
template <class Groestl = DeviceGroestl>
__global__ void __launch_bounds__(groestl_threads)
    finish_with_groestl(const uint4* unfinished, u32 count, u32 target, HitQueue* hits) {
  extern __shared__ u64 groestl_tables[];
  const Groestl groestl(groestl_tables);
  for (u32 offset = blockIdx.x * groestl_threads + threadIdx.x; offset < count; offset += gridDim.x * groestl_threads) {
    const uint4 low = unfinished[2 * size_t{offset}];
    const uint4 high = unfinished[2 * size_t{offset} + 1];
    if (groestl.top_word({low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w}) <= target) hits->push(offset);
  }
}

template <class Chain>
class Lyra2Pipeline final : public CudaPipeline {
  // Each count of warps to a block is a variant. The 8 x 8 matrices gain nothing from more than eight.
  static constexpr bool small_matrix = Chain::matrix_size == 4;
  static constexpr u32 most_warps = small_matrix ? 16 : 8;
  const std::vector<u32> warp_counts_ = small_matrix ? std::vector<u32>{16, 12, 8} : std::vector<u32>{8};

 public:
  explicit Lyra2Pipeline(const Card& card)
      : slots_(std::clamp(card.shared_bytes / slot_bytes, 1U, 4U)), shared_bytes_(slots_ * slot_bytes) {
    if (Chain::ends_with_groestl && shared_bytes_ + DeviceGroestl::shared_bytes <= card.shared_bytes) {
      shared_bytes_ += DeviceGroestl::shared_bytes;
    } else if (Chain::ends_with_groestl) {
      groestl_blocks_ = resident_blocks(card, finish_with_groestl<>, groestl_threads, DeviceGroestl::shared_bytes);
    }
    blocks_ = resident_blocks(card, search_lyra2<Chain, most_warps>, 32 * most_warps, shared_bytes_);
  }

  [[nodiscard]] BatchShape shape() const override {
    BatchShape shape{.granularity = u64{blocks_} * threads_of(0)};
    if (groestl_blocks_ != 0) {
      shape.default_most = u64{1} << 24;
      shape.scratch_bytes_per_nonce = sizeof(Words<u32>);
    }
    return shape;
  }

  [[nodiscard]] std::vector<std::string> variants() const override {
    std::vector<std::string> names;
    for (const u32 warps : warp_counts_) names.push_back(std::to_string(warps) + " warps");
    return names;
  }

  void launch(const CudaBatch& batch) override {
    const u32 threads = threads_of(batch.variant);
    const u32 target = std::get<Target>(batch.work.goal).top_word();
    auto* unfinished = groestl_blocks_ != 0 ? static_cast<uint4*>(batch.scratch) : nullptr;
    search_lyra2<Chain, most_warps>
        <<<std::min(blocks_, blocks_for(batch.count, threads)), threads, shared_bytes_, batch.stream>>>(
            Chain(batch.work.message), u32(batch.first), batch.count, target, batch.hits, slots_, unfinished);
    if (groestl_blocks_ != 0) {
      finish_with_groestl<><<<groestl_blocks_, groestl_threads, DeviceGroestl::shared_bytes, batch.stream>>>(
          unfinished, batch.count, target, batch.hits);
    }
  }

 private:
  // Whole crews only.
  [[nodiscard]] u32 threads_of(size_t variant) const { return 32 * (warp_counts_[variant] / slots_ * slots_); }

  u32 slots_;
  u32 shared_bytes_;
  u32 blocks_ = 0;
  u32 groestl_blocks_ = 0;  // none, unless Groestl has a kernel of its own
};

}  // namespace warpminer
