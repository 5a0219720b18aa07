#include "src/engine/group_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "config/values.hpp"

namespace warpminer {
namespace {

using Indices = std::vector<size_t>;

constexpr size_t most_groups = 32;

Indices devices_listed_by(const PoolSettings& pool, const std::vector<Device>& devices,
                          const std::vector<GpuInfo>& gpus) {
  if (pool.disabled || pool.devices.empty()) return {};
  DeviceChoices choices;
  config::devices(choices).set(pool.devices);
  return devices_matching(choices, devices, gpus);
}

std::string why_idle(size_t index, const PoolSettings& pool) {
  const std::string cause =
      pool.devices.empty()
          ? "other pools have every device. To be a backup, it needs the same list of devices as its main pool"
          : fmt::format("the miner has no device that matches {}. warpminer -n lists them", pool.devices);
  return fmt::format("Pool {} ({}) is not mined, as {}", index, pool.label(), cause);
}

}  // namespace

Settings without_pools(Settings settings) {
  for (PoolSettings& pool : settings.pools) pool.disabled = true;
  return settings;
}

Grouping plan_groups(const Settings& settings, const std::vector<Device>& devices, const std::vector<GpuInfo>& gpus) {
  Indices unlisted(devices.size());
  std::iota(unlisted.begin(), unlisted.end(), 0);
  if (settings.pools.empty()) return {.groups = {{unlisted, settings}}};

  std::vector<Indices> lists;
  for (const PoolSettings& pool : settings.pools) {
    for (const size_t device : lists.emplace_back(devices_listed_by(pool, devices, gpus))) std::erase(unlisted, device);
  }

  Grouping plan;
  bool has_backups = false;
  for (size_t i = 0; i < settings.pools.size(); i++) {
    const PoolSettings& pool = settings.pools[i];
    if (pool.disabled) continue;
    has_backups |= settings.has_backup(pool);
    const Indices& own = pool.devices.empty() ? unlisted : lists[i];
    if (own.empty()) {
      plan.warnings.push_back(why_idle(i, pool));
      plan.has_unmatched_list |= !pool.devices.empty();
      continue;
    }
    auto group = std::ranges::find(plan.groups, own, &GroupPlan::devices);
    if (group == plan.groups.end()) {
      if (plan.groups.size() == most_groups) {
        throw UsageError(
            fmt::format("the pools have over {} different lists of devices. Give some the same", most_groups));
      }
      group = plan.groups.insert(group, {own, without_pools(settings)});
    }
    std::vector<PoolSettings>& peers = group->settings.pools;
    const auto first = std::ranges::find(peers, false, &PoolSettings::disabled);
    if (first != peers.end() && first->devices != pool.devices) {
      plan.warnings.push_back(fmt::format(
          "Pool {} ({}) backs up pool {}, but lists their devices in other words, so it mines {} whatever that one's "
          "login is. Give both the same list",
          i, pool.label(), first - peers.begin(), pool.payee_text()));
    }
    has_backups |= first != peers.end();
    peers[i].disabled = false;
  }
  if (plan.groups.empty()) throw MissingDevice(plan.warnings.front());

  for (GroupPlan& group : plan.groups) {
    group.settings.time_limit_seconds = group.settings.shares_limit = 0;
    if (!has_backups) group.settings.set_limits_of_run();
  }
  for (size_t device = 0; device < devices.size(); device++) {
    const auto has_it = [&](const GroupPlan& group) { return std::ranges::count(group.devices, device) != 0; };
    if (std::ranges::any_of(plan.groups, has_it)) continue;
    plan.warnings.push_back(
        fmt::format("{} does not mine, as no pool has it among its devices", devices[device].label_and_address()));
  }
  return plan;
}

}  // namespace warpminer
