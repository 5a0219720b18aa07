// Which devices a run uses.
#pragma once

#include "config/settings.hpp"
#include "src/rig/gpu_choice.hpp"

namespace warpminer {

// One entry of -d.
struct Device {
  std::string label;  // "GPU #0" or "CPU"; as in ccminer, "GPU T0" if its card has several workers
  std::string name;
  std::optional<GpuInfo> gpu;
  u32 gpu_index = 0;
  u32 workers = 1;
  CardPlan card;
  bool autotune = true;
  u32 shared_memory_limit = 0;
  bool second_table = false;
  bool meets_new_blocks = false;  // or else it has no use for the next block's table
  double rate_window_seconds = 10;

  [[nodiscard]] CudaSetup setup(const Algorithm& algorithm) const;

  // What it would be set to: "GPU #1 (0000:02:00.0) on kawpow: power limit 130 W, fan holding 65 C".
  [[nodiscard]] std::string settings_line(const Algorithm& algorithm) const;

  // For a message about a fault: "GPU #1 (0000:02:00.0)".
  [[nodiscard]] std::string label_and_address() const;
};

// Those that this process may run on.
u32 usable_cores();

// With 0, it has a thread for each of those.
Device cpu_device(int threads);

// Whether select_devices() needs the list of GPUs, which takes a while to get.
bool may_use_gpus(const Settings& settings);

// Applies -d, -t, the lists with a value for each card, and the rules. Throws MissingDevice or UsageError, and
// CudaError if this build cannot run on a card that -d names or on any card, or if a list shows that one is gone.
std::vector<Device> select_devices(const Settings& settings, const std::vector<GpuInfo>& gpus);

// The positions in `devices`, which were selected from `gpus`, of those that the list matches: see is_matched(). A card
// that is absent is no error.
std::vector<size_t> devices_matching(const DeviceChoices& choices, const std::vector<Device>& devices,
                                     const std::vector<GpuInfo>& gpus);

}  // namespace warpminer
