// Streebog's eight tables in shared memory.
//
// A copy of each for every lane would take 256 kB. So four tables share a sheet, and neighbouring lanes go through them
// in different orders: at step k, lane l reads table k ^ (l % 4).
#pragma once

#include "algos/primitives/shared_tables.cuh"
#include "algos/primitives/streebog.hpp"

namespace warpminer {

class DeviceStreebogTables {
 public:
  static constexpr u32 shared_bytes = 2 * sheet::bytes;

  // The whole block constructs it together.
  WARPMINER_DEVICE explicit DeviceStreebogTables(u64* memory) : columns_(sheet::staggered_columns(memory)) {
    for (u32 half = 0; half < 2; half++) {
      sheet::fill(memory + half * sheet::words,
                  [&](u32 value, u32 slot) { return streebog::table_entry(4 * half + slot % 4, value); });
    }
    __syncthreads();
  }

  // Word k ^ (l % 4) in place k. Registers cannot be indexed, so this takes two layers of selections.
  static WARPMINER_DEVICE ByteMatrix arrange(ByteMatrix x) {
    WARPMINER_UNROLL
    for (u32 bit = 1; bit <= 2; bit++) {
      const ByteMatrix before = x;
      WARPMINER_UNROLL
      for (u32 k = 0; k < 8; k++) x[k] = (threadIdx.x & bit) != 0 ? before[k ^ bit] : before[k];
    }
    return x;
  }

  [[nodiscard]] WARPMINER_DEVICE u64 entry(int step, u64 word, int byte) const {
    return sheet::read_byte(columns_[step % 4], word, byte, step / 4);
  }

 private:
  std::array<u32, 4> columns_;
};

}  // namespace warpminer
