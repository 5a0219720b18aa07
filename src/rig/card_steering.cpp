#include "src/rig/card_steering.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "src/console/log.hpp"
#include "src/keeper/changes.hpp"

namespace warpminer {

using enum CardControl;

void CardSteering::set_rules(const CardRules& rules) {
  const CardSettings earlier = std::exchange(rules_, rules).limits;
  const std::optional<FanSetting>& wanted = rules.limits.fan;
  if (wanted == earlier.fan) return;
  fan_.reset();
  if (wanted && wanted->target != FanSetting::Target::none) fan_.emplace(*wanted, policy_.sensor_seconds);
  is_fan_announced_ = is_fan_blind_ = false;
}

void CardSteering::hear_changes(const message::CardReport& report) {
  for (const message::Change& change : report.changes) {
    if (is_news(change)) {
      log_change(label_, change);
      if (change.control != power_limit && change.control != fan && change.refusal.empty()) reports_under_load_ = 0;
    }
    last_[size_t(change.control)] = change;
  }
}

void CardSteering::hear(const message::CardReport& report, double now) {
  hear_changes(report);
  log_clocks(report.readings);
  if (!fan_) return;

  const bool is_for_memory = fan_->target().target == FanSetting::Target::memory;
  const std::optional<u32> celsius = is_for_memory ? report.readings.memory_celsius : report.readings.celsius;
  if (celsius) fan_->take(*celsius, use_.is_mining, now);
  if (!std::exchange(is_fan_blind_, !celsius) && !celsius) {
    log::warning("{} tells no {}temperature for its fan to hold, so {}", label_, is_for_memory ? "memory " : "",
                 fan_->percent(now) ? "the fan goes to full if that lasts" : "the driver keeps the fan");
  }
  if (celsius && !std::exchange(is_fan_announced_, true))
    log::info("{}: {}", label_, describe({.fan = fan_->target()}));
}

bool CardSteering::is_news(const message::Change& change) {
  const message::Change& last = last_[size_t(change.control)];
  const bool is_fan_step = change.control == fan && fan_ && change.wanted;
  const bool lifts = change.wanted == 0 && rules_.limits.memory_offset_mhz > 0 && !lacks_offsets_;
  const bool puts_back = last.wanted == 0 && change.wanted > 0 && change.wanted == announced_offset_;
  if (is_fan_step || (change.control == memory_offset && (lifts || puts_back))) {
    return !change.refusal.empty() && change.refusal != last.refusal;
  }
  if (change.control == memory_offset) announced_offset_ = change.wanted;
  return true;
}

// An idle card's clocks show nothing of a setting.
void CardSteering::log_clocks(const SensorReadings& sensors) {
  if (!reports_under_load_) return;
  reports_under_load_ = use_.is_mining && !is_offset_lifted_ ? *reports_under_load_ + 1 : 0;
  if (*reports_under_load_ < 2 || !sensors.core_mhz || !sensors.memory_mhz) return;
  reports_under_load_.reset();
  log::info("{}: under load, the core clock reads {} MHz and the memory clock {} MHz", label_, *sensors.core_mhz,
            *sensors.memory_mhz);
}

void CardSteering::steer(CardUse use, CardHeat heat, double now) {
  use_ = use;
  const CardSettings& limits = rules_.limits;
  ControlValues wanted;
  wanted[power_limit] = limits.power_limit_watts;
  wanted[locked_core] = limits.locked_core_mhz;
  wanted[locked_memory] = limits.locked_memory_mhz;
  wanted[core_offset] = limits.core_offset_mhz;
  wanted[memory_offset] = limits.memory_offset_mhz;
  drop_failed_offsets(wanted);
  // Never the fan: left at a fixed speed, it could let the next program overheat the card.
  wishes_.at_exit = rules_.keep_at_exit ? wanted : ControlValues();

  wanted[power_limit] = watts(heat, now);
  wanted[fan] = fan_percent(heat, now);
  // An offset that is stable for mining can still spoil a dataset as it is written.
  is_offset_lifted_ = use.lacks_dataset && wanted[memory_offset] > 0;
  if (is_offset_lifted_) wanted[memory_offset] = 0;
  // Locked clocks keep a card from its idle state.
  if (use.is_off_duty) wanted[locked_core] = wanted[locked_memory] = std::nullopt;
  wishes_.now = wanted;
}

void CardSteering::drop_failed_offsets(ControlValues& wanted) {
  const bool lacks_offsets = use_.has_failed && (wanted[core_offset] > 0 || wanted[memory_offset] > 0);
  for (const CardControl offset : {core_offset, memory_offset}) {
    // Under --keep-clocks, what was found on the card may be the same offset, from an earlier run.
    if (lacks_offsets && wanted[offset] > 0) wanted[offset] = rules_.keep_at_exit ? std::optional(0) : std::nullopt;
  }
  if (lacks_offsets && !lacks_offsets_) {
    log::warning("{} goes on without its clock offsets, since it failed with them. Lower them and reload, or resume it",
                 label_);
  }
  lacks_offsets_ = lacks_offsets;
}

std::optional<int> CardSteering::watts(CardHeat heat, double now) {
  const std::optional<int> limit = rules_.limits.power_limit_watts;
  const message::Change& last = last_[size_t(power_limit)];
  if (last.refusal.empty() && last.value < last.wanted) most_watts_ = last.value;
  const auto present = [&] { return backoff_.is_lowered() ? backoff_.watts_of(std::min(*limit, most_watts_)) : limit; };
  const bool was_lowered = backoff_.is_lowered();
  if (!limit || !last.refusal.empty() || std::isinf(heat.margin)) {
    backoff_ = {};
  } else if (use_.is_mining) {
    // A card that has more than was asked for is at the least that it allows.
    backoff_.steer(heat.margin, last.wanted == present() && last.value <= present(), now);
  } else {
    backoff_.hold(now);
  }
  if (backoff_.is_lowered() && !was_lowered) {
    log::warning("{} is near its heat limit, so its power limit is lowered until it has cooled", label_);
  }
  return present();
}

std::optional<int> CardSteering::fan_percent(CardHeat heat, double now) const {
  if (!rules_.limits.fan) return std::nullopt;
  if (heat.is_unsafe) return 100;
  return fan_ ? fan_->percent(now) : rules_.limits.fan->most_percent;
}

std::string CardSteering::tuning_refusal() const {
  for (const CardControl control : {locked_core, memory_offset, power_limit}) {
    const message::Change& last = last_[size_t(control)];
    if (wishes_.now[control] && last.wanted == wishes_.now[control] && !last.refusal.empty()) return last.refusal;
  }
  return "";
}

std::string CardSteering::shortfall() const {
  if (lacks_offsets_) return "without its clock offsets, since it failed with them";
  if (backoff_.is_lowered()) {
    return fmt::format("its power limit is lowered to {} W, as it was near its heat limit",
                       last_[size_t(power_limit)].value);
  }
  if (is_fan_blind_) return "its fan has no temperature to hold";
  return is_offset_lifted_ && use_.is_mining ? "without its memory offset until its dataset is built" : "";
}

}  // namespace warpminer
