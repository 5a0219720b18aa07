#include "src/worker/batch_sizer.hpp"

#include <algorithm>

namespace warpminer {

BatchSizer::BatchSizer(BatchLimits limits, Pacing pacing) : limits_(limits), pacing_(pacing) {
  if (pacing.fixed_batch != 0) limits_.most = std::min(limits.most, pacing.fixed_batch);
  limits_.granularity = std::min(limits.granularity, limits_.most);
  ceiling_ = limits_.granularity;
}

u64 BatchSizer::size(double cost) const {
  if (pacing_.fixed_batch != 0) return ceiling_;
  const auto wanted = u64(std::min(hashes_per_second() / cost * pacing_.batch_seconds, double(ceiling_)));
  return std::max(wanted - wanted % limits_.granularity, limits_.granularity);
}

void BatchSizer::record(u64 hashes, double seconds, double cost) {
  // One wrong reading must not start a batch that takes seconds.
  constexpr u64 most_growth = 8;
  ceiling_ = std::min(limits_.most, size(cost) * most_growth);

  // Batches that overlap end unevenly, so sums are smoothed, not quotients.
  constexpr double memory = 0.75;
  hashes_ = hashes_ * memory + double(hashes) * cost;
  seconds_ = seconds_ * memory + seconds;
}

}  // namespace warpminer
