// The time by which work is paced and measured.
#pragma once

#include <ctime>

namespace warpminer {

// Seconds since some fixed moment, which is the same one for every process on the machine.
inline double monotonic_seconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return double(now.tv_sec) + double(now.tv_nsec) * 1e-9;
}

}  // namespace warpminer
