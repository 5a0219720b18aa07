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
  static constexpr int size = Chain::matrix_size;
  static constexpr u32 most_warps = size == 4 ? 16 : 8;  // the 8 x 8 matrices gain nothing from more
  static constexpr u32 schedulers = 4;

 public:
  explicit Lyra2Pipeline(const Card& card) {
    using Full = FullSlot<size>;
    const u32 full_slots = card.shared_bytes / Full::bytes;
    if constexpr (size == 4) {
      if (full_slots < schedulers) add<SlotOf<8, size>>(card, "four threads a matrix", {16, 8});
      add<Full>(card, "one thread a matrix", {16, 12, 8});
    } else {
      if (full_slots < 2) add<SlotOf<8, size, 2>>(card, "a quarter in shared memory", {8});
      if (full_slots < 3) add<SlotOf<8, size, 4>>(card, "half in shared memory", {8});
      add<Full>(card, "all in shared memory", {8});
    }
    // The default is the first whose far columns all stay in the L2 cache. nvcc 12.0 fails on ranges::rotate.
    const auto cache_bytes = size_t(device_attribute(cudaDevAttrL2CacheSize, card.device));
    const auto fits = [&](const Variant& variant) { return variant.far_pieces * sizeof(ulonglong2) <= cache_bytes; };
    std::rotate(variants_.begin(), std::ranges::find_if(variants_, fits), variants_.end());
    // Only its layout is tried in both styles, or the trials would take too long.
    std::erase_if(variants_, [slot_bytes = variants_[0].slot_bytes](const Variant& variant) {
      return variant.style == Style::plain && variant.slot_bytes != slot_bytes;
    });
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
        variant.far_columns[launches_++ % Searcher::most_in_flight].get());
    if (variant.leaves_groestl) {
      finish_with_groestl<><<<groestl_blocks_, groestl_threads, DeviceGroestl::shared_bytes, batch.stream>>>(
          unfinished, batch.count, target, batch.hits);
    }
  }

 private:
  struct Variant {
    std::string name;
    void (*kernel)(Chain, u32, u32, u32, HitQueue*, u32, uint4*, ulonglong2*) = nullptr;
    Style style = Style::tuned;
    u32 slot_bytes = 0;
    u32 slots = 0;
    u32 threads = 0;
    u32 shared_bytes = 0;
    u32 blocks = 0;
    size_t far_pieces = 0;
    bool leaves_groestl = false;  // to a kernel of its own
    std::array<DeviceArray<ulonglong2>, Searcher::most_in_flight> far_columns;
  };

  template <class Slot>
  void add(const Card& card, const std::string& layout, std::initializer_list<u32> warp_counts) {
    add<Slot, Style::tuned>(card, layout, warp_counts);
    if constexpr (std::is_same_v<Chain, Lyra2v2>) {
      add<Slot, Style::plain>(card, layout + ", plain Keccak", {most_warps});
    } else {
      add<Slot, Style::plain>(card, layout + ", at full pace", warp_counts);
    }
  }

  template <class Slot, Style style>
  void add(const Card& card, const std::string& layout, std::initializer_list<u32> warp_counts) {
    for (const u32 warps : warp_counts) {
      Variant variant{.kernel = search_lyra2<Chain, Slot, most_warps, style>,
                      .style = style,
                      .slot_bytes = Slot::bytes,
                      .slots = std::clamp(card.shared_bytes / Slot::bytes, 1U, schedulers)};
      variant.threads = 32 * (warps / variant.slots * variant.slots);  // whole crews only
      variant.name = layout + ", " + std::to_string(variant.threads / 32) + " warps";
      variant.shared_bytes = variant.slots * Slot::bytes;
      if (Chain::ends_with_groestl) {
        variant.leaves_groestl = variant.shared_bytes + DeviceGroestl::shared_bytes > card.shared_bytes;
        if (!variant.leaves_groestl) variant.shared_bytes += DeviceGroestl::shared_bytes;
      }
      variant.blocks = resident_blocks(card, variant.kernel, variant.threads, variant.shared_bytes);
      variant.far_pieces = size_t{Slot::far_pieces} * variant.slots * variant.blocks;
      if (variant.far_pieces != 0) make_far_room(variant);
      variants_.push_back(std::move(variant));
    }
  }

  static void make_far_room(Variant& variant) {
    for (DeviceArray<ulonglong2>& columns : variant.far_columns) {
      columns = device_array<ulonglong2>(variant.far_pieces);
    }
    // A small card has just this much L1 cache left. A large one that imitates it must have no more.
    check(cudaFuncSetAttribute(variant.kernel, cudaFuncAttributePreferredSharedMemoryCarveout,
                               cudaSharedmemCarveoutMaxShared),
          "loading a kernel");
  }

  std::vector<Variant> variants_;
  u32 groestl_blocks_ = 0;  // none, unless Groestl has a kernel of its own
  size_t launches_ = 0;
};

}  // namespace warpminer
