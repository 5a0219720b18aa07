// Adds up a rig's day.
#pragma once

#include <map>
#include <span>

#include "src/alerts/event.hpp"
#include "src/status/health.hpp"

namespace warpminer {

class Summary {
 public:
  // Counts from this status on.
  explicit Summary(const Status& start) : shares_before_(shares_of(start)) {}

  void add(const Status& status, double seconds);
  [[nodiscard]] double seconds() const { return seconds_; }

  [[nodiscard]] Event event(const Status& status, std::span<const Event> open_troubles) const;

 private:
  struct Work {
    double hashes = 0;
    double seconds = 0;
  };

  ShareCounts shares_before_;
  double seconds_ = 0;
  double down_seconds_ = 0;
  double joules_ = 0;
  std::map<std::pair<size_t, std::string_view>, Work> work_;  // by group and algorithm
};

}  // namespace warpminer
