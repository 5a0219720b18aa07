#include "src/channel/worker_side.hpp"

#include <sys/prctl.h>

#include <csignal>
#include <cstdlib>
#include <deque>

#include "algos/registry.hpp"
#include "algos/search/cpu_searcher.hpp"
#include "base/clock.hpp"
#include "src/channel/preparer.hpp"
#include "src/worker/batch_loop.hpp"
#include "src/worker/known_answer.hpp"

namespace warpminer {
namespace {

// Cuts the engine's pieces into batches once the searcher is prepared for them, and reports on them.
class ChannelFeed final : public BatchFeed {
 public:
  ChannelFeed(Channel& channel, std::optional<Preparer>& preparer) : channel_(channel), preparer_(preparer) {}

  // Waits for the order to load an algorithm. Empty when the engine has gone.
  std::optional<message::Load> next_load() {
    while (!load_ && !closed_) read_orders(Wait::yes);
    return closed_ ? std::nullopt : std::exchange(load_, std::nullopt);
  }

  void announce_ready(const Algorithm& algorithm, const BatchLimits& limits) {
    algorithm_ = &algorithm;
    granularity_ = limits.granularity;
    channel_.send(message::Ready{limits}, Wait::yes);
  }

  std::optional<Batch> next(const BatchSizer& sizer, bool idle) override {
    read_orders(Wait::no);
    if (idle) send_progress();
    while (idle && !can_search() && !load_ && !closed_) get_ready();
    if (!can_search()) return std::nullopt;

    u64 most = batch_size_ = sizer.size(pieces_.front().cost);
    // A new job starts with a short batch, so that its first shares are not held up. It must still fill the device.
    if (std::exchange(job_is_new_, false)) most = std::max((most + 3) / 4, std::min(most, granularity_));
    Batch batch = pieces_.front().split_off(most);
    if (pieces_.front().range.count == 0) pieces_.pop_front();
    return batch;
  }

  Worth worth_of(const Batch& batch) override {
    read_orders(Wait::no);
    if (load_ || closed_) return Worth::nothing;
    return batch.tag < first_live_piece_ ? Worth::late : Worth::full;
  }

  // Tiny batches, which a low -i asks for, are reported together.
  void finished(BatchResult result) override {
    constexpr double least_interval = 0.01;
    const NonceRange range = result.batch.range;
    if (unsent_ && (unsent_->piece != result.batch.tag || unsent_->range.first + unsent_->range.count != range.first)) {
      send_progress();
    }
    if (!unsent_) unsent_ = {.piece = result.batch.tag, .range = {range.first, 0}};
    unsent_->range.count += range.count;
    unsent_->candidates.insert(unsent_->candidates.end(), result.candidates.begin(), result.candidates.end());
    unsent_->time = monotonic_seconds();
    unsent_->hashes_per_second = result.hashes_per_second;
    unsent_->batch = batch_size_;
    if (unsent_->time >= last_sent_ + least_interval || unsent_->candidates.size() >= Hits::capacity) send_progress();
  }

 private:
  [[nodiscard]] bool can_search() const {
    return !pieces_.empty() && !must_inspect_ && preparer_->is_ready_for(*pieces_.front().work);
  }

  // One step, after which new orders may have changed what is wanted.
  void get_ready() {
    if (std::exchange(must_inspect_, false)) {
      preparer_->inspect();
    } else if (pieces_.empty()) {
      read_orders(Wait::yes);
    } else if (!preparer_->prepare(*pieces_.front().work)) {
      pieces_.clear();
    }
    read_orders(Wait::no);
  }

