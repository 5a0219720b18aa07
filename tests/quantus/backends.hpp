// Quantus's searchers, for tests whose suites run once on the CPU and once on the card.
#pragma once

#include <algorithm>
#include <map>

#include "algos/search/cpu_searcher.hpp"
#include "tests/algos/vectors.hpp"
#include "tests/gpu.hpp"

namespace warpminer::quantus {

using Nonces = std::vector<u64>;

inline const Algorithm& plugin() { return *find_algorithm("quantus"); }

// By name: every instruction set, or every variant that the card offers.
inline std::map<std::string, std::unique_ptr<Searcher>> searchers_on(bool card) {
  std::map<std::string, std::unique_ptr<Searcher>> searchers;
  if (card) {
    for (size_t variant = 0; const std::string& name : plugin().cuda({})->variants()) {
      searchers[name] = plugin().cuda({.variant = variant++});
    }
  } else {
    for (const InstructionSet set : supported_instruction_sets()) searchers.emplace(name_of(set), plugin().cpu(set));
  }
  return searchers;
}

inline Nonces search(Searcher& searcher, const Work& work, NonceRange range) {
  searcher.submit(work, range);
  Nonces found = searcher.collect().nonces;
  std::ranges::sort(found);
  return found;
}

}  // namespace warpminer::quantus
