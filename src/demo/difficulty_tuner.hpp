// Finds how hard a share must be for a miner to find about one a second.
#pragma once

#include "base/bytes.hpp"

namespace warpminer {

class DifficultyTuner {
 public:
  explicit DifficultyTuner(double hashes_per_share) : hashes_per_share_(hashes_per_share) {}

  [[nodiscard]] double hashes_per_share() const { return hashes_per_share_; }

  // Forgets the shares so far.
  void restart(double now);

  // `chance` is that of one hash being as good as this share.
  void add_share(double chance);

  // True if hashes_per_share() has changed.
  bool adjust(double now);

 private:
  double hashes_per_share_;
  double since_ = 0;
  u64 shares_ = 0;
  double easiest_chance_ = 0;
};

}  // namespace warpminer
