// A worker's care of its searcher's dataset, of which it tells the engine.
#pragma once

#include "algos/algorithm.hpp"
#include "src/channel/channel.hpp"

namespace warpminer {

// It holds the cache that the searcher reads, and so must outlive the searcher.
class Preparer {
 public:
  Preparer(const Algorithm& algorithm, Searcher& searcher, Channel& channel, u64 (*free_bytes)())
      : algorithm_(algorithm), searcher_(searcher), channel_(channel), free_bytes_(free_bytes) {}

  // The cache of the work that comes next.
  void take(message::Cache cache);

  [[nodiscard]] bool is_ready_for(const Work& work) const;

  // These need a searcher with no batch in flight. The first does one slice, and is false if the dataset does not fit.
  bool prepare(const Work& work);
  void inspect();

 private:
  void begin_building(u64 epoch);
  void finish(const Work& work, bool builds_ahead);

  const Algorithm& algorithm_;
  Searcher& searcher_;
  Channel& channel_;
  u64 (*free_bytes_)();

  message::Cache cache_;  // the last that the searcher was given
  message::Cache next_cache_;
  std::optional<u64> building_;  // each an epoch
  std::optional<u64> built_;
  bool owes_answer_ = false;  // to a Preparing
  bool is_tested_ = false;
  double began_ = 0;
  u64 mended_items_ = 0;
  u64 room_bytes_ = 0;
};

}  // namespace warpminer
