// Quantus on the integer pipes alone, for any card.
//
// Layout: one thread a hash, with the state in about 60 registers. No shared memory.
// Bound: the scheduler's dispatch port. A 32 x 32-bit product with an addend holds it for four cycles, in which nothing
// else starts. A hash has 5,277 wide products, and 10,800 other instructions that add just over a cycle each.
#pragma once

#include "algos/quantus/batch.cuh"

namespace warpminer::quantus {

constexpr u32 integer_threads = 128;

static __global__ void __launch_bounds__(integer_threads, 4)
    search_integer(const WARPMINER_IN_PLACE Line line, const Points points) {
  search_batch<integer_threads>(line, points, IntegerMiddle<compiled_adder>{line});
}

}  // namespace warpminer::quantus
