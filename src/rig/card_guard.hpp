// Decides whether one card may mine, and has its controls steered. A limit that was asked for and does not hold stops
// the card.
#pragma once

#include "src/rig/card_steering.hpp"
#include "src/rig/energy_meter.hpp"
#include "src/rig/heat_guard.hpp"

namespace warpminer {

// Why the guard of a card with these readings would not let it mine, with the cure. Empty if it would.
std::string foreseen_stop(const CardSettings& limits, const SensorReadings& sensors, bool may_set_cards);

class CardGuard {
 public:
  CardGuard(std::string label, const FaultPolicy& policy, double now);

  [[nodiscard]] const std::string& label() const { return label_; }

  void set_rules(const CardRules& rules);

  // Logs what has changed, as does judge().
  void hear(const message::CardReport& report, double now);

  // The report of a keeper that is leaving has no readings.
  void hear_last(const message::CardReport& report) { steering_.hear_changes(report); }

  // Call it several times a second. It also renews wishes().
  CardView judge(CardUse use, double now);
  [[nodiscard]] const message::Wishes& wishes() const { return steering_.wishes(); }

 private:
  enum class Stop : u8 { none, power_refused, power_unconfirmed, no_sensor, no_reading, hot, memory_hot };

  [[nodiscard]] const CardSettings& limits() const { return steering_.rules().limits; }
  [[nodiscard]] bool lacks_memory_sensor() const;
  [[nodiscard]] Stop find_stop(HeatGuard::Verdict core, HeatGuard::Verdict memory, double now) const;
  [[nodiscard]] DeviceState state_for(Stop stop, double now) const;
  [[nodiscard]] std::string reason_for(Stop stop) const;
  void announce(Stop stop);

  std::string label_;
  FaultPolicy policy_;
  HeatGuard heat_;
  HeatGuard memory_heat_;
  CardSteering steering_;
  EnergyMeter energy_;

  double wanted_since_;
  Stop stop_ = Stop::none;
  bool lacked_memory_sensor_ = false;

  std::optional<message::CardReport> report_;
  double reported_at_;  // or the start
  bool is_silent_ = false;
};

}  // namespace warpminer
