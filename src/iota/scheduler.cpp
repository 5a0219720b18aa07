#include "src/iota/scheduler.hpp"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "algos/curl/absorb.hpp"
#include "algos/curl/plugins.hpp"
#include "algos/search/cpu_searcher.hpp"
#include "src/iota/transaction.hpp"
#include "src/worker/batch_loop.hpp"
#include "src/worker/known_answer.hpp"

namespace warpminer::iota {
namespace {

// How long a batch is. A hit is seen only when its batch ends, and the other workers then finish theirs in vain.
struct BatchRule {
  Pacing pacing;
  double most_hits;  // expected ones, which is what keeps batches short at a low weight

  [[nodiscard]] u64 size(u64 most, const Goal& goal) const {
    constexpr double worth_starting = 2048;
    return u64(std::min(std::max(most_hits / probability(goal), worth_starting), double(most)));
  }
};
constexpr BatchRule gpu_batches{.pacing = {.batch_seconds = 0.0004}, .most_hits = 4};
constexpr BatchRule cpu_batches{.pacing = {.batch_seconds = 0.0015}, .most_hits = 0.125};

constexpr std::chrono::milliseconds cancellation_interval{10};

Bytes midstate_of(std::string_view transaction) { return curl::to_trytes(curl::absorb_trytes(bytes_of(transaction))); }

void self_test(Searcher& searcher) {
  const std::string midstate = text_of(midstate_of(plugins::curl.known_answer.input));
  Algorithm algorithm = plugins::curl_midstate;
  algorithm.known_answer = plugins::curl.known_answer;
  algorithm.known_answer.input = midstate;
  check_searcher(algorithm, searcher);
}

struct Hit {
  u64 nonce;
  Digest hash;
};

std::optional<Hit> first_verified(const Work& work, const std::vector<u64>& candidates) {
  for (const u64 nonce : candidates) {
    Digest hash = plugins::curl_midstate.hash(work, nonce);
    if (meets(hash, work.goal)) return Hit{nonce, std::move(hash)};
    if (!meets(hash, as_searched(work.goal))) throw std::runtime_error("it reported a nonce that is no hit");
  }
  return std::nullopt;
}

struct Search {
  std::shared_ptr<const Work> work;
  u32 free_cpu_threads = 0;
  u64 next_nonce = 0;
  std::optional<Hit> hit;
  std::condition_variable settled;
};

// What callers and workers share, all under `mutex`.
struct Board {
  std::mutex mutex;
  std::map<u64, std::shared_ptr<Search>> open;  // by ticket, which is the order of arrival
  u64 last_ticket = 0;
  std::condition_variable work_offered;
  size_t starting = 0;
  Scheduler::Working working;
  std::condition_variable worker_started;
  bool stopped = false;
};

class Feed final : public BatchFeed {
 public:
  Feed(Board& board, bool gpu) : board_(board), gpu_(gpu) {}

  [[nodiscard]] const BatchRule& rule() const { return gpu_ ? gpu_batches : cpu_batches; }

  std::optional<Batch> next(const BatchSizer& sizer, bool idle) override {
    // A core gains nothing from a queued batch, which would only go stale.
    if (!gpu_ && !idle) return std::nullopt;
    std::unique_lock lock(board_.mutex);
    for (; !board_.stopped; board_.work_offered.wait(lock)) {
      if (const std::shared_ptr<Search> search = take_turn()) {
        const u64 count = rule().size(sizer.size(), search->work->goal);
        return Batch{ticket_, search->work, {std::exchange(search->next_nonce, search->next_nonce + count), count}};
      }
      if (!idle) break;
    }
    return std::nullopt;
  }

  void finished(BatchResult result) override {
    if (result.candidates.empty() || !is_open(result.batch.tag)) return;
    std::optional<Hit> hit = first_verified(*result.batch.work, result.candidates);
    if (!hit) return;
    const std::lock_guard lock(board_.mutex);
    if (const auto entry = board_.open.extract(result.batch.tag)) {
      entry.mapped()->hit = std::move(hit);
      entry.mapped()->settled.notify_one();
    }
  }

  // Lets another core have this one's place in its search. The board is locked.
  void leave_search() {
    if (held_ && held_->free_cpu_threads++ == 0) board_.work_offered.notify_all();
    held_.reset();
  }

 private:
  bool is_open(u64 ticket) {
    const std::lock_guard lock(board_.mutex);
    return board_.open.contains(ticket);
  }

