#include "stratum/policy/failover.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace warpminer {
namespace {

using Level = SourceMessage::Level;

// A block that still has no verdict by then waits on disk.
constexpr double retirement_seconds = 600;

std::string payee_of(const PoolSettings& pool) {
  return printable(pool.mines_solo() ? pool.coinbase_address : pool.login());
}

bool is_void(const Job& earlier, const Job& later) {
  return earlier.session != later.session || earlier.generation != later.generation;
}

}  // namespace

Failover::Failover(std::vector<PoolSettings> pools, Dialer& dialer, SourceListener listener, double now)
    : dialer_(dialer), listener_(std::move(listener)), last_step_(now) {
  for (PoolSettings& pool : pools) pools_.push_back(make_pool(std::move(pool), now));
  preferred_ = active_ = first_enabled();
  assign_roles(now);
}

Failover::Pool Failover::make_pool(PoolSettings settings, double now) {
  return {std::make_unique<PoolLink>(std::move(settings), next_id_++, dialer_, listener_, now)};
}

std::optional<size_t> Failover::index_of(PoolId id) const {
  const auto found = std::ranges::find(pools_, id, [](const Pool& pool) { return pool.link->id(); });
  return found != pools_.end() ? std::optional(size_t(found - pools_.begin())) : std::nullopt;
}

std::vector<size_t> Failover::ring_from(size_t first) const {
  std::vector<size_t> ring;
  for (size_t i = 0; i < pools_.size(); i++) {
    const size_t index = (first + i) % pools_.size();
    if (!pools_[index].link->settings().disabled) ring.push_back(index);
  }
  return ring;
}

size_t Failover::first_enabled() const {
  const std::vector<size_t> ring = ring_from(0);
  return ring.empty() ? 0 : ring.front();
}

bool Failover::is_set_aside(size_t index) const {
  const PoolLink& link = *pools_[index].link;
  return std::ranges::count(set_aside_, link.settings().algorithm) != 0 || pools_aside_.contains(link.id());
}

Standing Failover::standing_of(size_t index, double now) const {
  return is_set_aside(index) ? Standing::unusable : pools_[index].link->standing(now);
}

void Failover::submit(Share share, double now) {
  for (const std::vector<Pool>* pools : {&pools_, &retired_}) {
    for (const Pool& pool : *pools) {
      if (pool.link->id() == share.job->pool) return pool.link->submit(std::move(share), now);
    }
  }
  if (!share.trial) listener_(orphaned(std::move(share)));
}

void Failover::set_pace(const RigPace& pace) {
  for (const Pool& pool : pools_) {
    if (pool.link->settings().algorithm == pace.algorithm) pool.link->set_pace(pace);
  }
}

void Failover::set_aside(std::vector<const Algorithm*> algorithms) {
  for (const size_t index : ring_from(0)) {
    const PoolSettings& settings = pools_[index].link->settings();
    if (is_set_aside(index) || std::ranges::count(algorithms, settings.algorithm) == 0) continue;
    say(Level::warning, fmt::format("Pool {} ({}) is set aside while no device can mine {}", index, settings.label(),
                                    settings.algorithm->name));
  }
  set_aside_ = std::move(algorithms);
}

void Failover::set_pools_aside(std::map<PoolId, std::string> pools) {
  for (const size_t index : ring_from(0)) {
    const PoolLink& link = *pools_[index].link;
    if (is_set_aside(index) || !pools.contains(link.id())) continue;
    say(Level::warning, fmt::format("Pool {} ({}) is set aside {}", index, link.settings().label(), pools[link.id()]));
  }
  pools_aside_ = std::move(pools);
}

