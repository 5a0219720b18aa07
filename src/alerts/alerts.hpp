// Tells the operator of trouble, from before a run starts until after it has ended. Nothing here holds up the miner.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "config/alert_settings.hpp"
#include "src/alerts/earlier_runs.hpp"
#include "src/alerts/state_file.hpp"
#include "src/status/status.hpp"

namespace warpminer {

// Until the settings name a receiver, a hook or a heartbeat, it touches no file and no socket.
class Alerts {
 public:
  Alerts(AlertSettings settings, const AlertTimes& times) : times_(times), settings_(std::move(settings)) {}

  [[nodiscard]] const AlertTimes& times() const { return times_; }

  // Before watch(), and before anything that would fail for the lack of a card.
  void take_inventory(std::vector<GpuInfo> cards);

  // The miner must outlive the thread. When that is stopped it takes a last look, and briefly tries what still waits.
  [[nodiscard]] std::jthread watch(MinerControl& miner);

  // For a reload. It returns at once.
  void apply(const AlertSettings& settings);

  // The run is over: through this failure, or as it was asked to if there is none. Waits a few seconds at most.
  void end(std::string_view failure);

 private:
  struct Memory {
    StateFile file;
    EarlierRuns runs;
  };

  [[nodiscard]] AlertSettings settings();
  void run(const std::stop_token& stop, MinerControl& miner);
  void watch_while_on(const std::stop_token& stop, MinerControl& miner, const Status& start);

  // Each returns what is to be told.
  std::vector<Event> begin_run();
  std::optional<Event> note_mining(double seconds);

  void note_heard();

  const AlertTimes times_;
  std::optional<Inventory> inventory_;

  std::mutex settings_mutex_;  // the engine takes it, so it is never held for long
  std::condition_variable_any reloaded_;
  AlertSettings settings_;

  std::mutex memory_mutex_;
  std::optional<Memory> memory_;
};

}  // namespace warpminer
