// Quantus's searchers.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "algos/search/cpu_searcher.hpp"
#include "tests/algos/vectors.hpp"

namespace warpminer::quantus {

using Nonces = std::vector<u64>;

inline const Algorithm& plugin() { return *find_algorithm("quantus"); }

// By the name of the instruction set.
inline std::map<std::string, std::unique_ptr<Searcher>> all_searchers() {
  std::map<std::string, std::unique_ptr<Searcher>> searchers;
  for (const InstructionSet set : supported_instruction_sets()) searchers.emplace(name_of(set), plugin().cpu(set));
  return searchers;
}

inline Nonces search(Searcher& searcher, const Work& work, NonceRange range) {
  searcher.submit(work, range);
  Nonces found = searcher.collect().nonces;
  std::ranges::sort(found);
  return found;
}

}  // namespace warpminer::quantus
