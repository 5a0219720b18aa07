#include "cuda/devices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "cuda/runtime.hpp"

namespace warpminer {
namespace {

std::string uuid_text(const cudaUUID_t& uuid) {
  std::string text = to_hex(std::bit_cast<std::array<u8, 16>>(uuid));
  for (const size_t at : {20, 16, 12, 8}) text.insert(at, "-");
  return "GPU-" + text;
}

GpuInfo describe(int ordinal) {
  cudaDeviceProp card{};
  check(cudaGetDeviceProperties(&card, ordinal), "reading a device's properties");
  return {
      .ordinal = ordinal,
      .name = card.name,
      .pci_address = fmt::format("{:04x}:{:02x}:{:02x}.0", card.pciDomainID, card.pciBusID, card.pciDeviceID),
      .uuid = uuid_text(card.uuid),
      .compute_major = card.major,
      .compute_minor = card.minor,
      .multiprocessors = card.multiProcessorCount,
      .core_clock_mhz = device_attribute(cudaDevAttrClockRate, ordinal) / 1000,
      .memory_clock_mhz = device_attribute(cudaDevAttrMemoryClockRate, ordinal) / 1000,
      .memory_bytes = card.totalGlobalMem,
  };
}

}  // namespace

std::vector<GpuInfo> list_gpus() {
  int driver = 0;
  check(cudaDriverGetVersion(&driver), "asking for the driver's version");
  if (driver == 0) return {};

  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorNoDevice) return {};
  if (status == cudaErrorInsufficientDriver) {
    throw CudaError(fmt::format("the NVIDIA driver supports CUDA {}.{} and this build needs {}.0: update the driver",
                                driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000));
  }
  check(status, "counting devices");

  std::vector<GpuInfo> gpus(count);
  for (int ordinal = 0; ordinal < count; ordinal++) gpus[ordinal] = describe(ordinal);
  std::ranges::sort(gpus, {}, &GpuInfo::pci_address);
  return gpus;
}

}  // namespace warpminer
