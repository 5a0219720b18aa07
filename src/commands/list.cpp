// -n and --list-algos.
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "algos/catalogue.hpp"
#include "src/channel/worker_host.hpp"
#include "src/commands/commands.hpp"
#include "src/commands/process.hpp"

namespace warpminer {

// On stderr, where the programs that read ccminer's list look for it.
ExitStatus run_list_devices() {
  const std::vector<GpuInfo> gpus = list_gpus_in_child();
  if (gpus.empty()) fmt::print(stderr, "No NVIDIA GPU was found{}\n", WARPMINER_CUDA ? "" : ": this build has no CUDA");
  for (size_t index = 0; const GpuInfo& gpu : gpus) {
    fmt::print(stderr, "GPU #{}: SM {}.{} {} @ {} MHz (MEM {})\n", index++, gpu.compute_major, gpu.compute_minor,
               gpu.name, gpu.core_clock_mhz, gpu.memory_clock_mhz);
    fmt::print(stderr, "        PCI {}, {} MB, {}\n", gpu.pci_address, gpu.memory_bytes >> 20, gpu.uuid);
    if (!gpu.unusable.empty()) fmt::print(stderr, "        Cannot be used: {}\n", gpu.unusable);
  }
  return ExitStatus::success;
}

ExitStatus run_list_algorithms(const CommandContext& context) {
  using Row = std::array<std::string, 6>;
  std::vector<Row> rows{
      {"Name", "Aliases and coins", "Memory", fmt::format("Mined, {}", catalogue_date), "Used by", "Function"}};
  for (const Algorithm* algorithm : context.platform.algorithms) {
    const Listing& listing = listing_of(*algorithm);
    std::vector<std::string_view> names = algorithm->aliases;
    names.insert(names.end(), listing.coins.begin(), listing.coins.end());
    rows.push_back({std::string(algorithm->name), fmt::format("{}", fmt::join(names, ", ")),
                    std::string(listing.memory), std::string(name_of(listing.mined)), std::string(algorithm->used_by),
                    std::string(algorithm->description)});
  }
  const size_t last = context.settings.log.debug ? 5 : 3;
  std::array<size_t, 5> widths{};
  for (const Row& row : rows) {
    for (size_t i = 0; i < last; i++) widths[i] = std::max(widths[i], row[i].size());
  }
  for (const Row& row : rows) {
    for (size_t i = 0; i < last; i++) fmt::print("{:{}}  ", row[i], widths[i]);
    fmt::print("{}\n", row[last]);
  }
  flush_output();
  return ExitStatus::success;
}

}  // namespace warpminer
