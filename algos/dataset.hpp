// For a hash that reads a large table. The *cache* is plain read-only bytes, from which the CPU checks a hash. The
// *dataset* is what a card builds from it, and is the searcher's own affair.
#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string_view>

#include "algos/work.hpp"

namespace warpminer {

// A cache that never changes and takes long to make, so that it is kept on disk.
struct KeptFile {
  std::string_view name;
  std::string_view option;  // by which a user names another place for it
  std::string_view sha256;
  std::span<const std::string_view> other_folders;  // where other programs keep it, from the home folder

  // Tells `go_on` the part done, many times a second, and returns early if that says no.
  void (*make)(std::span<u8> bytes, const std::function<bool(double part)>& go_on) = nullptr;
};

struct Dataset {
  struct Sizes {
    u64 cache_bytes = 0;
    u64 device_bytes = 0;
  };

  // Throws std::invalid_argument, with the cause, past the last that is supported.
  u64 (*epoch)(u64 height) = nullptr;

  // The first height of the epoch that has this seed. Empty if no supported one has.
  std::optional<u64> (*height_of)(const Hash256& seed) = nullptr;

  Sizes (*sizes)(u64 epoch) = nullptr;

  // Returns early, with the cache unfinished, if it is stopped.
  void (*build_cache)(u64 epoch, std::span<u8> cache, std::stop_token stop) = nullptr;

  // The plain light evaluation, on the cache of the work's epoch.
  Hit (*verify)(const Work& work, u64 nonce, ByteView cache) = nullptr;

  double block_seconds = 0;  // on the coin's network, to tell when a later epoch will come
  double warning_days = 30;  // how long before it outgrows a card its owner is told

  // Each height is an epoch, and all have the same cache. Building is then a part of mining, and counts in the rate.
  bool is_for_each_block = false;

  const KeptFile* file = nullptr;  // in place of build_cache

  [[nodiscard]] u64 epoch_of_cache(u64 of_dataset) const { return is_for_each_block ? 0 : of_dataset; }
};

}  // namespace warpminer