  // Stops at a Load, since what follows it is for the next searcher.
  void read_orders(Wait wait) {
    for (; !load_ && !closed_; wait = Wait::no) {
      std::optional<message::Any> order = channel_.receive(wait);
      if (!order) return;
      if (auto* assign = std::get_if<message::Assign>(&*order)) {
        const double cost = algorithm_->cost_of(assign->work);
        pieces_.push_back({assign->piece, std::make_shared<const Work>(std::move(assign->work)), assign->range, cost});
        next_piece_ = assign->piece + 1;
      } else if (auto* cache = std::get_if<message::Cache>(&*order)) {
        preparer_->take(std::move(*cache));
      } else if (std::holds_alternative<message::Inspect>(*order)) {
        must_inspect_ = true;
      } else {
        pieces_.clear();
        first_live_piece_ = next_piece_;
        job_is_new_ = std::holds_alternative<message::Drop>(*order);
        must_inspect_ &= job_is_new_;
        if (auto* load = std::get_if<message::Load>(&*order)) load_ = std::move(*load);
        closed_ = std::holds_alternative<message::Closed>(*order);
      }
    }
  }

  void send_progress() {
    if (!unsent_) return;
    last_sent_ = unsent_->time;
    channel_.send(std::move(*unsent_), Wait::yes);
    unsent_.reset();
  }

  Channel& channel_;
  std::optional<Preparer>& preparer_;     // there from the first Load on
  const Algorithm* algorithm_ = nullptr;  // the same
  std::deque<Batch> pieces_;
  bool must_inspect_ = false;
  std::optional<message::Load> load_;
  bool closed_ = false;
  bool job_is_new_ = false;
  u64 next_piece_ = 0;
  u64 first_live_piece_ = 0;  // those before it were dropped
  u64 granularity_ = 1;
  u64 batch_size_ = 0;
  std::optional<message::Progress> unsent_;
  double last_sent_ = 0;
};

void run_worker(Channel& channel, const Platform& platform) {
  std::optional<Preparer> preparer;
  ChannelFeed feed(channel, preparer);
  std::unique_ptr<Searcher> searcher;  // outlives the report of its failure, as freeing a broken card may hang
  try {
    while (const std::optional<message::Load> load = feed.next_load()) {
      const Algorithm& algorithm = *find_algorithm(load->algorithm, platform.algorithms);
      searcher.reset();
      searcher = platform.open_gpu(algorithm, load->setup);
      preparer.emplace(algorithm, *searcher, channel, platform.free_gpu_bytes);
      if (!algorithm.dataset) check_searcher(algorithm, *searcher);
      feed.announce_ready(algorithm, searcher->limits());
      run_batches(*searcher, {.fixed_batch = load->setup.batch}, feed);
    }
  } catch (const std::exception& error) {
    channel.send(message::Failure{error.what()}, Wait::yes);
  }
}

void list_gpus_for_parent(Channel& channel, const Platform& platform) {
  try {
    channel.send(message::Gpus{platform.list_gpus()}, Wait::yes);
  } catch (const std::exception& error) {
    channel.send(message::Failure{error.what()}, Wait::yes);
  }
}

}  // namespace

bool run_as_child(std::span<const std::string> arguments, const Platform& platform) {
  const bool lister = arguments.size() == 1 && arguments[0] == gpu_lister_role;
  const bool worker = arguments.size() == 2 && arguments[0] == gpu_worker_role;
  if (!lister && !worker) return false;

  // The closed channel ends a healthy worker, and this ends one that is stuck in the driver.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_NAME, "warpminer");  // in place of "exe", from /proc/self/exe
  Channel channel{Descriptor(STDIN_FILENO)};
  if (lister) {
    list_gpus_for_parent(channel, platform);
  } else {
    // CUDA then opens no other card, so a broken one cannot stop this one from starting, nor change its number.
    setenv("CUDA_VISIBLE_DEVICES", arguments[1].c_str(), 1);  // NOLINT(concurrency-mt-unsafe): no other thread yet
    run_worker(channel, platform);
  }
  return true;
}

void run_cpu_worker(Channel& channel, const Platform& platform) {
  const auto open_core = [](const Algorithm& algorithm, const CudaSetup&) {
    return algorithm.cpu(supported_instruction_sets().back());
  };
  run_worker(channel, {.algorithms = platform.algorithms, .open_gpu = open_core, .free_gpu_bytes = nullptr});
}

}  // namespace warpminer
