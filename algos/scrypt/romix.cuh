// ROMix on the GPU, for any mixer: a thread for each nonce, with its scratchpad in device memory.
//
// A warp's 32 rows of one step lie side by side. They pass through shared memory, so that several lanes move each row
// together, in whole cache lines. Where the ALU has time to spare, some rows are left out, and mixed again from the row
// before when they are needed.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <algorithm>

#include "algos/primitives/word.hpp"
#include "cuda/runtime.hpp"

namespace warpminer::romix {

constexpr u32 warp_size = 32;
constexpr u32 whole_warp = ~0U;

// The same value, but held in a register. The assembler would rather spend the ALU on computing each address anew.
template <class T>
WARPMINER_DEVICE T held(T value) {
  return __shfl_xor_sync(whole_warp, value, 0);
}

// A warp's rows in device memory, and its desk in shared memory, with a row for each lane. A row moves in n pieces
// of 16 bytes: in turn t, lane l has piece l % n of the row of lane l - l % n + t.
template <u32 row_words>
class Scratchpad {
 public:
  using Row = std::array<u32, row_words>;
  static constexpr u32 pieces = sizeof(Row) / sizeof(uint4);
  static constexpr u32 nothing = ~0U;
  using Desk = std::array<std::array<uint4, pieces + 1>, warp_size>;  // the spare piece keeps lanes in different banks

  WARPMINER_DEVICE Scratchpad(uint4* memory, Desk& desk, u32 lane)
      : memory_(held(__cvta_generic_to_global(memory + lane))),
        own_row_(held(u32(__cvta_generic_to_shared(&desk[lane])))),
        first_piece_(held(u32(__cvta_generic_to_shared(&desk[lane - lane % pieces][lane % pieces])))) {}

  WARPMINER_DEVICE void put_on_desk(const Row& row) {
    WARPMINER_UNROLL
    for (u32 i = 0; i < pieces; i++) own_row()[i] = {row[4 * i], row[4 * i + 1], row[4 * i + 2], row[4 * i + 3]};
  }

  // Each word of the row becomes its bits in `kept`, XORed with the desk's. If `leaves_row`, the desk gets the old row.
  WARPMINER_DEVICE void take_from_desk(Row& row, u32 kept, bool leaves_row) {
    WARPMINER_UNROLL
    for (u32 i = 0; i < pieces; i++) {
      const uint4 piece = own_row()[i];
      if (leaves_row) own_row()[i] = {row[4 * i], row[4 * i + 1], row[4 * i + 2], row[4 * i + 3]};
      const std::array words{piece.x, piece.y, piece.z, piece.w};
      WARPMINER_UNROLL
      for (u32 j = 0; j < 4; j++) row[4 * i + j] = (row[4 * i + j] & kept) ^ words[j];
    }
  }

  // The whole warp stores its desk, with one `slot`.
  WARPMINER_DEVICE void store(u32 slot) {
    __syncwarp();
    WARPMINER_UNROLL
    for (u32 turn = 0; turn < pieces; turn++) *piece_in_memory(slot, turn) = *piece_on_desk(turn);
    __syncwarp();
  }

  // The whole warp fetches to its desk. Each lane names its own slot, or `nothing` to keep what it has there.
  WARPMINER_DEVICE void fetch(u32 slot) {
    __syncwarp();
    WARPMINER_UNROLL
    for (u32 turn = 0; turn < pieces; turn++) {
      const u32 wanted = __shfl_sync(whole_warp, slot, int(turn), pieces);
      if (wanted != nothing) __pipeline_memcpy_async(piece_on_desk(turn), piece_in_memory(wanted, turn), sizeof(uint4));
    }
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncwarp();
  }

 private:
  [[nodiscard]] WARPMINER_DEVICE uint4* own_row() const {
    return static_cast<uint4*>(__cvta_shared_to_generic(own_row_));
  }
  [[nodiscard]] WARPMINER_DEVICE uint4* piece_on_desk(u32 turn) const {
    return static_cast<uint4*>(__cvta_shared_to_generic(first_piece_)) + turn * (pieces + 1);
  }
  [[nodiscard]] WARPMINER_DEVICE uint4* piece_in_memory(u32 slot, u32 turn) const {
    return static_cast<uint4*>(__cvta_global_to_generic(memory_ + u64{slot} * (warp_size * sizeof(Row)))) +
           turn * warp_size;
  }

  u64 memory_;
  u32 own_row_;
  u32 first_piece_;
};

// Which rows are stored. The others are spread evenly, and being half at most, each follows a stored one.
template <u32 rows>
struct Thinning {
  u32 left_out;

  [[nodiscard]] WARPMINER_INLINE u32 stored_rows() const { return rows - left_out; }
  [[nodiscard]] WARPMINER_DEVICE bool is_stored(u32 index) const { return (index + 1) * left_out % rows >= left_out; }

  // Of this row, or if it is left out, of the one before.
  [[nodiscard]] WARPMINER_DEVICE u32 slot_of(u32 index) const { return index - (index + 1) * left_out / rows; }
};

// Leaving out a share s of the rows makes 2 - s transfers and 2 + s mixings of each. This balances their times.
template <class Mixer>
Thinning<Mixer::rows> thinning_for(const Card& card) {
  constexpr double alu_width = 64;
  const int device = card.device;
  const double mixing_rate =
      card.multiprocessors * alu_width * device_attribute(cudaDevAttrClockRate, device) / Mixer::instructions;
  const double transfer_rate = 2.0 * device_attribute(cudaDevAttrMemoryClockRate, device) *
                               device_attribute(cudaDevAttrGlobalMemoryBusWidth, device) / 8 / (4 * Mixer::row_words);
  const double share = 2 * (mixing_rate - transfer_rate) / (mixing_rate + transfer_rate);
  return {u32(Mixer::rows * std::clamp(share, 0.0, 0.5))};
}

template <class Mixer, u32 words, u32 rows>
WARPMINER_DEVICE void fill(Scratchpad<words>& scratchpad, Thinning<rows> thinning,
                           std::array<u32, Mixer::row_words>& row) {
  WARPMINER_ROLLED
  for (u32 index = 0; index < rows; index++) {
    if (thinning.is_stored(index)) {
      scratchpad.put_on_desk(row);
      scratchpad.store(thinning.slot_of(index));
    }
    Mixer::mix(row);
  }
}

// Lanes need a missing row at different times, and yet none waits for another. Such a lane parks its own row on the
// desk and mixes the fetched one instead. A turn later it XORs the two, just as if the parked one had been fetched.
template <class Mixer, u32 words, u32 rows>
WARPMINER_DEVICE void wander(Scratchpad<words>& scratchpad, Thinning<rows> thinning,
                             std::array<u32, Mixer::row_words>& row) {
  bool parked = false;
  WARPMINER_ROLLED
  for (u32 left = rows; __any_sync(whole_warp, left != 0);) {
    const u32 index = row[Mixer::index_word] % rows;
    scratchpad.fetch(parked || left == 0 ? scratchpad.nothing : thinning.slot_of(index));
    if (left == 0) continue;
    parked = !parked && !thinning.is_stored(index);
    if (!parked) left--;
    u32 kept = parked ? 0 : ~0U;
    asm("" : "+r"(kept));  // or the compiler turns the mask into a selection for each word
    scratchpad.take_from_desk(row, kept, parked);
    Mixer::mix(row);
  }
}

}  // namespace warpminer::romix
