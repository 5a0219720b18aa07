#include "src/engine/groups.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "config/usage_error.hpp"
#include "src/console/log.hpp"

namespace warpminer {
namespace {

// Pools count for more than devices: a pool that stays in its group keeps its connection.
std::pair<size_t, size_t> likeness(const GroupPlan& before, const GroupPlan& after) {
  std::pair<size_t, size_t> common;
  for (const PoolSettings& pool : after.settings.pools) {
    const auto is_it = [&](const PoolSettings& other) { return pool.can_share_connection_with(other); };
    common.first += !pool.disabled && std::ranges::any_of(before.settings.pools, is_it);
  }
  for (const size_t device : after.devices) common.second += std::ranges::count(before.devices, device);
  return common;
}

bool is_same_device(const Device& a, const Device& b) {
  return a.label == b.label && a.gpu_index == b.gpu_index && a.workers == b.workers;
}

bool ends_at_a_limit(const GroupPlan& plan) {
  return plan.settings.time_limit_seconds != 0 || plan.settings.shares_limit != 0;
}

void set_members(Rig& rig, const std::vector<size_t>& members) {
  for (size_t i = 0; i < rig.devices().size(); i++) rig.devices()[i].set_member(std::ranges::count(members, i) != 0);
}

}  // namespace

Groups::Groups(Platform platform, std::vector<Device> devices, std::vector<GpuInfo> gpus, TaskFactory make_task,
               const Settings& settings)
    : platform_(platform), devices_(std::move(devices)), gpus_(std::move(gpus)), make_task_(std::move(make_task)) {
  const Grouping grouping = plan_groups(settings, devices_, gpus_);
  for (const GroupPlan& plan : grouping.groups) add_group(plan);
  live_ = groups_.size();
  has_unmatched_list_ = grouping.has_unmatched_list;
  announce(grouping);
}

void Groups::add_group(const GroupPlan& plan) {
  auto group = std::make_unique<Group>(platform_, devices_);
  set_members(group->rig, plan.devices);
  group->task = make_task_(group->rig, plan.settings);
  group->plan = plan;
  group->id = groups_.size();
  groups_.push_back(std::move(group));
}

void Groups::announce(const Grouping& grouping) const {
  for (const std::string& warning : grouping.warnings) log::warning("{}", warning);
  if (grouping.groups.size() == 1) return;
  for (size_t index = 0; index < grouping.groups.size(); index++) {
    const GroupPlan& plan = grouping.groups[index];
    std::vector<std::string> labels;
    std::vector<size_t> pools;
    for (const size_t device : plan.devices) labels.push_back(devices_[device].label);
    for (size_t i = 0; i < plan.settings.pools.size(); i++) {
      if (!plan.settings.pools[i].disabled) pools.push_back(i);
    }
    log::info("Group {} is {}, for pool{} {}", index, fmt::join(labels, ", "), pools.size() == 1 ? "" : "s",
              fmt::join(pools, ", "));
  }
}

void Groups::apply(const Settings& settings, const std::vector<Device>& devices) {
  const Grouping grouping = plan_groups(settings, devices_, gpus_);
  groups_.front()->task->check(settings);
  if (std::ranges::any_of(grouping.groups, ends_at_a_limit) &&
      std::ranges::none_of(groups_, [](const auto& group) { return ends_at_a_limit(group->plan); })) {
    throw UsageError(
        "with no other pool to move to, time-limit or shares-limit would end the run. Remove it, or restart");
  }
  const GroupPlan idle{.settings = without_pools(settings)};
  while (groups_.size() < grouping.groups.size()) {
    add_group(idle);
    for (size_t i = 0; i < devices_.size(); i++) {
      groups_.back()->rig.devices()[i].set_paused(groups_.front()->rig.devices()[i].is_paused());
    }
  }

  retry_ended_groups();
  take_card_settings(devices);
  order_as(grouping.groups);
  live_ = grouping.groups.size();
  has_unmatched_list_ = grouping.has_unmatched_list;
  for (size_t i = 0; i < groups_.size(); i++) groups_[i]->plan = i < live_ ? grouping.groups[i] : idle;
  seat_devices();
  for (const auto& group : groups_) group->task->reload(group->plan.settings);
  announce(grouping);
}

void Groups::retry_ended_groups() {
  for (const auto& group : groups_) {
    for (DeviceRunner& runner : group->rig.devices()) {
      if (group->has_ended && runner.state() == DeviceState::failed) runner.start_afresh();
    }
  }
}

void Groups::take_card_settings(const std::vector<Device>& devices) {
  for (size_t i = 0; i < devices_.size(); i++) {
    const auto fresh =
        std::ranges::find_if(devices, [&](const Device& one) { return is_same_device(one, devices_[i]); });
    if (fresh != devices.end()) devices_[i].card = fresh->card;
    for (const auto& group : groups_) group->rig.devices()[i].set_card_settings(devices_[i].card);
  }
  if (!std::ranges::equal(devices, devices_, is_same_device)) {
    log::warning(
        "The choice of devices changes only at the next start. Until then, one that is left out keeps its settings");
  }
}

// The likest pair first.
void Groups::order_as(const std::vector<GroupPlan>& plans) {
  std::vector<std::tuple<std::pair<size_t, size_t>, size_t, size_t>> pairs;
  for (size_t plan = 0; plan < plans.size(); plan++) {
    for (size_t group = 0; group < groups_.size(); group++) {
      pairs.emplace_back(likeness(groups_[group]->plan, plans[plan]), plan, group);
    }
  }
  std::ranges::stable_sort(pairs, std::greater(), [](const auto& pair) { return std::get<0>(pair); });
  std::vector<std::unique_ptr<Group>> ordered(plans.size());
  for (const auto& [common, plan, group] : pairs) {
    if (!ordered[plan]) ordered[plan] = std::move(groups_[group]);
  }
  for (std::unique_ptr<Group>& group : groups_) {
    if (group) ordered.push_back(std::move(group));
  }
  groups_ = std::move(ordered);
}

void Groups::seat_devices() {
  for (const auto& group : groups_) set_members(group->rig, group->plan.devices);
  for (const auto& [group, device] : seats()) {
    DeviceRunner& runner = groups_[group]->rig.devices()[device];
    for (const auto& other : groups_) {
      if (DeviceRunner& earlier = other->rig.devices()[device]; !earlier.is_member() && &earlier != &runner)
        runner.succeed(earlier);
    }
  }
}

std::vector<Seat> Groups::seats() const {
  std::vector<Seat> seats(devices_.size());
  for (size_t device = 0; device < devices_.size(); device++) {
    seats[device] = {0, device};
    bool is_seated = false;
    for (size_t group = 0; group < live_; group++) {
      if (!groups_[group]->rig.devices()[device].is_member()) continue;
      (std::exchange(is_seated, true) ? seats.emplace_back() : seats[device]) = {group, device};
    }
  }
  return seats;
}

std::vector<Rig*> Groups::rigs() const {
  std::vector<Rig*> rigs;
  rigs.reserve(groups_.size());
  for (const auto& group : groups_) rigs.push_back(&group->rig);
  return rigs;
}

void Groups::turn(std::vector<int> also) {
  for (const auto& group : groups_) also.push_back(group->task->fd());
  Rig::turn(rigs(), also);
}

std::optional<ExitStatus> Groups::step(double now) {
  std::vector<std::optional<ExitStatus>> ends;
  for (const auto& group : groups_) ends.push_back(group->task->step(now));
  ends.resize(live_);

  const auto end_with = [&](size_t index) {
    groups_[index]->task->say_why_it_ends();
    return ends[index] == ExitStatus::device_failed ? groups_[index]->rig.failure_status() : *ends[index];
  };
  for (size_t i = 0; i < live_; i++) {
    const bool exits_early = groups_[i]->plan.settings.on_gpu_failure == OnGpuFailure::exit;
    if (ends[i] == ExitStatus::success || (ends[i] == ExitStatus::device_failed && exits_early)) return end_with(i);
  }
  // Of several failures, one that a restart may cure counts.
  if (std::ranges::count(ends, std::optional<ExitStatus>()) == 0) {
    return end_with(size_t(std::ranges::max_element(ends) - ends.begin()));
  }
  for (size_t i = 0; i < live_; i++) {
    if (std::exchange(groups_[i]->has_ended, ends[i].has_value()) || !ends[i]) continue;
    log::error("Group {} has no {} left, and the others go on. A reload tries it again", i,
               ends[i] == ExitStatus::device_failed ? "device" : "pool");
  }
  return std::nullopt;
}

void Groups::finish() {
  for (const auto& group : groups_) group->task->finish();
}

bool Groups::set_paused(std::optional<size_t> device, bool paused) {
  const std::vector<Seat> rows = seats();
  if (device && *device >= rows.size()) return false;
  for (const auto& group : groups_) {
    for (size_t i = 0; i < devices_.size(); i++) {
      if (!device || rows[*device].device == i) group->rig.devices()[i].set_paused(paused);
    }
  }
  return true;
}

bool Groups::switch_pool(std::optional<size_t> pool) {
  return std::ranges::any_of(groups_, [&](const auto& group) { return group->task->switch_pool(pool); });
}

Status Groups::status(double now) const {
  std::vector<Status> parts(groups_.size());
  for (size_t index = 0; index < groups_.size(); index++) {
    const Rig& rig = groups_[index]->rig;
    Status& part = parts[index];
    if (rig.algorithm() != nullptr) part.algorithm = rig.algorithm()->name;
    for (const DeviceRunner& runner : rig.devices()) {
      DeviceStatus& device = part.devices.emplace_back(runner.status(now));
      if (runner.is_member()) device.algorithm = part.algorithm;
      if (!runner.is_member() && !runner.is_paused() && has_unmatched_list_) device.hold = Hold::unmatched;
      part.counted_rate += device.counted_rate;
      part.audited_rate += device.audited_rate;
    }
    groups_[index]->task->describe(part, now);
    for (PoolStatus& pool : part.pools) pool.group_id = groups_[index]->id;
    for (PoolWork& work : part.work) work.group_id = groups_[index]->id;
  }
  return joined(parts, live_, seats());
}

}  // namespace warpminer
