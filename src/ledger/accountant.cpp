#include "src/ledger/accountant.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace warpminer::ledger {
namespace {

std::string_view use_of_time(const DeviceStatus& device) {
  switch (device.state) {
    case DeviceState::mining:
      return device.dataset_built.value_or(1) < 1 ? "starting" : "mining";
    case DeviceState::starting:
      return "starting";
    case DeviceState::waiting:
      return "no_work";
    case DeviceState::cooling:
      return "heat";
    case DeviceState::paused:
      return device.hold == Hold::ordered ? "paused" : "failure";
    default:
      return "failure";
  }
}

}  // namespace

void Accountant::take(const Status& status, Sums& sums) {
  for (const auto& [group, pool, algorithm, shares, hashes] : status.work) {
    const WorkSums counts{double(shares.accepted),   double(shares.refused), double(shares.stale),
                          double(shares.unanswered), double(shares.blocks),  hashes};
    const WorkSums before = std::exchange(work_[{group, pool, algorithm}], counts);
    if (before == counts) continue;
    WorkSums& sum = sums.work[{pool, algorithm}];
    for (size_t i = 0; i < sum.size(); i++) sum[i] += counts[i] - before[i];
  }

  const double seconds = status.uptime_seconds - std::exchange(uptime_seconds_, status.uptime_seconds);
  std::set<std::string> seen;  // a card with several workers has its time once
  for (const DeviceStatus& device : status.devices) {
    const std::string name = device.gpu ? device.gpu->pci_address : "cpu";
    if (!seen.insert(name).second) continue;
    DeviceSums& sum = sums.devices[name];
    if (device.joules) sum[0] += *device.joules - std::exchange(joules_[name], *device.joules);
    sum[size_t(std::ranges::find(device_columns, use_of_time(device)) - device_columns.begin())] += seconds;
  }
}

}  // namespace warpminer::ledger
