#include "algos/search/variant_tuner.hpp"

#include <algorithm>

namespace warpminer {
namespace {

constexpr int trials_each = 4;
constexpr double shortest_trial_seconds = 0.004;  // a shorter batch mostly measures its start and its tail
constexpr int most_short_batches = 200;           // then the batches are too short to tell, and the default stays
constexpr double margin = 1.01;                   // within it, the default wins

}  // namespace

VariantTuner::VariantTuner(size_t variants, std::optional<size_t> fixed, double sustained_seconds)
    : trials_(variants), chosen_(variants == 1 ? 0 : fixed), sustained_seconds_(sustained_seconds) {}

bool VariantTuner::is_finished(const Trials& trials) const {
  return trials.count >= trials_each && trials.seconds >= sustained_seconds_;
}

size_t VariantTuner::next() const {
  const auto progress = [&](const Trials& trials) {
    return sustained_seconds_ > 0 ? int(is_finished(trials)) : trials.count;
  };
  return chosen_.value_or(std::ranges::min_element(trials_, {}, progress) - trials_.begin());
}

void VariantTuner::record(size_t variant, u64 nonces, double seconds) {
  if (settled()) return;
  Trials& trials = trials_[variant];
  if (seconds < shortest_trial_seconds) {
    short_batches_++;
  } else {
    trials.count++;
    trials.seconds += seconds;
    const double favoured_nonces = double(nonces) * (variant == 0 ? margin : 1);
    if (sustained_seconds_ == 0) {
      trials.rate = std::max(trials.rate, favoured_nonces / seconds);
    } else if (trials.seconds > sustained_seconds_ / 2) {
      trials.rate = (trials.counted_nonces += favoured_nonces) / (trials.counted_seconds += seconds);
    }
  }
  if (is_finished(trials_[next()]) || short_batches_ == most_short_batches) {
    chosen_ = std::ranges::max_element(trials_, {}, &Trials::rate) - trials_.begin();
  }
}

std::shared_ptr<VariantTuner> TunerOfEachProgram::of(std::optional<u64> program) {
  const auto has_it = [&](const Kept& kept) { return kept.tuner && kept.program == program; };
  if (!has_it(kept_[0])) std::swap(kept_[0], kept_[1]);
  if (!has_it(kept_[0])) kept_[0] = {program, std::make_shared<VariantTuner>(untried_)};
  return kept_[0].tuner;
}

}  // namespace warpminer
