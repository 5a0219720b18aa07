// What a coin's later epochs will ask of the rig.
#pragma once

#include <set>

#include "src/rig/rig.hpp"
#include "stratum/job.hpp"

namespace warpminer {

// Where a job stands in its coin's epochs. A pool may send only a seed, or one that is not its height's: the epoch may
// then end with any block.
class EpochCalendar {
 public:
  EpochCalendar(const Dataset& dataset, u64 epoch, std::optional<u64> height);

  // The one after this, if it may begin within so many seconds.
  [[nodiscard]] std::optional<u64> next_epoch(double seconds) const;

  // Until the first dataset that needs more than these bytes, if that comes within `most_seconds`.
  [[nodiscard]] std::optional<double> seconds_until_outgrown(u64 bytes, double most_seconds) const;

 private:
  [[nodiscard]] std::optional<u64> epoch_at(u64 height) const;
  [[nodiscard]] std::optional<u64> next_start(u64 from, u64 last) const;
  [[nodiscard]] u64 height_after(double seconds) const;

  const Dataset& dataset_;
  std::optional<u64> height_;
};

// Has the next cache built in time, and warns of a card that its coin is about to outgrow.
class EpochOutlook {
 public:
  explicit EpochOutlook(Rig& rig) : rig_(rig) {}

  // Call it in each turn in which the rig has this job.
  void look(const Job& job);

 private:
  static void warn_if_outgrown(const DeviceRunner& runner, const Job& job);

  Rig& rig_;
  std::tuple<const Algorithm*, u64, std::optional<u64>> seen_;                // with the epoch and the height
  std::set<std::tuple<const DeviceRunner*, const Algorithm*, u64>> weighed_;  // once an epoch, or else once a day
};

}  // namespace warpminer
