#include "src/alerts/summary.hpp"

#include <fmt/ranges.h>

#include <set>

#include "src/console/rate.hpp"
#include "src/status/health.hpp"

namespace warpminer {

void Summary::add(const Status& status, double seconds) {
  seconds_ += seconds;
  if (health_of(status) == Health::down) down_seconds_ += seconds;

  std::set<std::string_view> cards;
  for (const DeviceStatus& device : status.devices) {
    const bool is_new_card = device.gpu && cards.insert(device.gpu->uuid).second;
    if (is_new_card) joules_ += device.sensors.milliwatts.value_or(0) * 1e-3 * seconds;
  }
  for (const PoolStatus& pool : status.pools) {
    if (!pool.active || pool.algorithm == nullptr) continue;
    Work& work = work_[{pool.group, pool.algorithm->name}];
    work.seconds += seconds;
    for (const DeviceStatus& device : status.devices) {
      if (device.group == pool.group) work.hashes += device.earning_rate() * seconds;
    }
  }
}

Event Summary::event(const Status& status, std::span<const Event> open_troubles) const {
  std::vector<std::string> parts;
  for (const auto& [key, work] : work_) {
    parts.push_back(
        fmt::format("{} at {} for {:.1f} h", key.second, format_rate(work.hashes / work.seconds), work.seconds / 3600));
  }
  const ShareCounts shares = shares_of(status);
  const auto since = [&](u64 ShareCounts::* count) {
    return shares.*count - std::min(shares.*count, shares_before_.*count);
  };
  parts.push_back(fmt::format("{} accepted, {} refused, {} stale, {} unanswered",
                              counted(since(&ShareCounts::accepted), "share"), since(&ShareCounts::refused),
                              since(&ShareCounts::stale), since(&ShareCounts::unanswered)));
  if (const u64 blocks = since(&ShareCounts::blocks); blocks != 0) parts.push_back(counted(blocks, "block"));
  if (joules_ > 0) parts.push_back(fmt::format("{:.2f} kWh", joules_ / 3.6e6));
  parts.push_back(fmt::format("down for {:.0f} min", down_seconds_ / 60));

  std::vector<std::string> troubles;
  for (const Event& trouble : open_troubles) {
    const std::string& card = trouble.device.empty() ? trouble.pci : trouble.device;
    troubles.push_back(fmt::format("{} ({})", name_of(trouble.kind), card.empty() ? trouble.pool : card));
  }
  return {.kind = EventKind::summary,
          .message = fmt::format("The last {:.0f} h: {}. Now {} of {} mine, with {}{}", seconds_ / 3600,
                                 fmt::join(parts, "; "),
                                 std::ranges::count(status.devices, DeviceState::mining, &DeviceStatus::state),
                                 counted(status.devices.size(), "device"),
                                 troubles.empty() ? "no trouble" : "trouble: ", fmt::join(troubles, ", "))};
}

}  // namespace warpminer
