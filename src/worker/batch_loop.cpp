#include "src/worker/batch_loop.hpp"

#include <algorithm>
#include <deque>
#include <stdexcept>

#include "base/clock.hpp"

namespace warpminer {
namespace {

// The most nonces whose hits will fit the queue, barring very bad luck.
u64 most_for_hit_queue(const Work& work) {
  const double nonces = 0.75 * Hits::capacity / probability(as_searched(work.goal));
  return u64(std::min(nonces, 0x1p62));
}

class BatchLoop {
 public:
  BatchLoop(Searcher& searcher, Pacing pacing, BatchFeed& feed)
      : searcher_(searcher), feed_(feed), sizer_(searcher.limits(), pacing) {}

  void run() {
    for (fill(); !in_flight_.empty(); fill()) {
      if (const double part = searcher_.advance(); part < 1) {
        cut_losses(part);
      } else {
        collect();
      }
    }
  }

 private:
  void fill() {
    while (in_flight_.size() < Searcher::most_in_flight) {
      if (waiting_.empty()) {
        std::optional<Batch> batch = feed_.next(sizer_, in_flight_.empty());
        if (!batch) return;
        waiting_.push_back(std::move(*batch));
      }
      Batch& next = waiting_.front();
      Batch batch = next.split_off(most_for_hit_queue(*next.work));
      if (next.range.count == 0) waiting_.pop_front();

      if (in_flight_.empty()) busy_since_ = monotonic_seconds();
      searcher_.submit(*batch.work, batch.range);
      in_flight_.push_back(std::move(batch));
    }
  }

  // What was abandoned since the last result counts as done. So batches still end if jobs come faster than they do,
  // and a sound worker is never silent for as long as two batches.
  void cut_losses(double part_of_oldest) {
    constexpr double nearly_done = 0.75;
    for (size_t position = in_flight_.size(); position-- > 0;) {
      const double at_stake = position == 0 ? abandoned_parts_ + part_of_oldest : 0;
      const Worth worth = feed_.worth_of(in_flight_[position]);
      if (worth == Worth::full || (worth == Worth::late && at_stake >= nearly_done)) continue;
      searcher_.abandon(position);
      in_flight_.erase(in_flight_.begin() + std::ptrdiff_t(position));
      if (position != 0) continue;
      abandoned_parts_ = at_stake;
      busy_since_ = monotonic_seconds();
    }
  }

  void collect() {
    Hits hits = searcher_.collect();
    Batch batch = std::move(in_flight_.front());
    in_flight_.pop_front();
    const double now = monotonic_seconds();
    const double seconds = now - busy_since_;
    busy_since_ = now;
    abandoned_parts_ = 0;

    if (!hits.overflowed) {
      sizer_.record(batch.range.count, seconds, batch.cost);
      feed_.finished({std::move(batch), std::move(hits.nonces), sizer_.hashes_per_second()});
      return;
    }
    if (batch.range.count <= Hits::capacity) throw std::runtime_error("the device reports more hits than nonces");
    Batch first_half = batch.split_off(batch.range.count / 2);
    waiting_.push_front(std::move(batch));
    waiting_.push_front(std::move(first_half));
  }

  Searcher& searcher_;
  BatchFeed& feed_;
  BatchSizer sizer_;
  std::deque<Batch> waiting_;  // taken from the feed, and not yet submitted
  std::deque<Batch> in_flight_;
  double busy_since_ = 0;  // when the oldest batch in flight began
  double abandoned_parts_ = 0;
};

}  // namespace

Batch Batch::split_off(u64 most) {
  const NonceRange head{range.first, std::min(range.count, most)};
  range = {range.first + head.count, range.count - head.count};
  return {tag, work, head, cost};
}

void run_batches(Searcher& searcher, Pacing pacing, BatchFeed& feed) { BatchLoop(searcher, pacing, feed).run(); }

}  // namespace warpminer
