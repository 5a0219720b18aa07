// The self-test that a searcher passes before it is given work.
#pragma once

#include "algos/algorithm.hpp"

namespace warpminer {

// The algorithm's known answer as work, with the hardest goal that its nonce meets.
Work known_work(const Algorithm& algorithm);

// Each throws std::runtime_error, saying what was wrong.
void check_reference(const Algorithm& algorithm);
void check_searcher(const Algorithm& algorithm, Searcher& searcher);

}  // namespace warpminer
