#include "src/rig/worker_link.hpp"

#include <algorithm>

#include "base/clock.hpp"

namespace warpminer {

Debt WorkerLink::debt() const {
  return {.owed = !ready() || has_work() || unsent_drop_ || owes_mapping_,
          .starting = !ready() || dataset_.is_preparing(),
          .batch_seconds = batch_seconds()};
}

bool WorkerLink::counts_pauses() const { return algorithm_->dataset->is_for_each_block && dataset_.is_tested(); }

// A report that is still being verified is no silence.
double WorkerLink::counted_rate(double now) const {
  if (dataset_.is_lacking() && !counts_pauses()) return 0;
  return counted_.rate(uncounted_reports_ != 0 ? last_report_ : now, 1 + 2 * batch_seconds());
}

double WorkerLink::order_cost() const {
  const double counted = counted_.rate(last_report_, 0);
  return counted > 0 ? weighted_.rate(last_report_, 0) / counted : 1;
}

// Those in flight may be of the last job's order, or already of the next one's.
double WorkerLink::batch_seconds() const {
  return speed_ > 0 ? double(batch_) * std::max(assigned_cost_, reported_cost_) / speed_ : 0;
}

void WorkerLink::start_timing() {
  timed_since_ = last_report_;
  timed_hashes_ = 0;
}

double WorkerLink::timed_rate() const {
  return last_report_ > timed_since_ ? timed_hashes_ / (last_report_ - timed_since_) : 0;
}

void WorkerLink::load(const Algorithm& algorithm, const CudaSetup& setup) {
  drop_pieces();
  pieces_.clear();
  algorithm_ = &algorithm;
  unsent_load_ = {std::string(algorithm.name), setup};
  unsent_inspect_.reset();
  limits_.reset();
  epoch_of_cache_.reset();
  owes_mapping_ = false;
  dataset_ = {};
  dataset_.want(epoch_);
  speed_ = 0;
  batch_ = 0;
  uncounted_reports_ = 0;
  counted_.reset();
  weighted_.reset();
}

void WorkerLink::start_search(std::optional<u64> epoch) {
  drop_pieces();
  epoch_ = epoch;
  dataset_.want(epoch);
}

void WorkerLink::drop_pieces() {
  constexpr size_t most_kept = 256;
  while (pieces_.size() > most_kept) pieces_.erase(pieces_.begin());
  if (has_work()) unsent_drop_.emplace();
  unsent_piece_.reset();
  first_live_piece_ = next_piece_;
  nonces_ahead_ = 0;
}

// A worker holds two of these or more, so it does not run dry even if the engine is busy for a good while.
u64 WorkerLink::piece_size() const {
  constexpr double piece_seconds = 0.4;
  const u64 size = std::max({u64(speed_ / assigned_cost_ * piece_seconds), 2 * batch_, limits_->granularity});
  return size - size % limits_->granularity;
}

// A worker that is behind with its orders gets the rest in a later call, by when a flood of jobs has become one.
bool WorkerLink::send_orders() {
  const auto send = [&](auto& order) {
    if (order && host_->channel().send(*order, Wait::no)) order.reset();
    return !order;
  };
  const bool loading = unsent_load_.has_value();
  if (!send(unsent_load_)) return false;
  unanswered_loads_ += loading;
  return send(unsent_drop_) && send(unsent_inspect_) && send(unsent_piece_);
}

// One at a time, or the socket of a worker that hangs would keep any number of them in memory.
bool WorkerLink::send_cache(const SealedMemory::Shared& cache) {
  if (!epoch_ || epoch_of_cache_ == epoch_) return true;
  if (owes_mapping_ || !host_->channel().send(message::Cache{*epoch_, cache}, Wait::no)) return false;
  owes_mapping_ = true;
  epoch_of_cache_ = epoch_;
  return true;
}

void WorkerLink::feed(const Feed& feed, double now) {
  constexpr size_t most_pieces = 512;  // more than drop_pieces() keeps
  const bool may_search = ready() && feed.supply && !dataset_.rests(now);
  while (send_orders() && may_search && send_cache(feed.cache) && nonces_ahead_ < 2 * piece_size() &&
         pieces_.size() < most_pieces) {
    std::optional<Piece> piece = feed.supply(piece_size());
    if (!piece) break;
    assign(std::move(*piece), feed, now);
  }
}

void WorkerLink::assign(Piece piece, const Feed& feed, double now) {
  if (!has_work() && uncounted_reports_ == 0 && counted_rate(now) == 0) restart_rates(now);  // after a long rest
  assigned_cost_ = piece.cost = algorithm_->cost_of(piece.work);
  Work searched = piece.work;
  if (feed.aim) {
    searched.goal = feed.aim->goal_for(algorithm_->layout.goal, piece.work.goal, speed_ / piece.cost, piece_size());
  }
  const NonceRange range = piece.range;
  unsent_piece_ = {next_piece_, searched, range};
  nonces_ahead_ += range.count;
  pieces_.emplace(next_piece_++, Assigned{std::make_shared<const Piece>(std::move(piece)),
                                          std::make_shared<const Work>(std::move(searched)), feed.cache, range.count});
}

void WorkerLink::restart_rates(double now) {
  for (RateMeter* meter : {&counted_, &weighted_}) {
    meter->reset();
    meter->add(now, 0);
  }
  last_report_ = now;
  start_timing();
}

WorkerLink::News WorkerLink::receive() {
  constexpr int most_at_once = 8;  // the other workers get their turn
  News news;
  for (int i = 0; i < most_at_once && !news.failure; i++) {
    std::optional<message::Any> received = host_->channel().receive(Wait::no);
    if (!received) break;
    take(std::move(*received), news);
  }
  return news;
}

void WorkerLink::take(message::Any received, News& news) {
  news.is_alive |= !std::holds_alternative<message::Preparing>(received);
  if (auto* progress = std::get_if<message::Progress>(&received)) {
    take_progress(std::move(*progress), news);
  } else if (const auto* answer = std::get_if<message::Ready>(&received)) {
    if (--unanswered_loads_ == 0 && !unsent_load_) news.became_ready = limits_ = answer->limits;
    news.passed_self_test = ready() && !algorithm_->dataset;
  } else if (auto* failure = std::get_if<message::Failure>(&received)) {
    news.failure = std::move(failure->reason);
  } else if (std::holds_alternative<message::Closed>(received)) {
    news.failure = "its worker ended unexpectedly";
  } else if (ready()) {  // or else it speaks of the algorithm before
    take_dataset_news(received, news);
  }
}

void WorkerLink::take_progress(message::Progress progress, News& news) {
  const auto entry = pieces_.find(progress.piece);
  if (entry == pieces_.end()) return;
  auto& [piece, searched, cache, remaining] = entry->second;
  speed_ = progress.hashes_per_second;
  batch_ = progress.batch;
  reported_cost_ = piece->cost;
  const bool is_live = progress.piece >= first_live_piece_;
  remaining -= progress.range.count;

  Claim claim{algorithm_, searched, cache.lock(), progress.range, std::move(progress.candidates)};
  if (piece->on_hit) claim.share_goal = piece->work.goal;
  if (claim.cache || !algorithm_->dataset) {
    news.reports.push_back({std::move(claim), piece, is_live && remaining == 0, progress.time});
    uncounted_reports_++;
  }

  if (!is_live) return;
  pieces_.erase(pieces_.begin(), pieces_.lower_bound(first_live_piece_));
  nonces_ahead_ -= progress.range.count;
  if (remaining == 0) pieces_.erase(entry);
}

void WorkerLink::take_dataset_news(const message::Any& received, News& news) {
  if (const auto* preparing = std::get_if<message::Preparing>(&received)) {
    news.is_alive |= dataset_.hear(*preparing);
  } else if (const auto* prepared = std::get_if<message::Prepared>(&received)) {
    const bool was_pause = counts_pauses();
    news.passed_self_test |= !dataset_.is_tested();
    news.mended_items += prepared->mended_items;
    if (!dataset_.hear(*prepared)) return;
    news.built = *prepared;
    if (!was_pause) restart_rates(prepared->time);
  } else if (const auto* too_large = std::get_if<message::TooLarge>(&received)) {
    if (!dataset_.hear(*too_large, monotonic_seconds() + memory_seconds_)) return;
    news.lacks_memory = true;
    drop_pieces();
  } else if (const auto* inspected = std::get_if<message::Inspected>(&received)) {
    news.inspected = *inspected;
    if (inspected->is_spoiled) dataset_.note_spoiled();
  } else {
    owes_mapping_ = false;
  }
}

void WorkerLink::count(u64 hashes, double cost, double time) {
  uncounted_reports_--;
  if (time < last_report_) return;  // the rates have started afresh since
  counted_.add(time, double(hashes));
  weighted_.add(time, double(hashes) * cost);
  last_report_ = time;
  timed_hashes_ += double(hashes);
}

std::unique_ptr<WorkerHost> WorkerLink::dismiss() {
  host_->dismiss();
  return std::move(host_);
}

}  // namespace warpminer
