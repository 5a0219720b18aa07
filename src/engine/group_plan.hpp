// Which devices mine for which pools.
#pragma once

#include "src/rig/devices.hpp"

namespace warpminer {

struct GroupPlan {
  std::vector<size_t> devices;  // among those of the run, in order
  Settings settings;            // other groups' pools are disabled in them, so that each pool keeps its number
};

struct Grouping {
  std::vector<GroupPlan> groups;  // in the order of their first pools; at least one, and each has a device
  std::vector<std::string> warnings;
  bool has_unmatched_list = false;  // a pool asks for devices that the run lacks
};

// Pools whose lists match the same devices form a group, and those without a list share the other devices. `devices`
// were selected from `gpus`. Throws MissingDevice if no pool has any, and UsageError for too many groups.
Grouping plan_groups(const Settings& settings, const std::vector<Device>& devices, const std::vector<GpuInfo>& gpus);

// `settings` with every pool disabled.
Settings without_pools(Settings settings);

}  // namespace warpminer
