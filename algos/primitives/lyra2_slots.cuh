// Lyra2 on a GPU, one thread to a hash, with its matrices in slots of shared memory that the warps pass round.
// A slot holds a warp's 32 small matrices or 8 large ones.
#pragma once

#include "algos/primitives/lyra2_quad.cuh"

namespace warpminer {

constexpr u32 slot_bytes = 48 << 10;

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

  template <class T>
  [[nodiscard]] WARPMINER_DEVICE T* memory() const {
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

// Every thread of the block must call this equally often.
template <lyra2::Variant variant>
WARPMINER_DEVICE std::array<u32, 8> lyra2_in_slot(const SlotRing& ring, const std::array<u32, 8>& input) {
  return on_wide_words(input, [&](const std::array<u64, 4>& wide) {
    lyra2::Sponge<u64> sponge = lyra2::absorb_input<variant>(wide);
    ring.acquire();
    if constexpr (variant.size == 4) {
      lyra2::PlainMatrix<SharedCells> matrix{{ring.memory<ulonglong2>() + threadIdx.x % 32}};
      lyra2::fill_and_wander<variant>(sponge, matrix);
    } else {
      lyra2::fill_and_wander_in_quads<variant>(sponge, ring.memory<u64>());
    }
    ring.release();
    return lyra2::squeeze<variant>(sponge);
  });
}

}  // namespace warpminer
