// Code that leaves room for another warp. On the host it is the same code.
//
// A scheduler stays with a warp for as long as that has instructions ready, and the assembler interleaves independent
// steps so that it always has. That starves a warp beside it which is bound by latency. At a gentle pace the steps stay
// apart, so the warp stalls often, and the other one gets its turn.
#pragma once

#include "algos/primitives/word.hpp"

namespace warpminer {

enum class Pace : u8 { full, gentle };

WARPMINER_INLINE void end_step([[maybe_unused]] Pace pace) {
#ifdef __CUDA_ARCH__
  // An event for a profiler to count. The assembler is seen to move nothing across it; only speed depends on that.
  if (pace == Pace::gentle) asm volatile("pmevent 0;");
#endif
}

}  // namespace warpminer
