// What follows from a status: its sums, and whether the rig does what its operator wants of it.
#pragma once

#include <algorithm>

#include "src/status/status.hpp"

namespace warpminer {

enum class Health : u8 {
  mining,   // at least one device does
  resting,  // none does, and each for a reason that the operator chose
  down,
};

// Null in a benchmark.
inline const PoolStatus* active_pool(const Status& status, size_t group) {
  const auto pool = std::ranges::find_if(status.pools, [&](const auto& p) { return p.active && p.group == group; });
  return pool != status.pools.end() ? &*pool : nullptr;
}

inline const PoolStatus* preferred_pool(const Status& status, size_t group) {
  const auto pool = std::ranges::find_if(status.pools, [&](const auto& p) { return p.preferred && p.group == group; });
  return pool != status.pools.end() ? &*pool : nullptr;
}

inline bool is_group_mining(const Status& status, size_t group) {
  return std::ranges::any_of(status.devices,
                             [&](const auto& d) { return d.group == group && d.state == DeviceState::mining; });
}

inline ShareCounts shares_of(const Status& status) {
  ShareCounts sum;
  for (const DeviceStatus& device : status.devices) {
    sum.accepted += device.shares.accepted;
    sum.refused += device.shares.refused;
    sum.stale += device.shares.stale;
    sum.unanswered += device.shares.unanswered;
    sum.blocks += device.shares.blocks;
  }
  return sum;
}

inline bool is_meant_to_rest(const DeviceStatus& device, const Status& status) {
  const PoolStatus* pool = active_pool(status, device.group);
  return device.hold == Hold::ordered || (pool != nullptr && pool->over_limit);
}

inline Health health_of(const Status& status) {
  if (std::ranges::count(status.devices, DeviceState::mining, &DeviceStatus::state) != 0) return Health::mining;
  const auto rests = [&](const DeviceStatus& device) { return is_meant_to_rest(device, status); };
  return std::ranges::all_of(status.devices, rests) ? Health::resting : Health::down;
}

}  // namespace warpminer
