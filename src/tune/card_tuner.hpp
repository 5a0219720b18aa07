// Runs one card's search: it sets each trial, lets the card settle, and measures.
#pragma once

#include "src/rig/device_runner.hpp"
#include "src/tune/clock_search.hpp"

namespace warpminer {

class CardTuner {
 public:
  CardTuner(DeviceRunner& runner, const TuneSettings& settings);

  // Call it after each turn of the rig. A card that is done rests, with the settings that it came with.
  void step(double now);

  [[nodiscard]] bool is_done() const { return is_done_; }
  [[nodiscard]] const ClockSearch& search() const { return search_; }

 private:
  void begin_trial(double now);
  void end_trial(std::string_view flaw, double now);
  void finish();

  DeviceRunner& runner_;
  CardPlan plan_;  // the user's
  double step_seconds_;
  bool sets_memory_;  // then to 0 as well, in case the card came with an offset
  ClockSearch search_;
  bool is_done_ = false;

  std::optional<double> began_;
  u64 faults_before_ = 0;
  u64 wrong_before_ = 0;
  double unsteady_at_ = 0;
  double tries_kernels_until_ = 0;
  bool is_measuring_ = false;
  bool has_been_cool_ = false;
  double watts_sum_ = 0;
  double samples_ = 0;
  int core_mhz_;  // under load; the nominal one until it has been read
  int limit_watts_ = 0;
};

// As "core 1200 MHz, limit 130 W", or "as it is".
std::string describe(const Trial& trial);

}  // namespace warpminer
