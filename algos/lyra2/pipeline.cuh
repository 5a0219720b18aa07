// Launches a Lyra2 chain, and Groestl after it where the chain ends so.
#pragma once

#include <algorithm>

#include "algos/cuda_pipeline.hpp"
#include "algos/lyra2/kernel.cuh"
#include "algos/primitives/groestl.cuh"

namespace warpminer {

constexpr u32 groestl_threads = 1024;

// A kernel of its own, since its tables and the matrices would not fit in shared memory together.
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
      : slots_(std::clamp(card.shared_bytes / slot_bytes, 1U, 4U)),
        blocks_(resident_blocks(card, search_lyra2<Chain, most_warps>, 32 * most_warps, slots_ * slot_bytes)) {
    if constexpr (Chain::ends_with_groestl) {
      groestl_blocks_ = resident_blocks(card, finish_with_groestl<>, groestl_threads, DeviceGroestl::shared_bytes);
    }
  }

  [[nodiscard]] BatchShape shape() const override {
    BatchShape shape{.granularity = u64{blocks_} * threads_of(0)};
    if constexpr (Chain::ends_with_groestl) {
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
    auto* unfinished = static_cast<uint4*>(batch.scratch);
    search_lyra2<Chain, most_warps>
        <<<std::min(blocks_, blocks_for(batch.count, threads)), threads, slots_ * slot_bytes, batch.stream>>>(
            Chain(batch.work.message), u32(batch.first), batch.count, target, batch.hits, slots_, unfinished);
    if constexpr (Chain::ends_with_groestl) {
      finish_with_groestl<><<<groestl_blocks_, groestl_threads, DeviceGroestl::shared_bytes, batch.stream>>>(
          unfinished, batch.count, target, batch.hits);
    }
  }

 private:
  // Whole crews only.
  [[nodiscard]] u32 threads_of(size_t variant) const { return 32 * (warp_counts_[variant] / slots_ * slots_); }

  u32 slots_;
  u32 blocks_;
  u32 groestl_blocks_ = 0;
};

}  // namespace warpminer
