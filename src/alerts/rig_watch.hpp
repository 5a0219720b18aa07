// Turns one status after another into events and heartbeats. It touches no socket and reads no clock.
#pragma once

#include "src/alerts/card_watch.hpp"
#include "src/alerts/pool_watch.hpp"
#include "src/alerts/summary.hpp"

namespace warpminer {

class RigWatch {
 public:
  struct News {
    std::vector<Event> events;
    bool beats = false;
    double mining_seconds = 0;  // for which some device has mined without a break
  };

  // What the miner had counted in `start` is no news. A watch from the miner's own start takes an empty status.
  RigWatch(const AlertTimes& times, const Status& start, double now);

  News look(const Status& status, double now);

  // For a trouble that was found elsewhere, and lasts as long as the run.
  void keep_open(Event trouble) { lasting_.push_back(std::move(trouble)); }
  [[nodiscard]] std::vector<Event> open_troubles() const;

 private:
  void look_at_devices(const Status& status, double seconds, std::vector<Symptom>& symptoms);
  void look_at_pools(const Status& status, std::vector<Symptom>& symptoms, std::vector<Event>& events);

  AlertTimes times_;
  Troubles troubles_;
  std::vector<Event> lasting_;
  Incidents incidents_;
  Summary summary_;
  std::map<std::string, CardWatch> cards_;
  std::map<std::string, PoolWatch> pools_;
  double looked_at_;
  double uptime_seconds_;
  double next_beat_;
  u64 blocks_told_;
  double mining_seconds_ = 0;
};

}  // namespace warpminer
