// The algorithm that a user names.
#pragma once

#include <map>
#include <span>
#include <string_view>

#include "algos/catalogue.hpp"

namespace warpminer::config {

using Algorithms = std::span<const Algorithm* const>;

// By name or alias, ignoring case; null for `all` and `auto`. Throws std::invalid_argument, which tells a typing
// mistake from another miner's algorithm.
const Algorithm* algorithm_named(std::string_view text, Algorithms algorithms);

// "allium, blake, ..."
std::string algorithm_list(Algorithms algorithms);

// For lists with a heading over each group.
std::map<Mined, std::vector<const Algorithm*>> by_use(Algorithms algorithms);

}  // namespace warpminer::config
