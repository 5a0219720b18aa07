// Tiger's four S-boxes in one sheet of shared memory. At step k, lane l reads box k ^ (l % 4).
#pragma once

#include "algos/primitives/shared_tables.cuh"
#include "algos/primitives/tiger.hpp"

namespace warpminer {

class DeviceTigerTables {
 public:
  static constexpr u32 shared_bytes = sheet::bytes;

  // The whole block constructs it together, from a copy of the host's tables in device memory.
  WARPMINER_DEVICE DeviceTigerTables(u64* memory, const tiger::HostTables& tables)
      : columns_(sheet::staggered_columns(memory)), even_bytes_(0x6420 ^ 0x2222 * (threadIdx.x % 4)) {
    sheet::fill(memory, [&](u32 value, u32 slot) { return tables.boxes[slot % 4][value]; });
    __syncthreads();
  }

  [[nodiscard]] WARPMINER_DEVICE u64 of_even_bytes(u64 x) const { return of_bytes(x, even_bytes_); }
  [[nodiscard]] WARPMINER_DEVICE u64 of_odd_bytes(u64 x) const { return of_bytes(x, even_bytes_ ^ 0x7777); }

 private:
  [[nodiscard]] WARPMINER_DEVICE u64 of_bytes(u64 x, u32 positions) const {
    u32 bytes = 0;  // __byte_perm would spend an instruction on masking the positions
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(bytes) : "r"(u32(x)), "r"(u32(x >> 32)), "r"(positions));
    u64 sum = 0;
    WARPMINER_UNROLL
    for (u32 step = 0; step < 4; step++) sum ^= sheet::read(columns_[step], bytes, sheet::selector(step));
    return sum;
  }

  std::array<u32, 4> columns_;
  u32 even_bytes_;  // a hex digit for each step: the byte that this lane's box then takes
};

}  // namespace warpminer
