#include "src/engine/joined_status.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace warpminer {
namespace {

// A counter must not fall when its device moves.
void add_counts(const DeviceStatus& from, DeviceStatus& to) {
  using D = DeviceStatus;
  using S = ShareCounts;
  for (const auto count : {&D::hashes, &D::wrong_results, &D::failures, &D::dataset_faults, &D::settings_changes}) {
    to.*count += from.*count;
  }
  for (const auto count : {&S::found, &S::accepted, &S::refused, &S::stale, &S::unanswered, &S::blocks}) {
    to.shares.*count += from.shares.*count;
  }
}

void join_devices(const std::vector<Status>& parts, const std::vector<Seat>& seats, Status& status) {
  for (const auto& [group, device] : seats) {
    const bool comes_again = status.devices.size() > device;
    DeviceStatus& row = status.devices.emplace_back(parts[group].devices[device]);
    row.group = group;
    const auto is_its_card = [&](const DeviceStatus& other) {
      return row.gpu && other.gpu && other.gpu->uuid == row.gpu->uuid;
    };
    if (std::ranges::count_if(status.devices, is_its_card) > 1) row.joules.reset();
    if (comes_again) row.label += fmt::format(" in group {}", group);
  }
  for (size_t group = 0; group < parts.size(); group++) {
    for (size_t device = 0; device < parts[group].devices.size(); device++) {
      if (std::ranges::count(seats, Seat{group, device}) == 0)
        add_counts(parts[group].devices[device], status.devices[device]);
    }
  }
}

}  // namespace

Status joined(const std::vector<Status>& parts, size_t live, const std::vector<Seat>& seats) {
  Status status;
  static_cast<GroupStatus&>(status) = parts.front();
  status.pools = parts.front().pools;
  join_devices(parts, seats, status);
  for (const Status& part : parts) status.work.insert(status.work.end(), part.work.begin(), part.work.end());

  for (size_t group = 0; group < live; group++) {
    const Status& part = parts[group];
    status.groups.push_back(part);
    // Just after a reload, one group may have the new list and another the old.
    const size_t pools = std::min(status.pools.size(), part.pools.size());
    for (size_t i = 0; i < pools; i++) {
      if (part.pools[i].state != PoolStatus::State::disabled) (status.pools[i] = part.pools[i]).group = group;
    }
    for (ShareRecord share : part.recent_shares) {
      const auto seat = std::ranges::find(seats, Seat{group, share.device});
      if (seat != seats.end()) share.device = size_t(seat - seats.begin());
      if (share.pool < pools) status.recent_shares.push_back(std::move(share));
    }
  }
  std::ranges::stable_sort(status.recent_shares, {}, &ShareRecord::time);
  if (const auto extra = std::ssize(status.recent_shares) - std::ptrdiff_t(Status::shares_shown); extra > 0) {
    status.recent_shares.erase(status.recent_shares.begin(), status.recent_shares.begin() + extra);
  }
  return status;
}

}  // namespace warpminer
