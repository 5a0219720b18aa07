#include "src/tune/card_tuner.hpp"

#include <fmt/ranges.h>

#include "src/console/log.hpp"
#include "src/console/rate.hpp"

namespace warpminer {
namespace {

constexpr double settling_part = 0.2;  // of a step: NVML's watts are a mean, and lag
constexpr double longest_cooling_seconds = 300;
constexpr int first_to_lock_core = 7;  // Volta

u64 faults_of(const DeviceStatus& status) { return status.failures + status.dataset_faults; }

}  // namespace

std::string describe(const Trial& trial) {
  std::vector<std::string> parts;
  if (trial.core_mhz) parts.push_back(fmt::format("core {} MHz", *trial.core_mhz));
  if (trial.memory_offset != 0) parts.push_back(fmt::format("memory +{}", trial.memory_offset));
  if (trial.limit_watts) parts.push_back(fmt::format("limit {} W", *trial.limit_watts));
  return parts.empty() ? "as it is" : fmt::format("{}", fmt::join(parts, ", "));
}

CardTuner::CardTuner(DeviceRunner& runner, const TuneSettings& settings)
    : runner_(runner),
      plan_(runner.device().card),
      step_seconds_(settings.step_seconds),
      sets_memory_(settings.most_memory_offset > 0),
      search_(settings, runner.device().gpu->compute_major >= first_to_lock_core),
      core_mhz_(runner.device().gpu->core_clock_mhz) {}

// A new worker owes nothing to the trial that the last one failed in.
void CardTuner::begin_trial(double now) {
  const Trial& trial = *search_.next();
  CardPlan plan = plan_;
  plan.base.locked_core_mhz = trial.core_mhz;
  if (sets_memory_) plan.base.memory_offset_mhz = trial.memory_offset;
  if (trial.limit_watts) plan.base.power_limit_watts = trial.limit_watts;
  runner_.set_card_settings(plan);
  if (!search_.results().empty() && !search_.results().back().is_sound) runner_.start_afresh();
  began_ = unsteady_at_ = now;
  const DeviceStatus status = runner_.status(now);
  faults_before_ = faults_of(status);
  wrong_before_ = status.wrong_results;
  is_measuring_ = has_been_cool_ = false;
}

void CardTuner::step(double now) {
  if (is_done_) return;
  if (!began_) begin_trial(now);
  const DeviceStatus status = runner_.status(now);
  const bool is_at_work = status.state == DeviceState::mining || status.state == DeviceState::waiting;
  if (is_at_work && status.sensors.core_mhz) core_mhz_ = int(*status.sensors.core_mhz);
  limit_watts_ = int(status.sensors.limit_milliwatts.value_or(0) / 1000);

  if (!is_at_work) wrong_before_ = status.wrong_results;  // those of a worker that has ended may come late
  if (faults_of(status) != faults_before_ || status.wrong_results != wrong_before_) {
    return end_trial(is_at_work ? "wrong results" : status.last_failure, now);
  }
  if (status.state == DeviceState::failed || status.hold == Hold::memory || status.hold == Hold::unguarded ||
      (is_measuring_ && !status.sensors.milliwatts)) {
    log::error("{} cannot be tuned: {}", status.label, is_at_work ? "it tells no power" : status.reason);
    return finish();
  }
  if (!runner_.card_refusal().empty()) {
    log::error("{} cannot be tuned: it refuses a setting of the step '{}': {}", status.label, describe(*search_.next()),
               runner_.card_refusal());
    return finish();
  }
  // The heat that it begins with is the last trial's.
  const bool is_hot = status.hold == Hold::heat;
  if (is_hot && (has_been_cool_ || now > *began_ + longest_cooling_seconds)) return end_trial("too hot", now);
  has_been_cool_ = has_been_cool_ || (is_at_work && !is_hot);
  const bool is_searching = is_at_work && !runner_.is_building();
  if (!is_searching) tries_kernels_until_ = now + runner_.tuning_seconds();
  if (!is_searching || now < tries_kernels_until_ || is_hot || !runner_.has_its_settings() || status.awaits_sensors) {
    unsteady_at_ = now;
    is_measuring_ = false;
  } else if (!is_measuring_ && now >= unsteady_at_ + settling_part * step_seconds_) {
    is_measuring_ = true;
    runner_.start_measuring();
    watts_sum_ = samples_ = 0;
  } else if (is_measuring_) {
    watts_sum_ += *status.sensors.milliwatts / 1000.0;
    samples_++;
    const auto [tally, rate] = runner_.measurement();
    if (now >= unsteady_at_ + step_seconds_ && rate > 0) end_trial(tally.hits_agree() ? "" : "too few hits", now);
  }
}

void CardTuner::end_trial(std::string_view flaw, double now) {
  TrialResult result{
      .trial = *search_.next(), .is_sound = flaw.empty(), .core_mhz = core_mhz_, .limit_watts = limit_watts_};
  std::string outcome = fmt::format("UNSTABLE ({}), so it backs off", flaw);
  if (result.is_sound) {
    result.rate = runner_.measurement().hashes_per_second;
    result.watts = std::max(watts_sum_ / samples_, 1.0);
    outcome = fmt::format("{}, {:.0f} W, {}", format_rate(result.rate), result.watts,
                          format_efficiency(result.rate / result.watts));
  }
  search_.take(result);
  log::info("{}, step {} of {} at most, {}: {}", runner_.device().label, search_.results().size(),
            ClockSearch::most_steps, describe(result.trial), outcome);
  if (search_.next()) return begin_trial(now);
  if (!search_.winner())
    log::error("{} has no setting that passed twice. Check its riser, its power and its cooling",
               runner_.device().label);
  finish();
}

void CardTuner::finish() {
  is_done_ = true;
  runner_.set_card_settings(plan_);
  runner_.set_member(false);
}

}  // namespace warpminer
