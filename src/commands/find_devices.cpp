#include "src/commands/find_devices.hpp"

#include <cstdlib>

#include "src/channel/worker_host.hpp"
#include "src/console/log.hpp"

namespace warpminer {
namespace {

constexpr const char* no_gpu =
    WARPMINER_CUDA ? "No NVIDIA GPU was found" : "This build has no CUDA (nvcc was not found)";

// NOLINTNEXTLINE(concurrency-mt-unsafe): this process never changes its environment
const char* variable(const char* name) { return std::getenv(name); }

// Empty if nothing speaks for a GPU.
std::string sign_of_gpus(const Settings& settings, const Platform& platform) {
  if (platform.cards_on_bus() != 0) return "an NVIDIA card is on the PCI bus";
  const bool has_heat_limit = settings.temperature.pause != 0 || settings.max_memory_celsius != 0;
  if (settings.cards != CardLists() || !settings.card_rules.empty() || has_heat_limit)
    return "there are settings for cards";
  const char* manager = variable("WARPMINER_RIG");
  return manager != nullptr && *manager != 0 ? fmt::format("{} runs this machine as a rig", manager) : "";
}

}  // namespace

const std::vector<GpuInfo>& listed_gpus() {
  static const std::vector<GpuInfo> gpus = list_gpus_in_child();
  return gpus;
}

std::vector<GpuInfo> gpus_for(const Settings& settings) {
  return may_use_gpus(settings) ? listed_gpus() : std::vector<GpuInfo>();
}

std::vector<Device> select_from_machine(const Settings& settings, const Platform& platform) {
  if (!may_use_gpus(settings)) return select_devices(settings, {});
  if (settings.needs_pools() && settings.devices.empty() && listed_gpus().empty()) {
    if (const std::string sign = sign_of_gpus(settings, platform); !sign.empty()) {
      throw CudaError(fmt::format("{}, though {}. {}To mine on the CPU, add -d cpu", no_gpu, sign,
                                  WARPMINER_CUDA ? "Check nvidia-smi: a new kernel may lack the driver. " : ""));
    }
  }
  return select_devices(settings, listed_gpus());
}

std::vector<Device> find_devices(const Settings& settings, const Platform& platform) {
  std::vector<Device> devices = select_from_machine(settings, platform);
  if (!settings.devices.empty()) return devices;
  if (listed_gpus().empty()) {
    log::warning("{}, so the CPU is used", no_gpu);
  } else if (settings.needs_pools() && variable("CUDA_VISIBLE_DEVICES") == nullptr) {
    if (const u32 cards = platform.cards_on_bus(); cards > listed_gpus().size()) {
      log::warning("The PCI bus has {} NVIDIA cards, and the driver offers only {}. If that is not meant, see dmesg",
                   cards, listed_gpus().size());
    }
  }
  return devices;
}

}  // namespace warpminer
