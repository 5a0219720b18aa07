// Looks for a pattern in a pool's verdicts: a wrong multiplier, a wrong algorithm, or a pool that takes nothing.
#pragma once

#include <limits>

#include "stratum/work_source.hpp"

namespace warpminer {

class RefusalWatch {
 public:
  static constexpr int fatal_streak = 10;

  explicit RefusalWatch(const PoolSettings& settings) : settings_(settings) {}

  // `excused` is for a stale share whose job had been replaced, which says nothing against the pool.
  void record(const Verdict& verdict, bool excused);

  // Once at most: the multiplier that would have avoided the refusals so far.
  std::optional<std::string> take_hint();

  // After so many bad verdicts in a row: their likely cause, and its cure. The count then starts again.
  std::optional<std::string> take_failure();

 private:
  void record_refusal(const Verdict& verdict, double margin);
  [[nodiscard]] std::optional<double> better_multiplier() const;
  [[nodiscard]] std::string cure() const;

  const PoolSettings& settings_;
  int streak_ = 0;
  Verdict::Outcome last_outcome_{};
  std::string last_reason_;

  // A share's margin is its difficulty over the announced one.
  u64 accepted_ = 0;
  u64 too_easy_ = 0;
  double least_accepted_margin_ = std::numeric_limits<double>::infinity();
  double most_refused_margin_ = 0;
  bool hinted_ = false;

  // Our difficulty of a refused share over the one that the pool states. It is steady if only the scales differ.
  double least_disagreement_ = std::numeric_limits<double>::infinity();
  double most_disagreement_ = 0;
};

}  // namespace warpminer
