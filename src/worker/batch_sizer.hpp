// How many nonces to give a searcher at a time.
#pragma once

#include "algos/searcher.hpp"

namespace warpminer {

struct Pacing {
  // Each batch wakes the host, and a new job waits for the two in flight.
  double batch_seconds = 0.028;
  u64 fixed_batch = 0;  // if not 0, the size to reach instead, however long it takes
};

// Starts with the smallest batch that fills the device, and follows the measured rate from there.
class BatchSizer {
 public:
  BatchSizer(BatchLimits limits, Pacing pacing);

  // For hashes that cost so many times the usual.
  [[nodiscard]] u64 size(double cost = 1) const;

  // At the usual cost, over the last few batches; 0 before the first.
  [[nodiscard]] double hashes_per_second() const { return seconds_ > 0 ? hashes_ / seconds_ : 0; }

  void record(u64 hashes, double seconds, double cost = 1);

 private:
  BatchLimits limits_;
  Pacing pacing_;
  u64 ceiling_;
  double hashes_ = 0;
  double seconds_ = 0;
};

}  // namespace warpminer
