// How a coin's dataset follows from a block's height, or from a pool's seed.
#pragma once

#include <optional>

#include "algos/dag/cache.hpp"

namespace warpminer::ethash {

// Each epoch hashes the seed once more, and adds 128 kB to the cache and 8 MB to the dataset. Three coins have departed
// from that.
struct Epochs {
  static constexpr u64 never = ~u64{0};

  u64 blocks = 0;
  u32 first_megabytes = 1024;
  u32 parents = 256;
  u64 doubled_from = never;     // from this height epochs are twice as long, and hash the seed twice
  u64 quadrupled_from = never;  // from this height the sizes are those of four times the epoch
  u64 frozen_from = never;      // from this height the epoch is `frozen_at`
  u64 frozen_at = 0;

  // Throws std::invalid_argument past the last that is supported, whose dataset is about 35 GB.
  [[nodiscard]] u64 epoch(u64 height) const;

  [[nodiscard]] std::optional<u64> height_of(const Hash256& seed) const;
  [[nodiscard]] Hash256 seed(u64 epoch) const;
  [[nodiscard]] dag::Shape shape(u64 epoch) const;
};

}  // namespace warpminer::ethash
