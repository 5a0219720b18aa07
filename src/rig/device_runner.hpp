// One device's workers, from their start to their failure and restart.
#pragma once

#include "src/audit/inspector.hpp"
#include "src/audit/judge.hpp"
#include "src/rig/card_view.hpp"
#include "src/rig/dataset_log.hpp"
#include "src/rig/devices.hpp"
#include "src/rig/restarts.hpp"
#include "src/rig/worker_link.hpp"

namespace warpminer {

// What a device did since start_measuring().
struct Measurement {
  Tally tally;
  double hashes_per_second = 0;
};

class DeviceRunner {
 public:
  // `index` is its queue in the verifier, and what a piece's on_hit is told.
  DeviceRunner(const Platform& platform, Device device, size_t index, Verifier& verifier);
  DeviceRunner(DeviceRunner&&) = default;

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] const Algorithm* algorithm() const { return algorithm_; }
  [[nodiscard]] DeviceState state() const;
  [[nodiscard]] bool has_given_up(const Algorithm* algorithm) const;
  [[nodiscard]] DeviceStatus status(double now) const;  // without shares

  // Since it was last given a fresh start.
  [[nodiscard]] bool has_failed(const Algorithm* algorithm) const {
    return !restarts_.of(algorithm).last_failure.empty();
  }

  // Whether it still waits for dismissed workers to end, which it does for a few seconds at most.
  [[nodiscard]] bool is_stopping(double now) const;

  // Whether its last failure was not its own: the system refused a process or a thread.
  [[nodiscard]] bool was_refused() const { return was_refused_; }

  // As its workers measure it, while they can search.
  [[nodiscard]] double speed() const;

  // How long a new worker may spend on trials of its kernels, in which its rate is not yet its own.
  [[nodiscard]] double tuning_seconds() const;

  // Whether it is building the search's dataset, or waits for the cache to do so.
  [[nodiscard]] bool is_building() const;

  // Whether it must build a dataset before it next searches. That begins only on a card that is settled.
  [[nodiscard]] bool lacks_dataset() const;

  // Empty unless it rests because the search's dataset does not fit.
  [[nodiscard]] std::string shortage() const;

  // The memory that it has for a dataset, once it has built one. 0 for the CPU.
  [[nodiscard]] u64 room_bytes() const { return room_bytes_; }

  [[nodiscard]] const SensorReadings& sensors() const { return card_.sensors; }
  [[nodiscard]] bool has_its_settings() const { return card_.is_settled; }
  [[nodiscard]] const std::string& card_refusal() const { return card_.refusal; }
  void set_card_view(const CardView& view);

  void start_measuring();
  [[nodiscard]] Measurement measurement() const;

  void load(const Algorithm& algorithm);

  // Other settings than before give it a fresh start.
  void set_card_settings(const CardPlan& plan);

  // Drops the pieces that its workers hold. The next ones are of this epoch, if they need a dataset.
  void start_search(std::optional<u64> epoch);

  // A paused device has no workers, and so no memory on its card. Resuming gives it a fresh start.
  void set_paused(bool paused);

  // Each group has a runner for every device, so that numbers stay as they are. Only a member has workers.
  [[nodiscard]] bool is_member() const { return is_member_; }
  void set_member(bool is_member);

  // The same device in another group: this one starts only once that one's workers have ended, and inherits its
  // failures.
  void succeed(DeviceRunner& earlier);

  [[nodiscard]] bool is_paused() const { return paused_; }

  // A turn of the engine's loop: supervise, feed, wait on the sockets, receive from each worker that has news, and take
  // what the verifier has found.
  void supervise(double now);
  void feed(Feed feed);
  [[nodiscard]] const std::vector<WorkerLink>& workers() const { return workers_; }
  void receive(size_t worker);
  void take_findings();

  // New workers, against which no earlier failure counts.
  void start_afresh();

  // Lets the workers end, without waiting for them.
  void stop_workers();

 private:
  // A report that the verifier has.
  struct Pending {
    std::shared_ptr<const Piece> piece;
    bool ends_piece = false;
    double time = 0;
    std::optional<size_t> worker;  // unless that has ended or changed its algorithm since
    bool is_excused = false;       // by a spoiled dataset
  };

  [[nodiscard]] bool is_starting() const;
  [[nodiscard]] double part_built() const;
  [[nodiscard]] std::string building_reason() const;
  [[nodiscard]] CudaSetup setup() const;
  [[nodiscard]] std::string reason(double now) const;
  void start_workers();
  void forget_workers();
  void announce(const BatchLimits& limits);
  void take_dataset_news(const WorkerLink::News& news);
  void take(const Pending& report, const Finding& finding);
  void judge(const Tally& news);
  void fail(const std::string& reason);

  Platform platform_;
  Device device_;
  size_t index_;
  Verifier& verifier_;
  const Algorithm* algorithm_ = nullptr;
  std::vector<WorkerLink> workers_;
  std::vector<std::unique_ptr<WorkerHost>> leaving_;
  bool paused_ = false;
  bool is_member_ = true;
  bool has_just_left_ = false;
  u64 settings_changes_ = 0;
  u64 announced_batch_ = 0;
  CardView card_;
  DeviceState noted_state_ = DeviceState::starting;
  std::time_t noted_since_ = std::time(nullptr);

  double now_ = 0;  // of this turn
  double stopped_at_ = 0;
  double next_wrong_line_ = 0;
  u64 failures_ = 0;
  std::string last_failure_;
  std::time_t last_failure_time_ = 0;
  bool was_refused_ = false;

  std::optional<u64> epoch_;
  bool waits_for_cache_ = false;
  double building_seconds_ = 0;  // since it last had the dataset that it needed
  u64 room_bytes_ = 0;
  u64 dataset_faults_ = 0;
  DatasetLog dataset_log_;

  std::deque<Pending> pending_;
  bool is_held_back_ = false;  // by its full queue
  Tally total_;
  Tally measured_;
  Yield yield_;
  Inspector inspector_;
  Judge judge_;
  Watchdog watchdog_;
  Restarts restarts_;
};

}  // namespace warpminer
