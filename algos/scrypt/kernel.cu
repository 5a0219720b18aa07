// scrypt on the GPU: a thread for each nonce, with its scratchpad in device memory.
//
// Layout: a warp's 32 rows of one step lie side by side. They pass through shared memory, so that eight lanes move
// each row together, as one whole cache line.
// Bound: device memory and the ALU together, and on an H100 the power limit. Where the ALU has time to spare, some rows
// are left out, and mixed again from the row before when they are needed.
#include <cuda_pipeline_primitives.h>

#include <algorithm>

#include "algos/scrypt/stages.hpp"
#include "algos/search/cuda_pipeline.hpp"

namespace warpminer::scrypt {
namespace {

constexpr u32 rows = Mixer::rows;
constexpr u32 warp_size = 32;
constexpr u32 whole_warp = ~0U;
constexpr u32 threads = 128;
constexpr u32 pieces = sizeof(Row<u32>) / sizeof(uint4);
constexpr u32 slot_bytes = warp_size * sizeof(Row<u32>);

// The same value, but held in a register. The assembler would rather spend the ALU on computing each address anew.
template <class T>
WARPMINER_DEVICE T held(T value) {
  return __shfl_xor_sync(whole_warp, value, 0);
}

// A warp's rows in device memory, and its desk in shared memory, with a row for each lane. A row moves in eight
// pieces: in turn t, lane l has piece l % 8 of the row of lane l - l % 8 + t.
class Scratchpad {
 public:
  static constexpr u32 nothing = ~0U;
  using Desk = std::array<std::array<uint4, pieces + 1>, warp_size>;  // the spare piece keeps lanes in different banks

  WARPMINER_DEVICE Scratchpad(uint4* memory, Desk& desk, u32 lane)
      : memory_(held(__cvta_generic_to_global(memory + lane))),
        own_row_(held(u32(__cvta_generic_to_shared(&desk[lane])))),
        first_piece_(held(u32(__cvta_generic_to_shared(&desk[lane - lane % pieces][lane % pieces])))) {}

  WARPMINER_DEVICE void put_on_desk(const Row<u32>& row) {
    WARPMINER_UNROLL
    for (u32 i = 0; i < pieces; i++) own_row()[i] = {row[4 * i], row[4 * i + 1], row[4 * i + 2], row[4 * i + 3]};
  }

  [[nodiscard]] WARPMINER_DEVICE Row<u32> on_desk() const {
    Row<u32> row{};
    WARPMINER_UNROLL
    for (u32 i = 0; i < pieces; i++) {
      const uint4 piece = own_row()[i];
      row[4 * i] = piece.x, row[4 * i + 1] = piece.y, row[4 * i + 2] = piece.z, row[4 * i + 3] = piece.w;
    }
    return row;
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
    return static_cast<uint4*>(__cvta_global_to_generic(memory_ + u64{slot} * slot_bytes)) + turn * warp_size;
  }

  u64 memory_;
  u32 own_row_;
  u32 first_piece_;
};

// Which rows are stored. The others are spread evenly, and being half at most, each follows a stored one.
struct Thinning {
  u32 left_out;

  [[nodiscard]] WARPMINER_INLINE u32 stored_rows() const { return rows - left_out; }
  [[nodiscard]] WARPMINER_DEVICE bool is_stored(u32 index) const { return (index + 1) * left_out % rows >= left_out; }

  // Of this row, or if it is left out, of the one before.
  [[nodiscard]] WARPMINER_DEVICE u32 slot_of(u32 index) const { return index - (index + 1) * left_out / rows; }
};

// Leaving out a share s of the rows makes 2 - s transfers and 2 + s mixings of each. This balances their times.
Thinning thinning_for(const Card& card) {
  constexpr double alu_width = 64;
  int device = 0;
  check(cudaGetDevice(&device), "reading a device's properties");
  const double mixing_rate =
      card.multiprocessors * alu_width * device_attribute(cudaDevAttrClockRate, device) / Mixer::instructions;
  const double transfer_rate = 2.0 * device_attribute(cudaDevAttrMemoryClockRate, device) *
                               device_attribute(cudaDevAttrGlobalMemoryBusWidth, device) / 8 / sizeof(Row<u32>);
  const double share = 2 * (mixing_rate - transfer_rate) / (mixing_rate + transfer_rate);
  return {u32(rows * std::clamp(share, 0.0, 0.5))};
}

WARPMINER_DEVICE void fill(Scratchpad& scratchpad, Thinning thinning, Row<u32>& row) {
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
WARPMINER_DEVICE void wander(Scratchpad& scratchpad, Thinning thinning, Row<u32>& row) {
  bool parked = false;
  WARPMINER_ROLLED
  for (u32 left = rows; __any_sync(whole_warp, left != 0);) {
    const u32 index = row[Mixer::index_word] % rows;
    scratchpad.fetch(parked || left == 0 ? Scratchpad::nothing : thinning.slot_of(index));
    if (left == 0) continue;
    const Row<u32> fetched = scratchpad.on_desk();
    parked = !parked && !thinning.is_stored(index);
    if (parked) {
      scratchpad.put_on_desk(row);
    } else {
      left--;
    }
    u32 kept = parked ? 0 : ~0U;
    asm("" : "+r"(kept));  // or the compiler turns the mask into 32 selections
    WARPMINER_UNROLL
    for (u32 i = 0; i < Mixer::row_words; i++) row[i] = (row[i] & kept) ^ fetched[i];
    Mixer::mix(row);
  }
}

__global__ __launch_bounds__(threads, 4) void search_scrypt(const WARPMINER_IN_PLACE Header header, u32 first,
                                                            u32 count, u32 target, HitQueue* hits, uint4* memory,
                                                            Thinning thinning) {
  __shared__ std::array<Scratchpad::Desk, threads / warp_size> desks;
  const u32 offset = blockIdx.x * threads + threadIdx.x;
  Scratchpad scratchpad(memory + u64{offset / warp_size} * thinning.stored_rows() * pieces * warp_size,
                        desks[threadIdx.x / warp_size], threadIdx.x % warp_size);
  const Pbkdf2<u32> pbkdf2(header, first + offset);
  Row<u32> row = pbkdf2.first_row();
  fill(scratchpad, thinning, row);
  wander(scratchpad, thinning, row);
  if (pbkdf2.top_word(row) <= target && offset < count) hits->push(offset);
}

class Pipeline final : public CudaPipeline {
 public:
  explicit Pipeline(const Card& card)
      : resident_(u64{resident_blocks(card, search_scrypt, threads)} * threads), thinning_(thinning_for(card)) {}

  [[nodiscard]] BatchShape shape() const override {
    return {.granularity = resident_,
            .default_most = resident_,
            .scratch_bytes_per_nonce = thinning_.stored_rows() * sizeof(Row<u32>),
            .fewest = threads};
  }

  void launch(const CudaBatch& batch) override {
    search_scrypt<<<blocks_for(batch.count, threads), threads, 0, batch.stream>>>(
        be_words<u32, 20>(batch.work.message.data()), u32(batch.first), batch.count,
        std::get<Target>(batch.work.goal).top_word(), batch.hits, static_cast<uint4*>(batch.scratch), thinning_);
  }

 private:
  u64 resident_;
  Thinning thinning_;
};

}  // namespace

std::unique_ptr<Searcher> cuda_searcher(const CudaSetup& setup) { return make_cuda_searcher<Pipeline>(setup); }

}  // namespace warpminer::scrypt