void Failover::reconfigure(std::vector<PoolSettings> pools, double now) {
  PoolId preferred = pools_[preferred_].link->id();
  const PoolSettings chosen = pools_[preferred_].link->settings();
  std::optional<PoolId> successor;  // a choice outlasts a new login, which takes a new link
  const PoolId active = pools_[active_].link->id();
  std::vector<Pool> earlier = std::exchange(pools_, {});
  for (PoolSettings& settings : pools) {
    const std::string name = fmt::format("Pool {} ({})", pools_.size(), settings.label());
    const auto same = std::ranges::find_if(earlier, [&](const Pool& pool) {
      return pool.link && pool.link->settings().can_share_connection_with(settings);
    });
    if (same == earlier.end()) {
      if (!settings.disabled) say(Level::notice, fmt::format("{} is added, for {}", name, payee_of(settings)));
      const bool is_like_chosen = !settings.disabled && settings.label() == chosen.label() &&
                                  settings.address == chosen.address && settings.algorithm == chosen.algorithm;
      pools_.push_back(make_pool(std::move(settings), now));
      if (is_like_chosen && (!successor || pools_.size() == preferred_ + 1)) successor = pools_.back().link->id();
      continue;
    }
    if (!settings.disabled) {
      if (size_t(same - earlier.begin()) != pools_.size()) say(Level::notice, name + " has moved to that place");
      if (same->link->settings() != settings) say(Level::notice, name + " has new settings, and keeps its connection");
    }
    same->link->set_settings(std::move(settings));
    if (same->link->gave_up()) {
      same->link->revive();
      same->link->pardon(now);
    }
    pools_.push_back(std::move(*same));
  }
  for (Pool& pool : earlier) {
    if (!pool.link || pool.link->settings().disabled) continue;
    const PoolSettings& settings = pool.link->settings();
    say(Level::notice, fmt::format("The earlier pool {} is removed, for {}", settings.label(), payee_of(settings)));
    pool.link->set_role({}, now);
    pool.retired_at = now;
    retired_.push_back(std::move(pool));
  }

  if (!index_of(preferred) && successor) preferred = *successor;
  was_chosen_ = was_chosen_ && index_of(preferred);
  moving_to_preferred_ &= was_chosen_;
  preferred_ = was_chosen_ ? *index_of(preferred) : first_enabled();
  active_ = index_of(active).value_or(preferred_);
  if (pools_[active_].link->settings().disabled) active_ = preferred_;
  gave_up_ = false;
  if (pools_[active_].link->id() != active) start_turn();
  assign_roles(now);
}

void Failover::switch_to(PoolId id, double now) {
  const std::optional<size_t> index = index_of(id);
  if (!index) return;
  pools_[*index].link->revive();
  gave_up_ = false;
  prefer(*index, now);
}

void Failover::prefer(size_t index, double now) {
  preferred_ = index;
  was_chosen_ = moving_to_preferred_ = true;
  pools_[index].link->pardon(now);
  start_turn();
}

void Failover::step(double now) {
  const double elapsed = now - std::exchange(last_step_, now);
  (announced_ ? pools_[active_].mining_seconds : pools_[active_].waiting_seconds) += elapsed;
  if (announced_) turn_seconds_ += elapsed;

  for (const Pool& pool : pools_) pool.link->step(now);
  std::erase_if(retired_, [&](const Pool& pool) {
    pool.link->step(now);
    // The cards may yet report a block of its last job.
    const double seconds = pool.link->shares_in_flight() != 0 ? retirement_seconds : 2;
    return now > pool.retired_at + seconds;
  });
  if (pools_[active_].link->settings().disabled) return announce(now);
  rotate_if_due(now);
  choose_active(now);
  assign_roles(now);
  announce(now);
  give_up_if_hopeless();
}

bool Failover::wind_down(double now) {
  size_t in_flight = 0;
  for (const std::vector<Pool>* pools : {&pools_, &retired_}) {
    for (const Pool& pool : *pools) {
      pool.link->set_role({}, now);
      pool.link->step(now);
      in_flight += pool.link->shares_in_flight();
    }
  }
  return in_flight > 0;
}

void Failover::start_turn() {
  turn_seconds_ = 0;
  shares_before_turn_ = pools_[active_].link->shares_answered();
}

