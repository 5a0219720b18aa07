#include "searcher.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <deque>
#include <thread>

#include "algos/search/batch_memory.hpp"
#include "base/clock.hpp"
#include "cards.hpp"
#include "cuda/devices.hpp"
#include "toy.hpp"

namespace warpminer::simulated {
namespace {

void sleep_seconds(double seconds) { std::this_thread::sleep_for(std::chrono::duration<double>(seconds)); }

class SimulatedSearcher final : public Searcher {
 public:
  SimulatedSearcher(int card, const Algorithm& algorithm, const CudaSetup& setup)
      : card_(card),
        dataset_(algorithm.dataset),
        second_table_(setup.second_table),
        is_toy_(&algorithm == &toy() || &algorithm == &toy_dataset()),
        cpu_(algorithm.cpu(InstructionSet::sse2)),
        limits_(cpu_->limits()) {
    if (is_toy_) {
      const std::optional<std::int64_t> free_mb = dataset_ ? std::nullopt : card_state(card)["free_mb"].integer();
      const BatchShape shape{.granularity = 1 << 16, .scratch_bytes_per_nonce = free_mb ? 1024U : 0};
      limits_ = fit_batch(shape, setup.batch, u64(free_mb.value_or(0)) << 20);
    }
    record(card_,
           fmt::format("open {} {} {} {}", algorithm.name, limits_.most, setup.variant ? "fixed" : "tuned", getpid()));
    if (setup.shared_memory_limit != 0) record(card, fmt::format("capped {}", setup.shared_memory_limit));
  }

  ~SimulatedSearcher() override { record(card_, "close"); }

  [[nodiscard]] BatchLimits limits() const override { return limits_; }

  [[nodiscard]] bool ready_for(const Work& work) const override {
    return !dataset_ || (epoch_ == work.epoch && part_ == 1 && period_ == work.height / period_blocks);
  }

  Preparation prepare(const Work& work, ByteView cache) override {
    if (!ends_.empty()) throw CudaError("it is prepared with a batch in flight");
    const Json state = card_state(card_);
    if (epoch_ != work.epoch) allocate(work.epoch, state);
    Preparation done = part_ < 1 ? build_slice(state) : Preparation();
    done.builds_ahead = builds_ahead_;
    cpu_->prepare(work, cache);
    period_ = work.height / period_blocks;
    return done;
  }

  bool is_intact() override {
    if (!ends_.empty()) throw CudaError("it is inspected with a batch in flight");
    if (spoilings(card_state(card_)) != spoilings_) epoch_.reset();
    record(card_, "inspect");
    return epoch_.has_value();
  }

  void submit(const Work& work, NonceRange range) override {
    if (!ready_for(work)) throw CudaError("it is not prepared for this work");
    if (range.count > limits_.most) throw CudaError("the batch does not fit");
    const auto point = operating_point(card_);
    const double rate = point ? point->rate : card_state(card_)["rate"].number().value_or(1e9);
    const double seconds = is_toy_ ? double(range.count) * toy().cost_of(work) / rate : 0;
    busy_until_ = std::max(busy_until_, monotonic_seconds()) + seconds;
    ends_.push_back(busy_until_);
    ranges_.push_back(range);
    cpu_->submit(work, range);
  }

  Hits collect() override {
    const Json state = card_state(card_);
    const auto point = operating_point(card_);
    const std::string fault(point && !point->is_sound ? state["model"]["cliff_fault"].string().value_or("flip")
                                                      : state["fault"].string().value_or(""));
    if (fault == "error") throw CudaError("an illegal memory access was encountered");
    if (fault == "crash") raise(SIGKILL);
    while (fault == "hang") pause();

    Hits hits = cpu_->collect();
    const double end = ends_.front();
    ends_.pop_front();
    const NonceRange range = ranges_.front();
    ranges_.pop_front();
    if (fault == "blind") return {};
    sleep_seconds(end - monotonic_seconds());
    if (++batches_ <= (dataset_ ? 2 : 1)) return hits;  // the self-test
    if (fault == "skip") std::erase_if(hits.nonces, [](u64 nonce) { return (nonce * 0x9e3779b97f4a7c15) >> 62 == 0; });
    if (fault == "lazy") {
      for (u64& nonce : hits.nonces) nonce ^= u64{toy_swaps(nonce) && (nonce ^ 1) - range.first < range.count};
    }
    if (fault == "flip" || (dataset_ && spoilings(state).first != spoilings_.first)) {
      for (u64& nonce : hits.nonces) nonce ^= 1;
    }
    return hits;
  }

 private:
  using Spoilings = std::pair<std::int64_t, std::int64_t>;

  static Spoilings spoilings(const Json& state) {
    return {state["spoiled"].integer().value_or(0), state["spoiled_slightly"].integer().value_or(0)};
  }

  void allocate(u64 epoch, const Json& state) {
    epoch_.reset();
    const auto needed = std::int64_t(dataset_->sizes(epoch).device_bytes >> 20);
    if (const std::int64_t free = state["free_mb"].integer().value_or(needed); free < needed) {
      throw DatasetTooLarge(fmt::format("{} MB of device memory are needed and {} MB are free", needed, free));
    }
    builds_ahead_ =
        second_table_ && dataset_->is_for_each_block && state["free_mb"].integer().value_or(2 * needed) >= 2 * needed;
    if (builds_ahead_) record(card_, "second-table");
    epoch_ = epoch;
    part_ = 0;
  }

  Preparation build_slice(const Json& state) {
    constexpr double slice_seconds = 0.05;
    const std::string fault(state["build_fault"].string().value_or(""));
    if (fault == "crash") raise(SIGKILL);
    while (fault == "hang") pause();
    const double seconds = state["build_seconds"].number().value_or(0);
    sleep_seconds(std::min(seconds, slice_seconds));
    if (fault != "stall") part_ = seconds > 0 ? std::min(part_ + slice_seconds / seconds, 1.0) : 1;
    if (part_ < 1) return {.part = part_};
    spoilings_ = spoilings(state);
    record(card_, fmt::format("built {}", *epoch_));
    return {.mended_items = u64(state["mended"].integer().value_or(0))};
  }

  int card_;
  std::optional<Dataset> dataset_;
  bool second_table_;
  bool builds_ahead_ = false;
  bool is_toy_;
  std::unique_ptr<Searcher> cpu_;
  BatchLimits limits_;
  double busy_until_ = 0;
  std::deque<double> ends_;  // of the batches in flight
  std::deque<NonceRange> ranges_;
  u64 batches_ = 0;
  std::optional<u64> epoch_;
  double part_ = 0;
  u64 period_ = 0;
  Spoilings spoilings_;  // as they were when it was built
};

}  // namespace

std::unique_ptr<Searcher> make_searcher(int card, const Algorithm& algorithm, const CudaSetup& setup) {
  return std::make_unique<SimulatedSearcher>(card, algorithm, setup);
}

}  // namespace warpminer::simulated
