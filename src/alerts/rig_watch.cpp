#include "src/alerts/rig_watch.hpp"

#include <fmt/core.h>

#include "src/status/health.hpp"

namespace warpminer {
namespace {

// A reload may move a device to another group, and a card may be in two under one label.
std::string subject_of(const DeviceStatus& device, const Status& status) {
  return fmt::format("{}/{}", device.label,
                     std::ranges::count(status.devices.data(), &device, device.label, &DeviceStatus::label));
}

std::string subject_of(const PoolStatus& pool) { return fmt::format("{}/{}", pool.group_id, pool.id); }

template <typename T>
void append(std::vector<T>& to, std::vector<T> more) {
  std::ranges::move(more, std::back_inserter(to));
}

}  // namespace

RigWatch::RigWatch(const AlertTimes& times, const Status& start, double now)
    : times_(times),
      troubles_(times),
      incidents_(times),
      summary_(start),
      looked_at_(now),
      uptime_seconds_(start.uptime_seconds),
      next_beat_(now),
      blocks_told_(shares_of(start).blocks) {
  for (const DeviceStatus& device : start.devices) {
    cards_.try_emplace(subject_of(device, start), subject_of(device, start), device, times);
  }
  for (const PoolStatus& pool : start.pools) pools_.try_emplace(subject_of(pool), subject_of(pool), pool, times);
}

RigWatch::News RigWatch::look(const Status& status, double now) {
  // A miner that stands still shows its last status for ever, which must not keep the heartbeat going.
  if (std::exchange(uptime_seconds_, status.uptime_seconds) == status.uptime_seconds) return {};
  const double elapsed = now - std::exchange(looked_at_, now);
  const double seconds = std::min(elapsed, 2 * times_.look);  // nothing is known of a longer gap

  News news;
  std::vector<Symptom> symptoms;
  look_at_devices(status, seconds, symptoms);
  look_at_pools(status, symptoms, news.events);
  append(news.events, troubles_.weigh(symptoms, seconds, now));
  append(news.events, incidents_.take_due(now));

  summary_.add(status, elapsed);
  if (summary_.seconds() >= times_.summary) {
    news.events.push_back(summary_.event(status, open_troubles()));
    summary_ = Summary(status);
  }

  const Health health = health_of(status);
  news.mining_seconds = mining_seconds_ = health == Health::mining ? mining_seconds_ + seconds : 0;
  news.beats = health != Health::down && now >= next_beat_;
  if (news.beats) next_beat_ = (now < next_beat_ + 2 * times_.look ? next_beat_ : now) + times_.heartbeat;
  return news;
}

std::vector<Event> RigWatch::open_troubles() const {
  std::vector<Event> open = lasting_;
  append(open, troubles_.open());
  return open;
}

void RigWatch::look_at_devices(const Status& status, double seconds, std::vector<Symptom>& symptoms) {
  for (const DeviceStatus& device : status.devices) {
    const std::string subject = subject_of(device, status);
    CardWatch& card = cards_.try_emplace(subject, subject, DeviceStatus(), times_).first->second;
    append(symptoms, card.look(device, status, seconds, troubles_, incidents_));
  }
}

void RigWatch::look_at_pools(const Status& status, std::vector<Symptom>& symptoms, std::vector<Event>& events) {
  const auto tell_blocks = [&](u64 count, const std::string& pool) {
    if (count == 0) return;
    blocks_told_ += count;
    events.push_back({.kind = EventKind::block,
                      .message = fmt::format("Found {}, which {} accepted", counted(count, "block"),
                                             pool.empty() ? "a pool that was since removed" : pool),
                      .pool = pool});
  };
  std::map<std::string, PoolWatch> earlier = std::exchange(pools_, {});
  for (const PoolStatus& pool : status.pools) {
    const std::string subject = subject_of(pool);
    pools_.insert(earlier.extract(subject));
    PoolWatch& watch = pools_.try_emplace(subject, subject, PoolStatus(), times_).first->second;
    tell_blocks(watch.take_new_blocks(pool), pool.name);
    symptoms.push_back(watch.look(pool, incidents_));
    if (pool.active) append(symptoms, look_at_group(pool, status, times_));
  }
  tell_blocks(std::max(shares_of(status).blocks, blocks_told_) - blocks_told_, "");
}

}  // namespace warpminer
