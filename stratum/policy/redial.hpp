// The one place that decides when a pool may be dialled again, and when its retries are used up.
#pragma once

#include "stratum/pool_settings.hpp"

namespace warpminer {

class Redial {
 public:
  static constexpr int max_redirects = 5;

  explicit Redial(const PoolSettings& settings) : settings_(settings) {}

  // True if it may be dialled now, which is then taken to happen.
  bool take_turn(double now);

  // The next attempt will differ from the last: another dialect, or a request less. The caller has only so many.
  void detour(double now);

  // False, and nothing is planned, if there have been too many with no fruitful session between them.
  bool redirect(double wait_seconds, double now);

  // A connection that had work has ended. False, and nothing is planned, if it is the second fruitless one in a row.
  bool reconnect(bool fruitful, double now);

  // The next attempt waits this long.
  void pause(double seconds, double now) { next_ = now + seconds; }

  // As soon as the last attempt allows.
  void hurry(double now);

  void count_failure() { failures_++; }
  void count_success() { failures_ = redirects_ = 0; }
  [[nodiscard]] bool is_retrying() const { return failures_ > 0; }
  [[nodiscard]] bool has_run_out() const { return settings_.retries >= 0 && failures_ > settings_.retries; }

 private:
  void plan(double earliest, double spacing);

  const PoolSettings& settings_;
  std::optional<double> dialled_;
  double next_ = 0;
  int failures_ = 0;   // in a row
  int redirects_ = 0;  // likewise
  bool was_fruitless_ = false;
};

}  // namespace warpminer
