#include "cuda/devices.hpp"

namespace warpminer {

std::optional<CudaBuild> cuda_build() { return std::nullopt; }

std::vector<GpuInfo> list_gpus() { return {}; }

}  // namespace warpminer
