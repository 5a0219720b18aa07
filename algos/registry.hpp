// Every algorithm in the build. A family lists its own in its CMakeLists.txt, and the chains have a table.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "algos/algorithm.hpp"

namespace warpminer {

// Those that are mined today first, and then by name.
std::span<const Algorithm* const> all_algorithms();

// By name or alias, in lower case. Null if there is none.
inline const Algorithm* find_algorithm(std::string_view name,
                                       std::span<const Algorithm* const> among = all_algorithms()) {
  const auto found = std::ranges::find_if(among, [&](const Algorithm* algorithm) {
    return algorithm->name == name || std::ranges::count(algorithm->aliases, name) != 0;
  });
  return found == among.end() ? nullptr : *found;
}

}  // namespace warpminer
