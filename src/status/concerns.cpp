#include "src/status/concerns.hpp"

#include <fmt/core.h>

#include "src/status/health.hpp"

namespace warpminer {
namespace {

using State = PoolStatus::State;

constexpr std::time_t failure_is_news_seconds = 3600;

std::string cause_of(const PoolStatus& pool) {
  if (!pool.set_aside.empty()) return pool.set_aside;
  return pool.seconds_since_error ? pool.last_error : "no job has come yet";
}

std::optional<Concern> concern_of_group(size_t group, const Status& status) {
  const PoolStatus* pool = active_pool(status, group);
  if (pool == nullptr) return std::nullopt;
  if (pool->state != State::ready) {
    const auto has_work = [&](const PoolStatus& one) { return one.group == group && one.state == State::ready; };
    if (std::ranges::any_of(status.pools, has_work) && is_group_mining(status, group)) {
      return Concern{false, fmt::format("Moving to {}: {}", pool->name, cause_of(*pool)), "Mining goes on meanwhile"};
    }
    return Concern{pool->seconds_since_error.has_value(),
                   fmt::format("No work from {}: {}", pool->name, cause_of(*pool)),
                   pool->set_aside.empty() ? "Check the network and the pool, or add a backup"
                                           : "Add a backup that this rig can mine"};
  }
  if (pool->over_limit)
    return Concern{false, pool->name + " is above --max-diff or --max-rate", "It resumes by itself"};
  const PoolStatus* first = preferred_pool(status, group);
  if (first == nullptr || pool->preferred) return std::nullopt;
  return Concern{false,
                 fmt::format("Mining on {}, in place of {}: {}", pool->name, first->name,
                             first->state == State::ready ? "that has yet to prove itself" : cause_of(*first)),
                 "The miner moves there once it is healthy"};
}

bool lacks_nonces(const DeviceStatus& device, const Status& status) {
  constexpr std::time_t passing_seconds = 2;
  return device.state == DeviceState::waiting && std::time(nullptr) > device.since + passing_seconds &&
         device.group < status.groups.size() && status.groups[device.group].has_used_up_job;
}

std::optional<Concern> concern_of_shares(const std::vector<ShareRecord>& shares) {
  const auto lost = std::ssize(shares) - std::ranges::count(shares, ShareOutcome::accepted, &ShareRecord::outcome);
  if (lost < 3 || 10 * lost < std::ssize(shares)) return std::nullopt;
  return Concern{2 * lost > std::ssize(shares), fmt::format("{} of the last {} shares were lost", lost, shares.size()),
                 "The recent shares say why. Try another of the pool's servers"};
}

}  // namespace

std::optional<Concern> concern_of(const DeviceStatus& device, const Status& status) {
  const auto concern = [&](bool is_grave, std::string_view text, const char* advice, std::time_t since) {
    return Concern{is_grave, fmt::format("{} {}", device.label, text), advice, since};
  };
  const auto held = [&](bool is_grave, const char* text, const char* advice) {
    return concern(is_grave, fmt::format("{}: {}", text, device.reason), advice, device.since);
  };
  if (device.hold == Hold::unguarded) return held(true, "does not mine", "Mend that, and reload");
  if (device.hold == Hold::unmatched) return held(true, "does not mine", "Correct the pools' devices, and reload");
  if (device.state == DeviceState::failed || device.state == DeviceState::restarting) {
    return held(true, "has failed", "Lower its clocks, and check its riser and power");
  }
  if (device.hold == Hold::memory) return held(true, "does not mine", "Free its memory, or give it another coin");
  if (device.hold == Hold::heat) return held(false, "is too hot", "Check its fans, or lower its power limit");
  if (device.hold == Hold::ordered) {
    if (status.paused_until) return std::nullopt;
    return held(false, "is paused",
                device.algorithm.empty() ? "Add it to a pool's devices" : "Resume it to earn again");
  }
  if (lacks_nonces(device, status)) {
    return concern(false, "idles, as the pool's job has too few nonces", "Choose another of its ports, or another pool",
                   device.since);
  }
  if (device.unstable)
    return concern(true, "is unstable: the audit confirms too few of its hashes", "Lower its clocks", 0);
  if (device.failures == 0 || std::time(nullptr) > device.last_failure_time + failure_is_news_seconds)
    return std::nullopt;
  return concern(false, "failed, and mines again: " + device.last_failure, "If that repeats, lower its clocks",
                 device.last_failure_time);
}

std::vector<Concern> concerns_of(const Status& status) {
  std::vector<Concern> concerns;
  const auto add = [&](std::optional<Concern> concern) {
    if (concern) concerns.push_back(std::move(*concern));
  };
  for (size_t group = 0; group < status.groups.size(); group++) add(concern_of_group(group, status));
  const auto is_paused = [](const DeviceStatus& device) { return device.hold == Hold::ordered; };
  if (status.paused_until) {
    add(Concern{false, "The schedule has paused the rig", "It resumes by itself"});
  } else if (status.devices.size() > 1 && std::ranges::all_of(status.devices, is_paused)) {
    add(Concern{false, "The rig is paused", "Resume it to earn again"});
    return concerns;
  }
  for (const DeviceStatus& device : status.devices) add(concern_of(device, status));
  add(concern_of_shares(status.recent_shares));
  std::ranges::stable_partition(concerns, &Concern::is_grave);
  return concerns;
}

}  // namespace warpminer
