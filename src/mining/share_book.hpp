// Counts the shares and their fates, and writes ccminer's line for each.
#pragma once

#include <deque>

#include "src/audit/rate_meter.hpp"
#include "src/status/status.hpp"

namespace warpminer {

class ShareBook {
 public:
  explicit ShareBook(size_t devices) : by_device_(devices) {}

  // The pool-side rate starts afresh, since the work of two algorithms cannot be added.
  void count_work_of(const Algorithm& algorithm, double now);

  void found(const Share& share);
  void settle(const Verdict& verdict, double now);

  // Call it after settle().
  void log_verdict(const Verdict& verdict, double rig_rate, bool show_difficulty) const;

  [[nodiscard]] u64 answered() const { return answered_; }
  [[nodiscard]] u64 unsettled() const;

  // The status must have its pools.
  void describe(Status& status, double now) const;

 private:
  PoolWork& work_at(const std::string& pool, std::string_view algorithm);

  ShareCounts total_;
  std::vector<PoolWork> work_;
  std::vector<ShareCounts> by_device_;
  u64 answered_ = 0;
  std::deque<std::pair<PoolId, ShareRecord>> recent_;
  const Algorithm* algorithm_ = nullptr;
  RateMeter accepted_work_{600};
};

}  // namespace warpminer
