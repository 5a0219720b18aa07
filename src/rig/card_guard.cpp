#include "src/rig/card_guard.hpp"

#include <algorithm>
#include <utility>

#include "src/console/log.hpp"

namespace warpminer {
namespace {

using enum CardControl;
using Heat = HeatGuard::Verdict;

constexpr std::string_view no_sensor =
    "it tells no temperature, so --max-temp cannot protect it. Mend NVML, or leave out --max-temp";
constexpr std::string_view no_memory_sensor = "NVML tells no memory temperature, so --max-mem-temp cannot protect it";

// Nothing waits for a fan's speed, which may change every second.
bool are_alike(ControlValues a, ControlValues b) {
  if (a[fan] && b[fan]) a[fan] = b[fan];
  return a == b;
}

}  // namespace

std::string foreseen_stop(const CardSettings& limits, const SensorReadings& sensors, bool may_set_cards) {
  if (limits.temperature.pause != 0 && !sensors.celsius) return std::string(no_sensor);
  const std::optional<int> watts = limits.power_limit_watts;
  if (!watts) return "";
  if (!sensors.limit_milliwatts) return "NVML tells no power limit of it. Mend NVML, or leave out --plimit";
  if (may_set_cards || *sensors.limit_milliwatts <= *watts * 1000.0) return "";
  return fmt::format("only root may set its power limit. Run as root, set it to {} W beforehand, or leave out --plimit",
                     *watts);
}

CardGuard::CardGuard(std::string label, const FaultPolicy& policy, double now)
    : label_(std::move(label)),
      policy_(policy),
      heat_(policy, now),
      memory_heat_(policy, now),
      steering_(label_, policy),
      wanted_since_(now),
      reported_at_(now) {}

void CardGuard::set_rules(const CardRules& rules) {
  steering_.set_rules(rules);
  heat_.set_limit(rules.limits.temperature);
  memory_heat_.set_limit({.pause = rules.limits.max_memory_celsius});
}

void CardGuard::hear(const message::CardReport& report, double now) {
  if (!report.problem.empty() && (!report_ || report_->problem != report.problem)) {
    log::warning("{} has no sensors: {}", label_, report.problem);
  }
  steering_.hear(report, now);
  heat_.take(report.readings.celsius, now);
  memory_heat_.take(report.readings.memory_celsius, now);
  energy_.take(report.readings.milliwatts, now);
  report_ = report;
  reported_at_ = now;
}

// Most cards are like that, so it does not stop one.
bool CardGuard::lacks_memory_sensor() const {
  return limits().max_memory_celsius != 0 && report_ && !memory_heat_.was_ever_read();
}

CardView CardGuard::judge(CardUse use, double now) {
  const bool is_silent = now > reported_at_ + policy_.sensor_seconds;
  if (is_silent && !is_silent_) log::warning("{} has no readings: NVML does not answer", label_);
  is_silent_ = is_silent;
  if (!std::exchange(lacked_memory_sensor_, lacks_memory_sensor()) && lacked_memory_sensor_) {
    log::warning("{}: {}", label_, no_memory_sensor);
  }

  const Heat core = heat_.judge(now);
  const Heat memory = lacks_memory_sensor() ? Heat::safe : memory_heat_.judge(now);
  const auto either_is = [&](Heat heat) { return core == heat || memory == heat; };
  const ControlValues earlier = wishes().now;
  steering_.steer(
      use, {std::min(heat_.margin(), memory_heat_.margin()), either_is(Heat::hot) || either_is(Heat::silent)}, now);
  if (!are_alike(earlier, wishes().now)) wanted_since_ = now;

  const Stop stop = find_stop(core, memory, now);
  if (stop != stop_) announce(stop);
  stop_ = stop;

  CardView view{.sensors = report_ && !is_silent ? report_->readings : SensorReadings(), .joules = energy_.joules()};
  view.awaits_sensors = !report_ && !is_silent;
  view.refusal = steering_.tuning_refusal();
  if (steering_.lowers_power()) view.cause = Hold::heat;
  const bool is_done = are_alike(wishes().now, report_ ? report_->wanted : ControlValues());
  if (stop != Stop::none) {
    view.hold = state_for(stop, now);
    view.cause = stop == Stop::hot || stop == Stop::memory_hot ? Hold::heat : Hold::unguarded;
    view.reason = reason_for(stop);
  } else if (either_is(Heat::unread) || (!is_done && now <= wanted_since_ + policy_.sensor_seconds)) {
    view.is_settled = false;
    view.reason = "waits for NVML to read and set the card";
  } else {
    view.reason = steering_.shortfall();
    if (view.reason.empty() && lacks_memory_sensor()) view.reason = no_memory_sensor;
  }
  return view;
}

CardGuard::Stop CardGuard::find_stop(Heat core, Heat memory, double now) const {
  const std::optional<int> watts = limits().power_limit_watts;
  const bool was_tried = report_ && report_->wanted[power_limit] == wishes().now[power_limit];
  if (watts && was_tried && !steering_.power_refusal().empty()) {
    const std::optional<u32> milliwatts = report_->readings.limit_milliwatts;
    if (!milliwatts || *milliwatts > *watts * 1000.0) return Stop::power_refused;
  }
  if (core == Heat::no_sensor) return Stop::no_sensor;
  if (core == Heat::silent || memory == Heat::silent) return Stop::no_reading;
  if (core == Heat::hot) return Stop::hot;
  if (memory == Heat::hot) return Stop::memory_hot;
  const bool is_overdue = now > wanted_since_ + policy_.sensor_seconds;
  return watts && !was_tried && is_overdue ? Stop::power_unconfirmed : Stop::none;
}

DeviceState CardGuard::state_for(Stop stop, double now) const {
  if (stop == Stop::power_refused || stop == Stop::no_sensor) return DeviceState::failed;
  // On a large rig the driver may take long to wake every card.
  if (!report_ && now < reported_at_ + policy_.start_seconds) return DeviceState::starting;
  return stop == Stop::power_unconfirmed ? DeviceState::paused : DeviceState::cooling;
}

std::string CardGuard::reason_for(Stop stop) const {
  switch (stop) {
    case Stop::power_refused:
      return fmt::format("its power limit cannot be set: {}. Set it to {} W beforehand, or leave out --plimit",
                         steering_.power_refusal(), limits().power_limit_watts.value_or(0));
    case Stop::power_unconfirmed:
      return "its power limit is not set, as NVML does not answer";
    case Stop::no_sensor:
      return std::string(no_sensor);
    case Stop::no_reading:
      return "no temperature is coming from it, so its heat limit cannot protect it";
    case Stop::hot:
      return fmt::format("at {} C, it rests for {:g} s or more, until it is down to {:g} C", heat_.celsius(),
                         policy_.cooling_seconds, heat_.resume_celsius());
    case Stop::memory_hot:
      return fmt::format("with its memory at {} C, it rests for {:g} s or more, until that is down to {:g} C",
                         memory_heat_.celsius(), policy_.cooling_seconds, memory_heat_.resume_celsius());
    case Stop::none:
      break;
  }
  return "";
}

void CardGuard::announce(Stop stop) {
  if (stop == Stop::hot || stop == Stop::memory_hot) {
    const HeatGuard& heat = stop == Stop::hot ? heat_ : memory_heat_;
    log::warning("{}: {}temperature too high ({} C), pausing until it is down to {:g} C", label_,
                 stop == Stop::hot ? "" : "memory ", heat.celsius(), heat.resume_celsius());
  } else if (stop == Stop::power_refused || stop == Stop::no_sensor) {
    log::error("{} does not mine: {}", label_, reason_for(stop));
  } else if (stop != Stop::none) {
    log::warning("{} is pausing: {}", label_, reason_for(stop));
  } else if (stop_ == Stop::hot && limits().temperature.pause != 0) {
    log::info("{}: cooled down to {} C, resuming", label_, heat_.celsius());
  } else {
    log::info("{}: nothing holds it back any more, resuming", label_);
  }
}

}  // namespace warpminer
