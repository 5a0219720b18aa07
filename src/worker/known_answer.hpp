// The self-test that a searcher passes before it is given work.
#pragma once

#include "algos/algorithm.hpp"

namespace warpminer {

// The algorithm's known answer as work, with the hardest goal that its nonce meets.
Work known_work(const Algorithm& algorithm);

// The same, but in the order with which rates are measured, if the algorithm has several.
Work usual_work(const Algorithm& algorithm);

// Each throws std::runtime_error, saying what was wrong. With a dataset, `cache` is that of the known answer's epoch,
// and the searcher is prepared for it.
void check_reference(const Algorithm& algorithm, ByteView cache = {});
void check_searcher(const Algorithm& algorithm, Searcher& searcher, ByteView cache = {});

// For a searcher that is prepared for this work, which may be the known answer's. If not, it must agree with the
// reference on a few nonces.
void check_searcher_on(const Algorithm& algorithm, Searcher& searcher, const Work& work, ByteView cache);

}  // namespace warpminer
