// The descriptors of the chains in chains.txt.
#pragma once

#include "algos/algorithm.hpp"

namespace warpminer {

// In the table's order.
std::span<const Algorithm* const> chain_algorithms();

}  // namespace warpminer
