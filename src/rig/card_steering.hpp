// Decides what each control of one card should be: what its settings ask, as far as heat and its work allow.
#pragma once

#include "src/channel/messages.hpp"
#include "src/channel/platform.hpp"
#include "src/rig/card_view.hpp"
#include "src/rig/fan_controller.hpp"
#include "src/rig/power_backoff.hpp"

namespace warpminer {

struct CardRules {
  CardSettings limits;
  bool keep_at_exit = false;
};

struct CardHeat {
  double margin = 0;       // in degrees, below the nearer limit
  bool is_unsafe = false;  // too hot, or not known to be otherwise
};

class CardSteering {
 public:
  CardSteering(std::string label, const FaultPolicy& policy) : label_(std::move(label)), policy_(policy) {}

  [[nodiscard]] const CardRules& rules() const { return rules_; }
  void set_rules(const CardRules& rules);

  // Logs what the keeper did, but for the steps that come and go all day.
  void hear(const message::CardReport& report, double now);
  void hear_changes(const message::CardReport& report);

  // Renews wishes().
  void steer(CardUse use, CardHeat heat, double now);
  [[nodiscard]] const message::Wishes& wishes() const { return wishes_; }

  // Of the keeper's last attempt. Empty if that went well.
  [[nodiscard]] const std::string& power_refusal() const { return last_[size_t(CardControl::power_limit)].refusal; }

  [[nodiscard]] std::string tuning_refusal() const;

  [[nodiscard]] bool lowers_power() const { return backoff_.is_lowered(); }

  // In what the card falls short of its settings, or empty.
  [[nodiscard]] std::string shortfall() const;

 private:
  bool is_news(const message::Change& change);
  void log_clocks(const SensorReadings& sensors);
  void drop_failed_offsets(ControlValues& wanted);
  std::optional<int> watts(CardHeat heat, double now);
  [[nodiscard]] std::optional<int> fan_percent(CardHeat heat, double now) const;

  std::string label_;
  FaultPolicy policy_;
  CardRules rules_;
  CardUse use_;
  message::Wishes wishes_;
  std::optional<FanController> fan_;
  PowerBackoff backoff_;
  int most_watts_ = std::numeric_limits<int>::max();  // that the card allows, once that has shown
  bool lacks_offsets_ = false;
  bool is_offset_lifted_ = false;

  std::array<message::Change, card_controls.size()> last_;
  std::optional<int> announced_offset_;
  bool is_fan_announced_ = false;
  bool is_fan_blind_ = false;
  std::optional<int> reports_under_load_;  // since a clock was changed, until its effect is logged
};

}  // namespace warpminer
