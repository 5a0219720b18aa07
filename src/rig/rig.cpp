#include "src/rig/rig.hpp"

#include <poll.h>

#include <algorithm>

#include "base/clock.hpp"

namespace warpminer {

Rig::Rig(const Platform& platform, const std::vector<Device>& devices)
    : faults_(platform.faults), caches_(platform.data_file), verifier_(devices.size(), std::min(usable_cores(), 4U)) {
  devices_.reserve(devices.size());
  for (const Device& device : devices) devices_.emplace_back(platform, device, devices_.size(), verifier_);
}

// All are dismissed before any is waited for.
Rig::~Rig() { stop(); }

void Rig::stop() {
  for (DeviceRunner& device : devices_) device.stop_workers();
}

size_t Rig::count(DeviceState state) const {
  return size_t(std::ranges::count_if(
      devices_, [&](const DeviceRunner& device) { return device.is_member() && device.state() == state; }));
}

bool Rig::has_given_up(const Algorithm& algorithm) const {
  return std::ranges::all_of(
      devices_, [&](const DeviceRunner& device) { return !device.is_member() || device.has_given_up(&algorithm); });
}

bool Rig::has_no_room() const {
  const auto lacks_room = [](const DeviceRunner& device) { return !device.shortage().empty(); };
  const auto is_out = [&](const DeviceRunner& device) {
    return !device.is_member() || lacks_room(device) || device.has_given_up(algorithm_);
  };
  return std::ranges::any_of(devices_, lacks_room) && std::ranges::all_of(devices_, is_out);
}

double Rig::part_building() const {
  const auto building = double(std::ranges::count_if(devices_, &DeviceRunner::is_building));
  const auto searching = double(std::ranges::count_if(devices_, [](const auto& device) { return device.speed() > 0; }));
  return building > 0 ? building / (building + searching) : 0;
}

ExitStatus Rig::failure_status() const {
  return std::ranges::any_of(devices_, &DeviceRunner::was_refused) ? ExitStatus::cannot_start
                                                                   : ExitStatus::device_failed;
}

double Rig::counted_rate(double now) const {
  double rate = 0;
  for (const DeviceRunner& device : devices_) {
    for (const WorkerLink& worker : device.workers()) rate += worker.counted_rate(now);
  }
  return rate;
}

void Rig::load(const Algorithm& algorithm) {
  search({});
  if (std::exchange(algorithm_, &algorithm) == &algorithm) return;
  epoch_ = foreseen_epoch_ = std::nullopt;
  cache_.reset();
  easiest_chance_ = 1;
  for (DeviceRunner& device : devices_) device.load(algorithm);
}

void Rig::search(Search search) {
  search_ = std::move(search);
  const bool needs_dataset = search_.supply && algorithm_->dataset;
  if (needs_dataset && std::exchange(epoch_, search_.epoch) != search_.epoch) {
    cache_.reset();
    foreseen_epoch_.reset();
  }
  for (DeviceRunner& device : devices_) device.start_search(needs_dataset ? epoch_ : std::nullopt);
}

void Rig::tend_caches(double now) {
  const auto key = [&](std::optional<u64> epoch) {
    return epoch ? std::optional(Caches::Key{algorithm_, algorithm_->dataset->epoch_of_cache(*epoch)}) : std::nullopt;
  };
  const SealedMemory::Shared earlier = std::exchange(cache_, caches_.tend(key(epoch_), key(foreseen_epoch_), now));
  if (earlier == nullptr || earlier == cache_) return;
  // Its file has changed, so neither what the cards hold nor what the CPU made of their hits can be trusted.
  for (DeviceRunner& device : devices_) device.start_afresh();
}

// The limit on shares is one chance for all devices, so that a fast one loses none while the rig is within it.
Feed Rig::next_feed() {
  if (algorithm_ == nullptr || (algorithm_->dataset && !cache_)) return {};
  const std::optional<double> hash_seconds = verifier_.hash_seconds(*algorithm_, epoch_.value_or(0), cache_);
  if (!search_.supply || !hash_seconds) return {.cache = cache_};
  Feed feed{.supply = std::ref(search_.supply), .cache = cache_};
  if (!search_.audit_rate) return feed;

  double speed = 0;
  size_t searching = 0;
  for (const DeviceRunner& device : devices_) {
    speed += device.speed();
    searching += device.speed() > 0;
  }
  searching = std::max<size_t>(searching, 1);
  const double audit_rate = search_.audit_rate(*hash_seconds, searching);
  most_shares_per_second_ = most_share_rate(*hash_seconds, searching, audit_rate);
  if (speed > 0) easiest_chance_ = most_shares_per_second_ / speed;
  feed.aim = {.audit_rate = audit_rate, .easiest_chance = easiest_chance_};
  return feed;
}

void Rig::turn(std::span<Rig* const> rigs, std::span<const int> also) {
  std::vector<pollfd> watched;
  std::vector<std::function<void()>> readers;
  const auto watch = [&](int fd, std::function<void()> reader) {
    watched.push_back({.fd = fd, .events = POLLIN});
    readers.push_back(std::move(reader));
  };
  for (Rig* rig : rigs) {
    rig->tend_caches(monotonic_seconds());
    const Feed feed = rig->next_feed();
    for (DeviceRunner& device : rig->devices_) {
      device.supervise(monotonic_seconds());
      device.feed(feed);
      for (size_t worker = 0; worker < device.workers().size(); worker++) {
        watch(device.workers()[worker].fd(), [&device, worker] { device.receive(worker); });
      }
    }
    watch(rig->verifier_.fd(), [rig] { rig->verifier_.hush(); });
  }
  for (const int fd : also) watch(fd, [] {});

  poll(watched.data(), watched.size(), 100);

  for (size_t i = 0; i < watched.size(); i++) {
    if (watched[i].revents != 0) readers[i]();
  }
  for (Rig* rig : rigs) {
    for (DeviceRunner& device : rig->devices_) device.take_findings();
  }
}

}  // namespace warpminer
