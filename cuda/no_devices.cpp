#include "cuda/devices.hpp"

namespace warpminer {

std::vector<GpuInfo> list_gpus() { return {}; }

}  // namespace warpminer
