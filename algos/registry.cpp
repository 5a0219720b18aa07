#include "algos/registry.hpp"

#include "algos/catalogue.hpp"
#include "algos/chains/chains.hpp"

namespace warpminer {

namespace plugins {
#define WARPMINER_PLUGIN(id) extern const Algorithm id;
#include "plugins.inc"
#undef WARPMINER_PLUGIN
}  // namespace plugins

std::span<const Algorithm* const> all_algorithms() {
  static const std::vector<const Algorithm*> algorithms = [] {
    std::vector<const Algorithm*> all{
#define WARPMINER_PLUGIN(id) &plugins::id,
#include "plugins.inc"
#undef WARPMINER_PLUGIN
    };
    all.insert(all.end(), chain_algorithms().begin(), chain_algorithms().end());
    std::ranges::sort(all, {}, [](const Algorithm* one) { return std::pair(listing_of(*one).mined, one->name); });
    return all;
  }();
  return algorithms;
}

}  // namespace warpminer
