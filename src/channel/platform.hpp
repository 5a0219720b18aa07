// The algorithms and the GPUs that the program has to work with. Tests put simulated ones in their place.
#pragma once

#include <limits>
#include <span>

#include "algos/algorithm.hpp"
#include "base/machine.hpp"
#include "cuda/devices.hpp"
#include "cuda/pci_bus.hpp"

namespace warpminer {

struct FaultPolicy {
  int attempts = 5;                // failures in a row after which a device is given up
  double first_pause_seconds = 1;  // it doubles with each of them
  double retry_seconds = 300;      // between the tries of a device that was given up
  double forgive_seconds = 600;    // of sound work, after which the count starts again
  double hang_seconds = 10;        // of silence, beyond what the batches in flight need
  double start_seconds = 120;      // the driver may have to compile the kernels first
  double sensor_seconds = 5;       // for which a reading holds
  double keeper_seconds = 60;      // without a report on any card, after which the keeper is replaced
  double cooling_seconds = 30;     // the least pause of a card that was too hot
  double inspect_seconds = 60;     // between two checks of a card's dataset
  double memory_seconds = 10;      // between the tries of a dataset that does not fit
  double idle_seconds = 30;        // that a pool's datasets may cost the whole rig
  double ledger_seconds = 30;      // of which a kill or a power cut may lose the record
};

// `list_gpus`, `open_gpu` and `free_gpu_bytes` are called only in child processes.
struct Platform {
  std::span<const Algorithm* const> algorithms;
  std::vector<GpuInfo> (*list_gpus)() = nullptr;

  // Opens the one card that CUDA_VISIBLE_DEVICES names.
  std::unique_ptr<Searcher> (*open_gpu)(const Algorithm& algorithm, const CudaSetup& setup) = nullptr;
  u64 (*free_gpu_bytes)() = free_device_memory;

  u32 (*cards_on_bus)() = [] { return count_nvidia_cards(); };

  bool (*may_set_cards)() = has_admin_rights;

  FaultPolicy faults;

  std::string data_file;  // as in Settings

  // For a run that a failure spoils.
  [[nodiscard]] Platform without_restarts() const {
    Platform strict = *this;
    strict.faults.attempts = 1;
    strict.faults.retry_seconds = strict.faults.memory_seconds = std::numeric_limits<double>::infinity();
    return strict;
  }
};

}  // namespace warpminer