  // Moves to the next search that has room for this worker, which may be the same one again.
  std::shared_ptr<Search> take_turn() {
    auto entry = board_.open.upper_bound(ticket_);
    for (size_t i = 0; i < board_.open.size(); i++, ++entry) {
      if (entry == board_.open.end()) entry = board_.open.begin();
      const auto& [ticket, search] = *entry;
      if (!gpu_ && search != held_) {
        if (search->free_cpu_threads == 0) continue;
        leave_search();
        held_ = search;
        search->free_cpu_threads--;
      }
      ticket_ = ticket;
      return search;
    }
    held_.reset();
    return nullptr;
  }

  Board& board_;
  bool gpu_;
  u64 ticket_ = 0;
  std::shared_ptr<Search> held_;  // the search that counts this core among its threads
};

void run_worker(Board& board, const Worker& worker, const Scheduler::FaultReport& report_fault) {
  u32& working = worker.gpu ? board.working.gpus : board.working.cpu_threads;
  Feed feed(board, worker.gpu);
  bool started = false;
  try {
    const std::unique_ptr<Searcher> searcher = worker.open();
    self_test(*searcher);
    {
      const std::lock_guard lock(board.mutex);
      started = true;
      working++;
      board.starting--;
      board.worker_started.notify_one();
    }
    run_batches(*searcher, feed.rule().pacing, feed);
  } catch (const std::exception& error) {
    if (report_fault) report_fault(worker, error.what());
  }
  const std::lock_guard lock(board.mutex);
  feed.leave_search();
  if (started) {
    working--;
  } else {
    board.starting--;
    board.worker_started.notify_one();
  }
}

}  // namespace

Worker gpu_worker(std::string label, int ordinal) {
  return {std::move(label), true, [ordinal] { return plugins::curl_midstate.cuda({.device = ordinal}); }};
}

Worker cpu_worker() {
  return {"CPU", false, [] { return plugins::curl_midstate.cpu(supported_instruction_sets().back()); }};
}

struct Scheduler::State {
  Board board;
  std::mutex joining;
  std::vector<std::jthread> threads;

  ~State() { stop(); }

  void stop() {
    {
      const std::lock_guard lock(board.mutex);
      board.stopped = true;
      board.work_offered.notify_all();
    }
    const std::lock_guard lock(joining);
    threads.clear();
  }
};

Scheduler::Scheduler(const std::vector<Worker>& workers, const FaultReport& report_fault)
    : state_(std::make_unique<State>()) {
  Board& board = state_->board;
  board.starting = workers.size();
  for (const Worker& worker : workers) state_->threads.emplace_back(run_worker, std::ref(board), worker, report_fault);
  std::unique_lock lock(board.mutex);
  board.worker_started.wait(lock, [&] { return board.starting == 0; });
  if (!board.working.any()) throw NoWorkerLeft();
}

Scheduler::~Scheduler() = default;

std::optional<Solved> Scheduler::solve(std::string_view transaction, const SearchOptions& options) {
  const auto cancelled = [&] { return options.cancelled && options.cancelled(); };
  if (cancelled()) return std::nullopt;

  const auto search = std::make_shared<Search>();
  search->work = std::make_shared<const Work>(
      Work{midstate_of(transaction), plugins::curl_midstate.layout.nonce_fields.front(), Weight{options.weight}});
  search->free_cpu_threads = options.cpu_threads != 0 ? options.cpu_threads : ~0U;

  Board& board = state_->board;
  std::unique_lock lock(board.mutex);
  const u64 ticket = ++board.last_ticket;
  board.open.emplace(ticket, search);
  board.work_offered.notify_all();
  while (!search->settled.wait_for(lock, cancellation_interval, [&] { return search->hit.has_value(); })) {
    lock.unlock();
    const bool unwanted = cancelled();
    lock.lock();
    if (!unwanted && !board.stopped && board.working.any()) continue;
    board.open.erase(ticket);
    if (unwanted || board.stopped) return std::nullopt;
    throw NoWorkerLeft();
  }
  lock.unlock();

  Solved solved{std::string(transaction), text_of(search->hit->hash)};
  field::nonce.set(solved.transaction, search->hit->nonce);
  return solved;
}

void Scheduler::stop() { state_->stop(); }

Scheduler::Working Scheduler::working() const {
  const std::lock_guard lock(state_->board.mutex);
  return state_->board.working;
}

}  // namespace warpminer::iota
