// Every algorithm in the build. A family lists its own in its CMakeLists.txt.
#pragma once

#include <span>
#include <string_view>

#include "algos/algorithm.hpp"

namespace warpminer {

// Ordered by name.
std::span<const Algorithm* const> all_algorithms();

// By name or alias, ignoring case. Null if there is none.
const Algorithm* find_algorithm(std::string_view name);

}  // namespace warpminer
