#include "src/iota/cpu_threads.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <set>

namespace warpminer::iota {

Cores count_cores() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return {};
  std::set<int> physical;  // each by its first logical core
  for (int core = 0; core < CPU_SETSIZE; core++) {
    if (!CPU_ISSET(core, &allowed)) continue;
    std::ifstream siblings(fmt::format("/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", core));
    int first = 0;
    physical.insert(siblings >> first ? first : core);
  }
  return {.logical = u32(CPU_COUNT(&allowed)), .physical = u32(physical.size())};
}

u32 threads_beside(u32 gpus, Cores cores) {
  return gpus == 0 ? cores.logical : u32(std::max(int(cores.logical) - int(gpus) - 1, 1));
}

u32 dcurl_threads(const char* setting, u32 gpus, Cores cores) {
  const long wanted = setting != nullptr ? std::strtol(setting, nullptr, 10)
                                         : long{std::min(cores.physical - 1, threads_beside(gpus, cores))};
  return u32(std::clamp<long>(wanted, 1, cores.logical));
}

}  // namespace warpminer::iota
