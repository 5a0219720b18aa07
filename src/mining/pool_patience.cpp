#include "src/mining/pool_patience.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace warpminer {

PoolPatience::Verdict PoolPatience::watch(const std::optional<Sight>& sight,
                                          const std::function<bool()>& has_other_pool, double now) {
  constexpr u64 most_blocks_at_once = 3;
  const double elapsed = std::min(now - std::exchange(watched_at_, now), 0.5);
  if (!sight || set_aside(now).contains(sight->pool)) return {};
  if (!last_ || last_->pool != sight->pool) {
    cost_ = {.began = now};
    unfit_seconds_ = 0;
    first_epoch_ = sight->epoch;
  } else if (sight->is_for_each_block && sight->epoch - last_->epoch <= most_blocks_at_once) {
    cost_.blocks += sight->epoch != last_->epoch;
  } else if (last_->epoch != sight->epoch && cost_.changes++ == 0) {
    cost_ = {.began = now, .changes = 1};
  }
  last_ = sight;
  cost_.lost_seconds += elapsed * sight->part_building;

  if (!sight->fits_none) {
    unfit_seconds_ = 0;
    return weigh_changes(sight->pool, has_other_pool, now);
  }
  if (has_other_pool()) {
    rest(sight->pool, "no card has room for its dataset", now);
    return {};
  }
  // Another program may be about to free the memory, or the pool to change its coin.
  unfit_seconds_ += elapsed;
  // A height that came by mistake stays until the next block, which may take minutes.
  const bool awaits_block = sight->is_for_each_block && sight->epoch != first_epoch_;
  return {.ends_run = unfit_seconds_ > (awaits_block ? 20 : 1) * policy_.idle_seconds};
}

// A switching pool that costs less than a twentieth of the time gets no word.
PoolPatience::Verdict PoolPatience::weigh_changes(PoolId pool, const std::function<bool()>& has_other_pool,
                                                  double now) {
  constexpr int fewest_changes = 3;
  const double seconds = now - cost_.began;
  if (seconds > 20 * policy_.idle_seconds) {
    // No chain has blocks so fast that their tables take half of the time.
    const bool races = cost_.blocks >= fewest_changes && cost_.lost_seconds >= seconds / 2;
    cost_ = races ? Cost{cost_.began, cost_.changes + cost_.blocks, 0, cost_.lost_seconds} : Cost{.began = now};
  }
  if (cost_.changes < fewest_changes || cost_.lost_seconds < policy_.idle_seconds) return {};

  const Cost cost = std::exchange(cost_, {.began = now});
  const double part = std::min(cost.lost_seconds / seconds, 1.0);
  const std::string facts =
      fmt::format("changed its epoch {} times in {:.0f} s, and building datasets took {:.0f}% of that", cost.changes,
                  seconds, 100 * part);
  if (part < 0.5 || !has_other_pool()) {
    return {.warning = fmt::format("The pool {}. Choose a port that stays with one coin", facts)};
  }
  rest(pool, "it " + facts, now);
  return {};
}

// Each try costs two datasets, its own and the other pool's, so they get rarer.
void PoolPatience::rest(PoolId pool, std::string_view why, double now) {
  Rest& rest = rests_[pool];
  rest.seconds = std::clamp(2 * rest.seconds, policy_.retry_seconds, 8 * policy_.retry_seconds);
  rest.until = now + rest.seconds;
  rest.why = fmt::format("for {:g} s: {}", rest.seconds, why);
  last_.reset();
}

void PoolPatience::cut_rests_short(double now) {
  for (auto& [pool, rest] : rests_) rest.until = std::min(rest.until, now + policy_.memory_seconds);
}

std::map<PoolId, std::string> PoolPatience::set_aside(double now) const {
  std::map<PoolId, std::string> pools;
  for (const auto& [pool, rest] : rests_) {
    if (now < rest.until) pools[pool] = rest.why;
  }
  return pools;
}

}  // namespace warpminer
