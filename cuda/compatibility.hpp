// Which drivers and cards a build can run on. This header needs no CUDA toolkit.
#pragma once

#include <string>
#include <vector>

namespace warpminer {

// Versions are numbered as CUDA does, 12090 for 12.9, and architectures as nvcc does, 86 for sm_86.
struct CudaBuild {
  int version = 0;
  std::vector<int> machine_code;
  std::vector<int> ptx;  // the driver compiles it for that architecture or any later one
};

// "CUDA 13.0 with sm_75 sm_86 compute_75"
std::string to_string(const CudaBuild& build);

// For a driver that CUDA has refused: what was found and what is needed.
std::string old_driver_message(const CudaBuild& build, int driver_version);

// The same for a card. Empty if the build has kernels that the card and its driver can load.
std::string why_unusable(const CudaBuild& build, int architecture, int driver_version);

}  // namespace warpminer
