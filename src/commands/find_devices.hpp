// The machine's devices that a command is to use.
#pragma once

#include "src/channel/platform.hpp"
#include "src/rig/devices.hpp"

namespace warpminer {

// The cards are listed once: a rig may since have lost one, and the others must keep their numbers. Throws CudaError.
const std::vector<GpuInfo>& listed_gpus();

// None if the settings rule them out, so that a broken driver cannot stop a run on the CPU.
std::vector<GpuInfo> gpus_for(const Settings& settings);

// Those that the settings select. Throws MissingDevice, UsageError or CudaError, the last also where mining would fall
// back on the CPU of a machine that is meant to have GPUs.
std::vector<Device> select_from_machine(const Settings& settings, const Platform& platform);

// The same at the start of a run, with a warning if cards are missing.
std::vector<Device> find_devices(const Settings& settings, const Platform& platform);

}  // namespace warpminer
