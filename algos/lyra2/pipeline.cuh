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
  static constexpr bool small_matrix = Chain::matrix_size == 4;
  static constexpr u32 most_warps = small_matrix ? 16 : 8;  // the 8 x 8 matrices gain nothing from more
  static constexpr u32 most_slots = 4;                      // one for each scheduler

 public:
  explicit Lyra2Pipeline(const Card& card) {
    if constexpr (small_matrix) {
      for (const u32 warps : {16, 12, 8}) add_variant<all_columns>(card, std::to_string(warps) + " warps", warps);
    } else {
      if (card.shared_bytes < 3 * slot_bytes) {
        add_variant<all_columns / 2>(card, "half in device memory", most_warps);
      }
      add_variant<all_columns>(card, "all in shared memory", most_warps);
    }
    if (std::ranges::any_of(variants_, &Variant::leaves_groestl)) {
      groestl_blocks_ = resident_blocks(card, finish_with_groestl<>, groestl_threads, DeviceGroestl::shared_bytes);
    }
  }

  [[nodiscard]] BatchShape shape() const override {
    BatchShape shape{.granularity = u64{variants_[0].blocks} * variants_[0].threads};
    if (groestl_blocks_ != 0) {
      shape.default_most = u64{1} << 24;
      shape.scratch_bytes_per_nonce = sizeof(Words<u32>);
    }
    return shape;
  }

  [[nodiscard]] std::vector<std::string> variants() const override {
    std::vector<std::string> names;
    for (const Variant& variant : variants_) names.push_back(variant.name);
    return names;
  }

  void launch(const CudaBatch& batch) override {
    const Variant& variant = variants_[batch.variant];
    const u32 target = std::get<Target>(batch.work.goal).top_word();
    auto* unfinished = variant.leaves_groestl ? static_cast<uint4*>(batch.scratch) : nullptr;
    const u32 blocks = std::min(variant.blocks, blocks_for(batch.count, variant.threads));
    variant.kernel<<<blocks, variant.threads, variant.shared_bytes, batch.stream>>>(
        Chain(batch.work.message), u32(batch.first), batch.count, target, batch.hits, variant.slots, unfinished,
        far_columns_[launches_++ % far_columns_.size()].get());
    if (variant.leaves_groestl) {
      finish_with_groestl<><<<groestl_blocks_, groestl_threads, DeviceGroestl::shared_bytes, batch.stream>>>(
          unfinished, batch.count, target, batch.hits);
    }
  }

 private:
  struct Variant {
    std::string name;
    decltype(&search_lyra2<Chain, most_warps, all_columns>) kernel = nullptr;
    u32 slots = 0;
    u32 threads = 0;
    u32 shared_bytes = 0;
    u32 blocks = 0;
    bool leaves_groestl = false;  // to a kernel of its own
  };

  template <int near_columns>
  void add_variant(const Card& card, std::string name, u32 warps) {
    using Stages = DeviceStages<Chain::matrix_size, near_columns>;
    Variant variant{.name = std::move(name), .kernel = search_lyra2<Chain, most_warps, near_columns>};
    variant.slots = std::clamp(card.shared_bytes / Stages::near_bytes, 1U, most_slots);
    variant.threads = 32 * (warps / variant.slots * variant.slots);  // whole crews only
    variant.shared_bytes = variant.slots * Stages::near_bytes;
    if (Chain::ends_with_groestl) {
      variant.leaves_groestl = variant.shared_bytes + DeviceGroestl::shared_bytes > card.shared_bytes;
      if (!variant.leaves_groestl) variant.shared_bytes += DeviceGroestl::shared_bytes;
    }
    variant.blocks = resident_blocks(card, variant.kernel, 32 * most_warps, variant.shared_bytes);
    if constexpr (Stages::far_words != 0) {
      for (auto& columns : far_columns_)
        columns = device_array<u64>(variant.blocks * variant.slots * Stages::far_words);
      // A small card has just this much L1 cache left. A large one that imitates it must have no more.
      check(cudaFuncSetAttribute(variant.kernel, cudaFuncAttributePreferredSharedMemoryCarveout,
                                 cudaSharedmemCarveoutMaxShared),
            "loading a kernel");
    }
    variants_.push_back(std::move(variant));
  }

  std::vector<Variant> variants_;
  u32 groestl_blocks_ = 0;
  std::array<DeviceArray<u64>, Searcher::most_in_flight> far_columns_;
  size_t launches_ = 0;
};

}  // namespace warpminer
