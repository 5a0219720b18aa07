// Attaching a bundle: each transaction is linked to the one before, stamped with the time, and given its nonce.
#pragma once

#include <vector>

#include "src/iota/scheduler.hpp"

namespace warpminer::iota {

// Two hashes and any number of transactions, all valid trytes.
struct Bundle {
  std::string trunk;
  std::string branch;
  std::vector<std::string> transactions;
};

// The finished transactions, the lowest index first. Empty if cancelled.
std::vector<std::string> attach(Scheduler& scheduler, const Bundle& bundle, const SearchOptions& options);

}  // namespace warpminer::iota
