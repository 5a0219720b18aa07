// An algorithm whose hits can be listed without trying every nonce, so a simulated card can have any speed.
#pragma once

#include "algos/algorithm.hpp"

namespace warpminer::simulated {

const Algorithm& toy();

}  // namespace warpminer::simulated
