// Finds, checks, makes and saves an algorithm's kept file. Only the one in our own cache folder is ever replaced.
#pragma once

#include "algos/algorithm.hpp"
#include "src/channel/sealed_memory.hpp"

namespace warpminer {

// `named` is a file or folder that the user has named, or empty. All callers share one mapping. If the file cannot be
// saved it stays in memory. Null if it is stopped. Throws std::runtime_error if it cannot be made.
SealedMemory::Shared fetch_kept_file(const Algorithm& algorithm, const std::string& named, const std::stop_token& stop);

// Whether a file of the right size is in one of its places.
bool is_kept_file_at_hand(const Algorithm& algorithm, const std::string& named);

}  // namespace warpminer
