#include "src/alerts/card_watch.hpp"

#include <fmt/core.h>

#include "src/console/rate.hpp"
#include "src/status/health.hpp"

namespace warpminer {
namespace {

using enum EventKind;
using enum Symptom::Verdict;

// As in the rules for Prometheus.
constexpr u32 hottest_celsius = 83;

bool is_mining(const DeviceStatus& device) { return device.state == DeviceState::mining; }

bool is_same_card(const DeviceStatus& a, const DeviceStatus& b) { return a.gpu && b.gpu && a.gpu->uuid == b.gpu->uuid; }

bool is_first_on_its_card(const DeviceStatus& device, const Status& status) {
  const auto first = std::ranges::find_if(status.devices, [&](const auto& d) { return is_same_card(d, device); });
  return first != status.devices.end() && &*first == &device;
}

// Whether its rate is all that the card can do. A CPU's never is, as it serves other programs too.
bool runs_freely(const DeviceStatus& device, const Status& status) {
  const auto mines_there = [&](const DeviceStatus& other) { return is_same_card(other, device) && is_mining(other); };
  return is_mining(device) && device.hold == Hold::none && device.dataset_built.value_or(1) >= 1 &&
         std::ranges::count_if(status.devices, mines_there) == 1;
}

}  // namespace

CardWatch::CardWatch(std::string subject, const DeviceStatus& device, const AlertTimes& times)
    : subject_(std::move(subject)),
      times_(times),
      failures_(device.failures),
      dataset_faults_(device.dataset_faults),
      settings_changes_(device.settings_changes) {}

std::vector<Symptom> CardWatch::look(const DeviceStatus& device, const Status& status, double seconds,
                                     const Troubles& troubles, Incidents& incidents) {
  incidents.add(subject_,
                symptom(device, dataset_spoiled, ill, "had faults in its dataset. Lower its memory clock").event,
                increase(dataset_faults_, device.dataset_faults));

  std::vector symptoms{failure(device, troubles), instability(device), shortage(device),
                       slowness(device, status, seconds)};
  if (is_first_on_its_card(device, status)) symptoms.push_back(heat(device));
  if (device.hold == Hold::ordered) {
    for (Symptom& each : symptoms) each.verdict = unknown;
  }
  return symptoms;
}

Symptom CardWatch::symptom(const DeviceStatus& device, EventKind kind, Symptom::Verdict verdict, std::string_view words,
                           double grace) const {
  const std::string pci = device.gpu ? device.gpu->pci_address : "";
  return {.subject = subject_,
          .verdict = verdict,
          .event = {.kind = kind,
                    .message = fmt::format("{}{} {}", device.label, pci.empty() ? "" : " (" + pci + ")", words),
                    .device = device.label,
                    .pci = pci},
          .grace = grace};
}

Symptom CardWatch::well_if_mining(const DeviceStatus& device, EventKind kind, std::string_view words) const {
  return symptom(device, kind, is_mining(device) ? well : unknown, words);
}

// Every failure is told, even one that a restart cures at once. The grace lets the message say how it went on.
Symptom CardWatch::failure(const DeviceStatus& device, const Troubles& troubles) {
  const bool failed_anew = increase(failures_, device.failures) != 0;
  has_untold_failure_ = failed_anew || (has_untold_failure_ && !troubles.is_open(card_failed, subject_));

  if (device.state == DeviceState::failed) return symptom(device, card_failed, ill, "has failed: " + device.reason);
  if (device.state == DeviceState::restarting) {
    return symptom(device, card_failed, ill, "has failed: " + device.reason, times_.grace);
  }
  if (has_untold_failure_) {
    return symptom(device, card_failed, ill, "failed, and was restarted: " + device.last_failure, times_.grace);
  }
  if (device.state == DeviceState::starting) {
    return symptom(device, card_failed, ill, "does not get started: " + device.reason, 2 * times_.long_grace);
  }
  if (device.hold == Hold::unguarded || device.hold == Hold::unmatched) {
    return symptom(device, card_failed, ill, "does not mine: " + device.reason, times_.grace);
  }
  return well_if_mining(device, card_failed, "mines again");
}

Symptom CardWatch::instability(const DeviceStatus& device) const {
  if (!device.unstable || !is_mining(device)) return well_if_mining(device, card_unstable, "is stable again");
  return symptom(device, card_unstable, ill,
                 fmt::format("is unstable: the audit confirms {} of its {}. Lower its clocks",
                             format_rate(device.audited_rate), format_rate(device.counted_rate)),
                 times_.grace);
}

Symptom CardWatch::heat(const DeviceStatus& device) const {
  if (device.hold == Hold::heat) return symptom(device, card_hot, ill, "is too hot: " + device.reason);
  const SensorReadings& sensors = device.sensors;
  const std::string reading = sensors.celsius ? fmt::format(", at {} C", *sensors.celsius) : "";
  const bool is_throttled = sensors.throttling.find("temperature") != std::string::npos;
  if (!is_throttled && sensors.celsius <= hottest_celsius) {
    return well_if_mining(device, card_hot, "has cooled down, and mines" + reading);
  }
  return symptom(device, card_hot, ill,
                 fmt::format("is hot{}{}. Check its fans, or lower its power limit", reading,
                             is_throttled ? ", and its driver slows it down" : ""),
                 times_.long_grace);
}

Symptom CardWatch::shortage(const DeviceStatus& device) const {
  if (device.hold == Hold::memory) {
    return symptom(device, dataset_too_large, ill, "does not mine: " + device.reason, times_.grace);
  }
  return well_if_mining(device, dataset_too_large, "has room for the dataset, and mines again");
}

Symptom CardWatch::slowness(const DeviceStatus& device, const Status& status, double seconds) {
  // Another program may have set the power limit.
  const std::optional<u32> limit = device.sensors.limit_milliwatts;
  const bool has_new_limit = limit && std::exchange(limit_milliwatts_, limit).value_or(*limit) != *limit;
  if (increase(settings_changes_, device.settings_changes) != 0 || has_new_limit) {
    rates_.clear();
    steady_seconds_ = 0;
  }

  const PoolStatus* pool = active_pool(status, device.group);
  const Algorithm* algorithm = pool != nullptr && pool->state == PoolStatus::State::ready ? pool->algorithm : nullptr;
  const bool is_steady = std::exchange(algorithm_, algorithm) == algorithm && runs_freely(device, status);
  steady_seconds_ = is_steady ? steady_seconds_ + seconds : 0;
  // A status's rate is itself an average, which still holds the pause before.
  if (algorithm == nullptr || steady_seconds_ < times_.rate_span / 20) return symptom(device, card_slow, unknown, "");

  UsualRate& usual = rates_.try_emplace(algorithm, times_.rate_span).first->second;
  usual.add(device.steady_rate(), seconds);
  if (!usual.comparison()) return symptom(device, card_slow, well, "mines in another way now, and is measured afresh");
  const auto [rate, before, is_slow] = *usual.comparison();
  const std::string figures = fmt::format("{} on {}{}, where it usually does {}", format_rate(rate), algorithm->name,
                                          algorithm->orders ? " in the benchmark's order" : "", format_rate(before));
  if (!is_slow) return symptom(device, card_slow, well, "is up to speed again: " + figures);
  const std::string& brake = device.sensors.throttling;
  return symptom(device, card_slow, ill,
                 fmt::format("is slow: {}{}{}", figures, brake.empty() ? "" : ". Its clocks are held by: ", brake));
}

}  // namespace warpminer
