// Lyra2 on a GPU, for a warp of hashes, with their matrices in slots of shared memory that the warps pass round.
#pragma once

#include "algos/primitives/lyra2_split.cuh"

namespace warpminer {

// What a slot holds: 32 small matrices, a thread to each, or 8 of either size, four threads to each. The columns that
// are not near lie in device memory.
template <u32 matrices, int matrix_size, int near_columns = matrix_size>
struct SlotOf {
  static constexpr int size = matrix_size;
  static constexpr int near = near_columns;
  static constexpr bool in_quads = matrices == 8;
  static constexpr u32 column_bytes = matrices * size * sizeof(lyra2::Cell<u64, 12>);
  static constexpr u32 bytes = near_columns * column_bytes;
  static constexpr u32 far_pieces = (size - near_columns) * column_bytes / sizeof(ulonglong2);
};

// Of 48 kB at either size, and the fastest where there is room for four.
template <int size>
using FullSlot = SlotOf<size == 4 ? 32 : 8, size>;

// A warp's turns with its slot. The warps form crews, one warp to each slot, and a crew takes all the slots at once:
// that keeps its warps in the same code, where a dozen warps on their own would overflow the instruction cache.
// At barrier c, crew c takes over from the crew before it. Both wait there, so a block needs at least two crews.
class SlotRing {
 public:
  WARPMINER_DEVICE explicit SlotRing(u32 slots) : threads_(2 * 32 * slots) {
    // The shuffle tells the compiler that the crew is the same for the whole warp.
    const u32 warp = __shfl_sync(~0U, threadIdx.x / 32, 0);
    slot_ = threadIdx.x / 32 % slots;
    crew_ = warp / slots;
    next_ = warp + slots < blockDim.x / 32 ? crew_ + 1 : 0;
    if (next_ == 0) release();
  }

  // Takes the last turn that was passed on, so that no barrier is left half full.
  WARPMINER_DEVICE void close() const {
    if (crew_ == 0) acquire();
  }

  WARPMINER_DEVICE void acquire() const { meet(crew_); }
  WARPMINER_DEVICE void release() const { meet(next_); }

  [[nodiscard]] WARPMINER_DEVICE u32 slot() const { return slot_; }

  template <class T>
  [[nodiscard]] WARPMINER_DEVICE T* memory(u32 slot_bytes) const {
    extern __shared__ ulonglong2 slots[];
    return reinterpret_cast<T*>(slots + slot_ * (slot_bytes / sizeof(ulonglong2)));
  }

 private:
  // One bar.arrive by the crew that leaves would do. But racecheck does not follow that, and after a single barrier for
  // part of a block it still flags the first stores. This form costs 0.3%, and lets it check the rest.
  WARPMINER_DEVICE void meet(u32 barrier) const {
    asm volatile("bar.sync %0, %1; bar.sync %0, %1;" ::"r"(barrier), "r"(threads_) : "memory");
  }

  u32 threads_;
  u32 slot_ = 0;
  u32 crew_ = 0;
  u32 next_ = 0;
};

// One thread's 4 x 4 matrix. The warp's threads take turns every 16 bytes, so no choice of rows makes a bank conflict.
struct SharedCells {
  using Value = lyra2::Cell<u64, 12>;

  ulonglong2* pairs;

  [[nodiscard]] WARPMINER_DEVICE Value load(u32 row, int column) const {
    Value cell{};
    WARPMINER_UNROLL
    for (int i = 0; i < 6; i++) {
      const ulonglong2 pair = pairs[((row * 4 + column) * 6 + i) * 32];
      cell[2 * i] = pair.x;
      cell[2 * i + 1] = pair.y;
    }
    return cell;
  }

  WARPMINER_DEVICE void store(u32 row, int column, const Value& cell) const {
    WARPMINER_UNROLL
    for (int i = 0; i < 6; i++) pairs[((row * 4 + column) * 6 + i) * 32] = {cell[2 * i], cell[2 * i + 1]};
  }
};

// Every thread of the block must call this equally often. `far` has room for the far columns of all its slots.
// `pace` is for the rounds before and after the matrix, which run beside other warps' matrices.
template <lyra2::Variant variant, class Slot, Pace pace = Pace::full>
WARPMINER_DEVICE std::array<u32, 8> lyra2_in_slot(const SlotRing& ring, const std::array<u32, 8>& input,
                                                  ulonglong2* far = nullptr) {
  return on_wide_words(input, [&](const std::array<u64, 4>& wide) {
    lyra2::Sponge<u64> sponge = lyra2::absorb_input<variant, pace>(wide);
    ring.acquire();
    if constexpr (Slot::far_pieces != 0) {
      lyra2::fill_and_wander_in_quads<variant, lyra2::SplitQuadMatrix<variant.size, Slot::near>>(
          sponge, ring.memory<u64>(Slot::bytes), far + ring.slot() * Slot::far_pieces);
    } else if constexpr (Slot::in_quads) {
      lyra2::fill_and_wander_in_quads<variant, lyra2::QuadMatrix<variant.size>>(sponge, ring.memory<u64>(Slot::bytes));
    } else {
      lyra2::PlainMatrix<SharedCells> matrix{{ring.memory<ulonglong2>(Slot::bytes) + threadIdx.x % 32}};
      lyra2::fill_and_wander<variant>(sponge, matrix);
    }
    ring.release();
    return lyra2::squeeze<variant, pace>(sponge);
  });
}

}  // namespace warpminer
