#include "algos/work.hpp"

#include <algorithm>
#include <cmath>

#include "algos/ternary.hpp"

namespace warpminer {

bool meets(ByteView digest, const Goal& goal) {
  if (const auto* target = std::get_if<Target>(&goal)) return Target::from_digest(digest) <= *target;
  return trailing_zero_trits(digest) >= std::get<Weight>(goal).zero_trits;
}

Goal as_searched(const Goal& goal) {
  if (const auto* target = std::get_if<Target>(&goal)) return Target::with_top_word(target->top_word());
  return Weight{std::min(std::get<Weight>(goal).zero_trits, 32U)};
}

double probability(const Goal& goal) {
  if (const auto* target = std::get_if<Target>(&goal)) return target->probability();
  return std::pow(3.0, -double(std::get<Weight>(goal).zero_trits));
}

}  // namespace warpminer
