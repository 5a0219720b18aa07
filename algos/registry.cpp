#include "algos/registry.hpp"

#include <array>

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

}  // namespace warpminer
