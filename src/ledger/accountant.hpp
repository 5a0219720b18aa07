// Turns one status after another into sums. It reads no clock.
#pragma once

#include "src/ledger/sums.hpp"
#include "src/status/status.hpp"

namespace warpminer::ledger {

class Accountant {
 public:
  // Adds what has happened since the last status, or since the start of the run.
  void take(const Status& status, Sums& sums);

 private:
  double uptime_seconds_ = 0;
  std::map<std::tuple<size_t, std::string, std::string>, WorkSums> work_;
  std::map<std::string, double> joules_;
};

}  // namespace warpminer::ledger
