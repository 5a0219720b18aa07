#include "algos/registry.hpp"

#include <algorithm>
#include <cctype>

namespace warpminer {

namespace plugins {
#define WARPMINER_PLUGIN(id) extern const Algorithm id;
#include "plugins.inc"
#undef WARPMINER_PLUGIN
}  // namespace plugins

std::span<const Algorithm* const> all_algorithms() {
  static constexpr std::array algorithms{
#define WARPMINER_PLUGIN(id) &plugins::id,
#include "plugins.inc"
#undef WARPMINER_PLUGIN
  };
  return algorithms;
}

const Algorithm* find_algorithm(std::string_view name) {
  const auto is_named = [&](std::string_view known) {
    return std::ranges::equal(known, name, {}, {}, [](unsigned char c) { return std::tolower(c); });
  };
  for (const Algorithm* algorithm : all_algorithms()) {
    if (is_named(algorithm->name) || std::ranges::any_of(algorithm->aliases, is_named)) return algorithm;
  }
  return nullptr;
}

}  // namespace warpminer
