#include "src/engine/engine.hpp"

#include <algorithm>
#include <set>

#include "base/clock.hpp"
#include "src/console/log.hpp"

namespace warpminer {
namespace {

constexpr double sample_seconds = 5;
constexpr size_t samples_kept = 720;

std::vector<Device> devices_of(const Rig& rig) {
  std::vector<Device> devices;
  for (const DeviceRunner& runner : rig.devices()) devices.push_back(runner.device());
  return devices;
}

bool is_same_device(const Device& a, const Device& b) {
  return a.label == b.label && a.gpu_index == b.gpu_index && a.workers == b.workers;
}

}  // namespace

Engine::Engine(Rig& rig, Task& task, const Settings& settings)
    : rig_(rig), task_(task), settings_(settings), started_(monotonic_seconds()), next_sample_(started_ + 1) {
  set_card_limits(devices_of(rig_));
}

ExitStatus Engine::run(Signals& signals, const std::function<void()>& reload) {
  std::unique_lock lock(mutex_);
  std::optional<ExitStatus> status;
  while (!(status = step(signals, reload))) rig_.turn({signals.fd(), task_.fd()}, &lock);
  task_.finish();
  rig_.stop();
  for (auto& [uuid, card] : cards_) card.dismiss();
  return *status;
}

std::optional<ExitStatus> Engine::step(Signals& signals, const std::function<void()>& reload) {
  if (const std::optional<Signals::Request> request = signals.take()) {
    log::info("{}, {}", request->cause, request->reload ? "reloading the settings" : "exiting");
    if (!request->reload) return ExitStatus::interrupted;
    reload();
  }
  if (quit_) {
    log::info("Told to quit, exiting");
    return ExitStatus::success;
  }
  const double now = monotonic_seconds();
  read_sensors();
  guard_against_heat();
  record_history(now);
  return task_.step(now);
}

void Engine::apply(const Settings& settings, const std::vector<Device>& devices) {
  task_.reload(settings);
  settings_ = settings;
  if (!std::ranges::equal(devices, devices_of(rig_), is_same_device)) {
    log::warning("The choice of devices, and with it their intensities and limits, changes only at the next start");
    return;
  }
  for (size_t i = 0; i < devices.size(); i++) rig_.devices()[i].set_batch(devices[i].card.batch);
  set_card_limits(devices);
}

// Where a card has several workers, the first one's settings count.
void Engine::set_card_limits(const std::vector<Device>& devices) {
  std::set<std::string> done;
  for (const Device& device : devices) {
    if (!device.gpu || !done.insert(device.gpu->uuid).second) continue;
    cards_.try_emplace(device.gpu->uuid, device)
        .first->second.ask({.limits = device.card,
                            .keep_at_exit = settings_.keep_clocks,
                            .needs_temperature = settings_.temperature.pause != 0});
  }
}

void Engine::read_sensors() {
  for (DeviceRunner& runner : rig_.devices()) {
    if (const std::optional<GpuInfo>& gpu = runner.device().gpu) runner.set_sensors(cards_.at(gpu->uuid).readings());
  }
}

// A card that has no reading for the moment stays as it is.
void Engine::guard_against_heat() {
  const double pause_above = settings_.temperature.pause;
  const double resume_at =
      settings_.temperature.resume != 0 ? std::min(settings_.temperature.resume, pause_above) : pause_above;
  for (DeviceRunner& runner : rig_.devices()) {
    const Device& device = runner.device();
    if (!device.gpu || pause_above == 0) {
      runner.hold(Hold::by_heat, false);
      continue;
    }
    const std::optional<u32> celsius = runner.sensors().celsius;
    if (!celsius) continue;
    if (!runner.is_held(Hold::by_heat) && *celsius > pause_above) {
      log::warning("{}: temperature too high ({} C), pausing until it is down to {:g} C", device.label, *celsius,
                   resume_at);
      runner.hold(Hold::by_heat, true);
    } else if (runner.is_held(Hold::by_heat) && *celsius <= resume_at) {
      log::info("{}: cooled down to {} C, resuming", device.label, *celsius);
      runner.hold(Hold::by_heat, false);
    }
  }
}

void Engine::record_history(double now) {
  if (now < next_sample_) return;
  next_sample_ = now + sample_seconds;
  const Status status = present_status(now);
  history_.push_back({std::time(nullptr), status.counted_rate, status.audited_rate, status.pool_side_rate});
  if (history_.size() > samples_kept) history_.pop_front();
}

Status Engine::present_status(double now) const {
  Status status{.uptime_seconds = now - started_};
  if (rig_.algorithm() != nullptr) status.algorithm = rig_.algorithm()->name;
  for (const DeviceRunner& runner : rig_.devices()) {
    const DeviceStatus& device = status.devices.emplace_back(runner.status(now));
    status.counted_rate += device.counted_rate;
    status.audited_rate += device.audited_rate;
  }
  task_.describe(status, now);
  return status;
}

Status Engine::status() {
  const std::scoped_lock lock(mutex_);
  Status status = present_status(monotonic_seconds());
  status.history.assign(history_.begin(), history_.end());
  return status;
}

bool Engine::set_paused(std::optional<size_t> device, bool paused) {
  const std::scoped_lock lock(mutex_);
  std::span<DeviceRunner> chosen = rig_.devices();
  if (device && *device >= chosen.size()) return false;
  if (device) chosen = chosen.subspan(*device, 1);
  for (DeviceRunner& runner : chosen) {
    if (runner.is_held(Hold::by_operator) != paused) {
      log::info("{}: {} by the operator", runner.device().label, paused ? "paused" : "resumed");
    }
    runner.hold(Hold::by_operator, paused);
    if (!paused) runner.forget_failures();
  }
  return true;
}

bool Engine::switch_pool(std::optional<size_t> pool) {
  const std::scoped_lock lock(mutex_);
  return task_.switch_pool(pool);
}

void Engine::quit() {
  const std::scoped_lock lock(mutex_);
  quit_ = true;
}

}  // namespace warpminer
