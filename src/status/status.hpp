// What a running miner shows of itself, and what it can be told to do. The console and the APIs know nothing else of
// it.
#pragma once

#include <cmath>
#include <ctime>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cuda/devices.hpp"
#include "cuda/sensors/readings.hpp"
#include "stratum/work_source.hpp"

namespace warpminer {

enum class DeviceState : u8 {
  starting,
  waiting,  // for work
  mining,
  paused,      // by the operator or the schedule, or for an unconfirmed power limit or a dataset that does not fit
  cooling,     // under a heat limit: too hot, or without a reading
  restarting,  // after a failure
  failed,      // too often, and now tried only every few minutes; or a limit cannot be made to hold
};

constexpr std::string_view name_of(DeviceState state) {
  constexpr std::string_view names[]{"starting", "waiting", "mining", "paused", "cooling", "restarting", "failed"};
  return names[size_t(state)];
}

// What holds a device back, other than a failure or the lack of work.
enum class Hold : u8 {
  none,
  ordered,    // the operator or a schedule. It goes before the others
  heat,       // also while the card mines with less power for it
  memory,     // the dataset does not fit
  unguarded,  // a limit that was asked for cannot be made to hold
  unmatched,  // it has no pool while a pool has no device, as after addresses have shifted
};

constexpr std::string_view name_of(PoolStatus::State state) {
  constexpr std::string_view names[]{"disabled", "idle", "connecting", "ready", "failed"};
  return names[size_t(state)];
}

using ShareOutcome = Verdict::Outcome;

constexpr std::string_view name_of(ShareOutcome outcome) {
  constexpr std::string_view names[]{"accepted", "refused", "stale", "unanswered"};
  return names[size_t(outcome)];
}

// A share is in `found` at once, and in one of the next four when its fate is known.
struct ShareCounts {
  u64 found = 0;
  u64 accepted = 0;
  u64 refused = 0;
  u64 stale = 0;
  u64 unanswered = 0;
  u64 blocks = 0;  // among the accepted
};

// One entry of -d: a GPU, or the CPU with all its threads. Rates are in hashes a second, over the time that -N sets.
struct DeviceStatus {
  std::string label;  // as the log has it: "GPU #0" or "CPU"
  std::string name;
  std::optional<GpuInfo> gpu;
  u32 gpu_index = 0;  // in PCI order
  u32 workers = 1;    // the CPU's threads
  std::string algorithm;
  size_t group = 0;  // it mines for the active pool of this one

  DeviceState state = DeviceState::starting;
  std::string reason;       // why it does not mine and what comes next, or what it lacks while it does
  std::time_t since = 0;    // when the state began
  double counted_rate = 0;  // of finished batches
  double audited_rate = 0;  // implied by the hits that the CPU confirmed
  double order_cost = 1;    // of the orders that it searched in that time, as a multiple of the benchmark's
  bool unstable = false;    // the audited rate is well below the counted one
  u64 batch = 0;            // in nonces
  u64 hashes = 0;
  u64 wrong_results = 0;
  u64 failures = 0;
  std::string last_failure;
  std::time_t last_failure_time = 0;
  std::optional<u64> epoch;             // of the job, if it needs a dataset
  std::optional<double> dataset_built;  // how much of that one, from 0 to 1
  u64 dataset_faults = 0;               // times that one was spoiled or had to be mended
  ShareCounts shares;
  SensorReadings sensors;
  bool awaits_sensors = false;   // their first readings
  std::optional<double> joules;  // that its card has drawn in this run; only the first device of a card has them
  Hold hold = Hold::none;
  u64 settings_changes = 0;  // by the operator, so that its rate may differ from then on

  // What it earns by. The audited rate wavers by chance, so it stands in only once the audit has shown a loss.
  [[nodiscard]] double earning_rate() const { return unstable ? audited_rate : counted_rate; }

  // What tells of the card alone, where each job's order has its own rate.
  [[nodiscard]] double steady_rate() const { return counted_rate * order_cost; }

  [[nodiscard]] std::optional<double> hashes_per_joule() const {
    if (!sensors.milliwatts || *sensors.milliwatts == 0) return std::nullopt;
    return earning_rate() * 1000 / *sensors.milliwatts;
  }
};

struct ShareRecord {
  std::time_t time = 0;
  size_t device = 0;  // in Status::devices
  size_t pool = 0;    // in Status::pools
  std::string job;
  u64 height = 0;  // 0 if unknown
  u64 nonce = 0;
  double difficulty = 0;
  ShareOutcome outcome = ShareOutcome::accepted;
  bool block = false;
  std::string reason;  // the pool's, made printable
};

// By a pool's name and algorithm, so that it outlasts a reload that replaces the pool.
struct PoolWork {
  size_t group_id = 0;
  std::string pool;
  std::string algorithm;
  ShareCounts shares;
  double hashes = 0;  // that the accepted ones stand for
};

// The whole rig's rates at one moment.
struct RateSample {
  std::time_t time = 0;
  double counted = 0;
  double audited = 0;
  double pool_side = 0;
};

// Pools that back each other up, and the devices that mine for them.
struct GroupStatus {
  double waiting_seconds = 0;  // without a job, or with one that has no nonces left
  bool has_used_up_job = false;
  std::string algorithm;  // of the current pool
  double counted_rate = 0;
  double audited_rate = 0;
  double pool_side_rate = 0;  // the work of the shares accepted in the last ten minutes
  ShareCounts shares;
  size_t current_pool = 0;  // in Status::pools
};

// Its own figures are the first group's, since the rates of two algorithms cannot be added. Recent events are the
// log's: see log::recent_lines().
struct Status : GroupStatus {
  static constexpr size_t shares_shown = 50;

  double uptime_seconds = 0;
  std::optional<std::time_t> paused_until;  // during a pause of --pause-between
  std::vector<GroupStatus> groups;
  std::vector<DeviceStatus> devices;       // one that is in several groups comes again after the last
  std::vector<PoolStatus> pools;           // none in a benchmark
  std::vector<PoolWork> work;              // since the start
  std::vector<ShareRecord> recent_shares;  // the latest, oldest first
  std::vector<RateSample> history;         // one every five seconds for the last hour, oldest first
};

// The inverse of -i, whose fraction is linear.
inline double intensity_of(u64 batch) {
  int exponent = 0;
  const double fraction = std::frexp(double(batch), &exponent);
  return batch == 0 ? 0 : exponent - 2 + 2 * fraction;
}

// Any thread may call these. None waits for a device or a pool, and status() shows an order as soon as it was taken.
// Should the miner stand still, each returns within two seconds: an order then acts later, and a status is the last
// one.
class MinerControl {
 public:
  virtual ~MinerControl() = default;

  [[nodiscard]] virtual Status status() = 0;

  // `device` counts in Status::devices; without one, all are meant. False if there is no such device. A paused card's
  // memory is freed, and resuming also gives a failed card another chance.
  virtual bool pause(std::optional<size_t> device) = 0;
  virtual bool resume(std::optional<size_t> device) = 0;

  // Without an index, to the next one. False if there is no such pool.
  virtual bool switch_pool(std::optional<size_t> pool) = 0;

  virtual void quit() = 0;
};

}  // namespace warpminer
