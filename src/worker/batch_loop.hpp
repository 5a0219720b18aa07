// The loop that keeps one searcher busy. Mining runs it in a process for each GPU and on a thread for each core.
#pragma once

#include <memory>
#include <optional>

#include "algos/searcher.hpp"
#include "src/worker/batch_sizer.hpp"

namespace warpminer {

struct Batch {
  u64 tag = 0;  // the feed's own
  std::shared_ptr<const Work> work;
  NonceRange range;
  double cost = 1;  // of a hash, as a multiple of the usual

  // Removes the first `most` nonces, or all if there are fewer, and returns them.
  Batch split_off(u64 most);
};

struct BatchResult {
  Batch batch;                   // one that the feed gave, or a part of it
  std::vector<u64> candidates;   // all that the searcher found there, unverified
  double hashes_per_second = 0;  // the searcher's recent rate, at the usual cost
};

// What the result of a batch would be worth by now.
enum class Worth : u8 { full, late, nothing };

// Where the loop gets its work. It is called only on the loop's thread.
class BatchFeed {
 public:
  virtual ~BatchFeed() = default;

  // The next nonces, at most as many as the sizer gives for their cost. If the searcher is `idle`, wait for some:
  // returning none then ends the loop. Otherwise a batch is in flight, so return at once, with none if there are none.
  virtual std::optional<Batch> next(const BatchSizer& sizer, bool idle) = 0;

  // Asked between the slices of a long batch. It must return at once.
  virtual Worth worth_of(const Batch& /*batch*/) { return Worth::full; }

  // Every nonce that next() gave is reported exactly once, though not always in order. The exception is a batch that
  // lost its full worth and was abandoned: nothing of it is reported.
  virtual void finished(BatchResult result) = 0;
};

// Keeps two batches in flight, and searches a range again in parts if its hits overflow. A late batch is finished only
// if it is nearly done. Passes on what the searcher or the feed throws.
void run_batches(Searcher& searcher, Pacing pacing, BatchFeed& feed);

}  // namespace warpminer