void Failover::rotate_if_due(double now) {
  const PoolLink& link = *pools_[active_].link;
  const PoolSettings& settings = link.settings();
  const bool due = (settings.time_limit > 0 && turn_seconds_ >= settings.time_limit) ||
                   (settings.shares_limit > 0 && link.shares_answered() - shares_before_turn_ >= settings.shares_limit);
  if (!due || moving_to_preferred_) return;
  if (const size_t next = ring_from(active_ + 1).front(); next != active_) prefer(next, now);
}

void Failover::activate(size_t index) {
  active_ = index;
  start_turn();
  const PoolLink& link = *pools_[index].link;
  const char* http_kind = link.settings().mines_solo() ? "solo" : "getwork";
  say(Level::notice, fmt::format("Switch to {} pool {}: {}", link.speaks_stratum() ? "stratum" : http_kind, index,
                                 link.settings().label()));
}

// Among doubtful pools a change gains nothing. Unpaying ones take turns, which finds the first to recover.
void Failover::choose_active(double now) {
  const auto rank = [&](size_t index) {
    const Standing standing = standing_of(index, now);
    if (standing == Standing::unpaying) return std::pair(standing, -pools_[index].link->relapsed_at());
    return std::pair(standing, standing != Standing::trusted && index == active_ ? 1.0 : 0.0);
  };
  if (const size_t best = std::ranges::max(ring_from(preferred_), {}, rank); best != active_) activate(best);
  if (active_ == preferred_ || is_set_aside(preferred_) || pools_[preferred_].link->in_trouble(now)) {
    moving_to_preferred_ = false;
  }
}

void Failover::assign_roles(double now) {
  const std::vector<size_t> ring = ring_from(preferred_);
  bool covered = false;
  for (const size_t index : ring) {
    PoolLink& link = *pools_[index].link;
    const bool mined = index == active_;
    const bool wanted = !is_set_aside(index) && (!covered || (mined && link.standing(now) != Standing::unusable));
    link.set_role({.wanted = wanted, .mined = mined, .alone = ring.size() == 1}, now);
    covered = covered || (wanted && !link.in_trouble(now));
  }
}

void Failover::announce(double now) {
  const JobPtr job = standing_of(active_, now) != Standing::unusable ? pools_[active_].link->job() : nullptr;
  if (job == announced_) return;
  // Only the latest job is passed on, and one that was skipped may have been the clean one.
  if (announced_ && (!job || (!job->clean && is_void(*announced_, *job)))) listener_(NoWork{});
  if (job) listener_(NewJob{job});
  announced_ = job;
}

void Failover::give_up_if_hopeless() {
  if (gave_up_) return;
  GaveUp verdict{.bad_settings = true};
  for (const size_t index : ring_from(0)) {
    const std::optional<GaveUp> gave_up = pools_[index].link->gave_up();
    if (!gave_up) return;
    verdict.bad_settings = verdict.bad_settings && gave_up->bad_settings;
  }
  gave_up_ = true;
  listener_(verdict);
}

std::vector<PoolStatus> Failover::status(double now) const {
  std::vector<PoolStatus> all;
  for (const Pool& pool : pools_) {
    PoolStatus& status = all.emplace_back(pool.link->status(now));
    if (std::ranges::count(set_aside_, status.algorithm) != 0) {
      status.set_aside = fmt::format("no device can mine {}", status.algorithm->name);
    } else if (const auto aside = pools_aside_.find(status.id); aside != pools_aside_.end()) {
      status.set_aside = "it is set aside " + aside->second;
    }
    status.mining_seconds = pool.mining_seconds;
    status.waiting_seconds = pool.waiting_seconds;
  }
  if (pools_[active_].link->settings().disabled) return all;
  all[moving_to_preferred_ ? preferred_ : active_].active = true;
  all[preferred_].preferred = true;
  return all;
}

}  // namespace warpminer
