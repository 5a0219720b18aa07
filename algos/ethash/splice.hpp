// Makes one period's kernel, by writing its program into the PTX of progpow_skeleton.cu. That takes a millisecond, and
// needs no compiler but the driver's.
#pragma once

#include <string>

#include "algos/ethash/search.hpp"

namespace warpminer::progpow {

// Of the one block on each multiprocessor.
struct KernelShape {
  u32 hashes;  // that a thread works on at once
  u32 threads;
  u32 table_copies;

  [[nodiscard]] u32 shared_bytes() const { return table_copies * table_bytes + threads * thread_bytes; }
  bool operator==(const KernelShape&) const = default;
};

// Those worth timing on a card whose blocks get this much shared memory. The first takes no more than a GeForce has.
std::vector<KernelShape> kernel_shapes(const Rules& rules, u32 shared_bytes);

extern const std::string_view skeleton_ptx;

constexpr const char* kernel_name = "search";

// Any driver from CUDA 12.0 on takes the result, whichever nvcc made the skeleton.
std::string splice(std::string_view skeleton, const Rules& rules, u64 period, const KernelShape& shape);

}  // namespace warpminer::progpow
