#include "config/changes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "config/config_file.hpp"

namespace warpminer::config {
namespace {

constexpr std::string_view keys_read_at_the_start[]{"devices",      "threads",       "no-autotune", "max-shared-memory",
                                                    "one-table",    "verthash-data", "statsavg",    "cpu-affinity",
                                                    "cpu-priority", "background",    "tui",         "control"};

Json as_printed(Settings settings) {
  settings.command = Command::mine;
  const Options options = options_of(settings, {});
  return Json::parse(print_config(settings, options), ~size_t{0});
}

void add_changed_keys(const Json& before, const Json& after, std::string_view whose, std::vector<std::string>& lines) {
  const auto shown = [](const Json& value) { return value.is_null() ? "not given" : value.dump(); };
  const auto add = [&](std::string_view key) {
    if (key == "pools" || before[key] == after[key]) return;
    const bool waits = whose.empty() && std::ranges::count(keys_read_at_the_start, key) != 0;
    lines.push_back(fmt::format("{}\"{}\" was {}, and {} {}", whose, key, shown(before[key]),
                                waits ? "at the next start will be" : "is now", shown(after[key])));
  };
  for (const auto& [key, value] : after.members()) add(key);
  for (const auto& [key, value] : before.members()) {
    if (!after.contains(key)) add(key);
  }
}

// For each new pool, the old one that it was: one that is the same, or else one of its address.
std::vector<std::optional<size_t>> origins(const std::vector<PoolSettings>& before,
                                           const std::vector<PoolSettings>& after) {
  std::vector<std::optional<size_t>> origins(after.size());
  std::vector<bool> taken(before.size());
  for (const bool wholly : {true, false}) {
    for (size_t i = 0; i < after.size(); i++) {
      for (size_t j = 0; j < before.size() && !origins[i]; j++) {
        if (taken[j] || !(wholly ? before[j] == after[i] : before[j].address.is_same_server(after[i].address)))
          continue;
        origins[i] = j;
        taken[j] = true;
      }
    }
  }
  return origins;
}

}  // namespace

Changes changes(const Settings& before, const Settings& after) {
  const Json old_keys = as_printed(before);
  const Json new_keys = as_printed(after);
  Changes changes;
  add_changed_keys(old_keys, new_keys, "", changes.general);
  for (const auto& [key, differs] : {std::pair("notify", before.alerts.receivers != after.alerts.receivers),
                                     {"heartbeat", before.alerts.heartbeat != after.alerts.heartbeat},
                                     {"http-token", before.api.http_token != after.api.http_token},
                                     {"http-read-token", before.api.http_read_token != after.api.http_read_token},
                                     {"proxy", before.pool_defaults.proxy != after.pool_defaults.proxy}}) {
    if (differs && old_keys[key] == new_keys[key]) changes.general.push_back(fmt::format("\"{}\" has changed", key));
  }

  const std::vector<std::optional<size_t>> was = origins(before.pools, after.pools);
  for (size_t i = 0; i < after.pools.size(); i++) {
    const std::string name = fmt::format("Pool {} ({})", i, after.pools[i].label());
    if (!was[i]) {
      changes.pools.push_back(name + " is added");
      continue;
    }
    if (was[i] != i) changes.pools.push_back(fmt::format("{} was pool {}", name, *was[i]));
    add_changed_keys(old_keys["pools"][*was[i]], new_keys["pools"][i], name + ": ", changes.pools);
    if (before.pools[*was[i]].password != after.pools[i].password)
      changes.pools.push_back(name + " has a new password");
  }
  for (size_t j = 0; j < before.pools.size(); j++) {
    if (std::ranges::count(was, j) != 0) continue;
    changes.pools.push_back(fmt::format("The earlier pool {} is removed", before.pools[j].label()));
  }
  return changes;
}

}  // namespace warpminer::config
