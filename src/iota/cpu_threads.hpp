// How many threads search on the CPU.
#pragma once

#include "base/bytes.hpp"

namespace warpminer::iota {

// Those on which this process may run.
struct Cores {
  u32 logical = 1;
  u32 physical = 1;
};
Cores count_cores();

// A GPU does the work of hundreds of cores, so neither its thread nor the one that brings it work may wait for one.
u32 threads_beside(u32 gpus, Cores cores);

// By dcurl's rules for DCURL_NUM_CPU, whose value is `setting` or null, but no more than can run at once.
u32 dcurl_threads(const char* setting, u32 gpus, Cores cores);

}  // namespace warpminer::iota
