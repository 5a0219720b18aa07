// The engine's side of one worker: it keeps the worker supplied, and measures what comes back.
#pragma once

#include <map>

#include "src/audit/rate_meter.hpp"
#include "src/audit/verifier.hpp"
#include "src/channel/worker_host.hpp"
#include "src/rig/dataset_state.hpp"
#include "src/rig/piece.hpp"
#include "src/rig/watchdog.hpp"

namespace warpminer {

// What workers are fed with in one turn.
struct Feed {
  PieceSupply supply;          // may be empty
  SealedMemory::Shared cache;  // of the pieces' epoch
  std::optional<Aim> aim;      // without one the search is exhaustive
};

class WorkerLink {
 public:
  // A searched part of a piece. Its hashes count in the rates once it is given to count().
  struct Report {
    Claim claim;
    std::shared_ptr<const Piece> piece;
    bool ends_piece = false;
    double time = 0;
  };

  // What arrived since the last call of receive().
  struct News {
    bool is_alive = false;  // it said more than that it is where it was
    std::vector<Report> reports;
    std::optional<BatchLimits> became_ready;
    bool passed_self_test = false;
    std::optional<message::Prepared> built;
    u64 mended_items = 0;
    bool lacks_memory = false;
    std::optional<message::Inspected> inspected;
    std::optional<std::string> failure;
  };

  WorkerLink(std::unique_ptr<WorkerHost> host, const FaultPolicy& policy, double rate_window_seconds)
      : host_(std::move(host)),
        memory_seconds_(policy.memory_seconds),
        counted_(rate_window_seconds),
        weighted_(rate_window_seconds) {}

  [[nodiscard]] int fd() const { return host_->channel().fd(); }
  [[nodiscard]] bool ready() const { return limits_.has_value(); }
  [[nodiscard]] bool has_work() const { return nonces_ahead_ != 0; }
  [[nodiscard]] u64 batch() const { return batch_; }
  [[nodiscard]] const DatasetState& dataset() const { return dataset_; }
  [[nodiscard]] Debt debt() const;
  [[nodiscard]] double counted_rate(double now) const;

  // The mean cost of the hashes in that rate.
  [[nodiscard]] double order_cost() const;

  // While it has work, as the worker measures it. 0 if it is not known, or the worker cannot search.
  [[nodiscard]] double speed() const { return dataset_.is_lacking() ? 0 : speed_ / assigned_cost_; }

  // The mean rate between the last report before start_timing() and the latest one.
  void start_timing();
  [[nodiscard]] double timed_rate() const;

  void load(const Algorithm& algorithm, const CudaSetup& setup);

  // Drops the pieces that it holds. The next ones are of this epoch, if they need a dataset.
  void start_search(std::optional<u64> epoch);

  void order_inspection() { unsent_inspect_.emplace(); }

  // Sends its orders, and tops the worker up.
  void feed(const Feed& feed, double now);

  // Never waits.
  News receive();

  // For each report since the last load(), in their order.
  void count(u64 hashes, double cost, double time);

  // Ends the link.
  std::unique_ptr<WorkerHost> dismiss();

 private:
  struct Assigned {
    std::shared_ptr<const Piece> piece;
    std::shared_ptr<const Work> searched;
    std::weak_ptr<const SealedMemory> cache;  // a dropped piece must not keep it in memory
    u64 remaining = 0;
  };

  [[nodiscard]] double batch_seconds() const;
  [[nodiscard]] u64 piece_size() const;
  [[nodiscard]] bool counts_pauses() const;  // in its rates, as a table for each block is a part of mining
  void drop_pieces();
  bool send_orders();  // true if none is left
  bool send_cache(const SealedMemory::Shared& cache);
  void assign(Piece piece, const Feed& feed, double now);
  void restart_rates(double now);
  void take(message::Any received, News& news);
  void take_progress(message::Progress progress, News& news);
  void take_dataset_news(const message::Any& received, News& news);

  std::unique_ptr<WorkerHost> host_;
  double memory_seconds_;
  const Algorithm* algorithm_ = nullptr;
  std::optional<message::Load> unsent_load_;
  std::optional<message::Drop> unsent_drop_;
  std::optional<message::Inspect> unsent_inspect_;
  std::optional<message::Assign> unsent_piece_;
  int unanswered_loads_ = 0;
  std::optional<BatchLimits> limits_;

  std::optional<u64> epoch_;
  std::optional<u64> epoch_of_cache_;  // the last that the worker was sent
  bool owes_mapping_ = false;
  DatasetState dataset_;

  std::map<u64, Assigned> pieces_;
  u64 next_piece_ = 0;
  u64 first_live_piece_ = 0;  // those before it were dropped, but their last batches may yet be reported
  u64 nonces_ahead_ = 0;      // in the live pieces

  double speed_ = 0;          // at the usual cost
  double assigned_cost_ = 1;  // of the latest piece
  double reported_cost_ = 1;
  u64 batch_ = 0;
  size_t uncounted_reports_ = 0;
  RateMeter counted_;
  RateMeter weighted_;  // by cost
  double last_report_ = 0;
  double timed_since_ = 0;
  double timed_hashes_ = 0;
};

}  // namespace warpminer
