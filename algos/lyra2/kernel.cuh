// The Lyra2 family's kernel: a whole chain, fused.
//
// Layout: one thread to a hash. Matrices live in shared memory, which has room for few: a slot of 48 kB holds a warp's
// 32 small ones or 8 large ones. But a hash needs its matrix for only part of its time, so several warps share a slot
// and pass it round, and while one of them waits on shared memory the others keep the ALU busy with the stages that
// need none. Each of the four schedulers wants a slot. Where fewer fit, as on a GeForce, a slot may be smaller, and
// hold 8 small matrices or the first columns of 8 large ones.
// Bound: the ALU in Lyra2REv2. In the others, which need a matrix for more of their time, the latency of the one warp
// that holds each slot, so some of the other stages may go at a gentle pace (see pace.hpp).
#pragma once

#include <optional>

#include "algos/lyra2/chains.hpp"
#include "algos/primitives/groestl.cuh"
#include "algos/primitives/keccak_sliced.cuh"
#include "algos/primitives/lyra2_slots.cuh"
#include "cuda/hit_queue.hpp"

namespace warpminer {

// What mostly wins on Hopper: a gentle pace, and bit-sliced Keccak unless large matrices fill the shuffles' path.
// A card with slower shuffles or another scheduler may prefer neither. Lyra2REv3 is faster at full pace in 8 warps.
enum class Style : u8 { tuned, plain };

template <class Slot, Style style>
struct DeviceStages {
  static constexpr Pace pace = style == Style::tuned ? Pace::gentle : Pace::full;

  SlotRing ring;
  ulonglong2* far;  // the block's

  WARPMINER_DEVICE static Words<u32> keccak(const Words<u32>& input) {
    if constexpr (Slot::size == 4 && style == Style::tuned) {
      return keccak::hash_256_in_warp(input);
    } else {
      return on_wide_words(input, [](const auto& wide) { return keccak::hash_256<1>(wide, keccak::Suffix::original); });
    }
  }

  template <lyra2::Variant variant, Pace outside_slot>
  [[nodiscard]] WARPMINER_DEVICE Words<u32> lyra2(const Words<u32>& input) const {
    return lyra2_in_slot<variant, Slot, outside_slot>(ring, input, far);
  }
};

// Where Groestl ends the chain, its tables follow the slots. If they do not fit there, `unfinished` is not null, and
// takes Groestl's input for another kernel.
template <class Chain, class Slot, u32 most_warps, Style style>
__global__ void __launch_bounds__(32 * most_warps, 1)
    search_lyra2(const WARPMINER_IN_PLACE Chain chain, u32 first, u32 count, u32 target, HitQueue* hits, u32 slots,
                 uint4* unfinished, ulonglong2* far) {
  extern __shared__ u64 shared_words[];
  std::optional<DeviceGroestl> groestl;
  if (Chain::ends_with_groestl && unfinished == nullptr) {
    groestl = std::optional(DeviceGroestl(shared_words + slots * (Slot::bytes / sizeof(u64))));
  }
  using Stages = DeviceStages<Slot, style>;
  const Stages stages{SlotRing(slots), far + blockIdx.x * slots * Slot::far_pieces};
  // Every warp of a block takes the same number of turns, past the end of the batch if need be.
  WARPMINER_ROLLED
  for (u32 start = blockIdx.x * blockDim.x; start < count; start += gridDim.x * blockDim.x) {
    const u32 offset = start + threadIdx.x;
    const Words<u32> words = chain.run(first + offset, stages);
    if (offset >= count) continue;
    if (Chain::ends_with_groestl && !groestl) {
      unfinished[2 * size_t{offset}] = {words[0], words[1], words[2], words[3]};
      unfinished[2 * size_t{offset} + 1] = {words[4], words[5], words[6], words[7]};
    } else if ((groestl ? groestl->top_word<Stages::pace>(words) : words[7]) <= target) {
      hits->push(offset);
    }
  }
  stages.ring.close();
}

}  // namespace warpminer
