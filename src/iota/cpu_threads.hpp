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

// By dcurl's rules for DCURL_NUM_CPU, whose value is `setting` or null, but no more than can run at once.
u32 dcurl_threads(const char* setting, Cores cores);

}  // namespace warpminer::iota
