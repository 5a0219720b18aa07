// Chooses among a searcher's kernels while it mines: each searches a few real batches, and the fastest stays.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "base/bytes.hpp"

namespace warpminer {

class VariantTuner {
 public:
  // Variant 0 is the default for the card. A `fixed` variant is used from the start, with no trials.
  //
  // Variants take turns, and each one's best batch counts. But a card's clock follows its power only after a while, so
  // variants that draw different power are given `sustained_seconds` each, in one stretch, whose second half counts.
  VariantTuner(size_t variants, std::optional<size_t> fixed, double sustained_seconds = 0);

  [[nodiscard]] bool settled() const { return chosen_.has_value(); }

  // For the next batch.
  [[nodiscard]] size_t next() const;

  void record(size_t variant, u64 nonces, double seconds);

 private:
  struct Trials {
    int count = 0;
    double seconds = 0;
    double counted_nonces = 0;
    double counted_seconds = 0;
    double rate = 0;
  };

  [[nodiscard]] bool is_finished(const Trials& trials) const;

  std::vector<Trials> trials_;
  std::optional<size_t> chosen_;
  double sustained_seconds_;
  int short_batches_ = 0;
};

// Where the kernels are compiled anew as the chain goes on, another variant may suit each program.
class TunerOfEachProgram {
 public:
  explicit TunerOfEachProgram(VariantTuner untried) : untried_(std::move(untried)) {}

  // Those of the last two are kept, as a pool's servers may disagree for a moment on the height. Searchers whose
  // kernels never change give no program.
  std::shared_ptr<VariantTuner> of(std::optional<u64> program);

 private:
  struct Kept {
    std::optional<u64> program;
    std::shared_ptr<VariantTuner> tuner;
  };

  VariantTuner untried_;
  std::array<Kept, 2> kept_;  // the later first
};

}  // namespace warpminer
