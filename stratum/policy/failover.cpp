#include "stratum/policy/failover.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace warpminer {
namespace {

bool is_void(const Job& earlier, const Job& later) {
  const auto& first = static_cast<const SessionJob&>(earlier);
  const auto& second = static_cast<const SessionJob&>(later);
  return first.session != second.session || first.generation != second.generation;
}

}  // namespace

Failover::Failover(std::vector<PoolSettings> pools, SourceListener listener, double now)
    : listener_(std::move(listener)), last_step_(now) {
  const bool alone = std::ranges::count(pools, false, &PoolSettings::disabled) == 1;
  for (PoolSettings& pool : pools) {
    pools_.push_back({std::make_unique<PoolLink>(std::move(pool), pools_.size(), alone, listener_)});
  }
  preferred_ = active_ = ring_from(0).front();
  connect_those_needed(now);
}

std::vector<size_t> Failover::ring_from(size_t first) const {
  std::vector<size_t> ring;
  for (size_t i = 0; i < pools_.size(); i++) {
    const size_t index = (first + i) % pools_.size();
    if (!pools_[index].link->settings().disabled) ring.push_back(index);
  }
  return ring;
}

void Failover::watch(Waiter& waiter) const {
  for (const Pool& pool : pools_) pool.link->watch(waiter);
}

void Failover::submit(Share share, double now) {
  PoolLink& link = *pools_.at(share.job->pool).link;
  link.submit(std::move(share), now);
}

void Failover::prefer(size_t index, double now) {
  preferred_ = index;
  moving_to_preferred_ = true;
  pools_[index].link->pardon(now);
  start_turn();
}

void Failover::step(double now) {
  const double elapsed = now - std::exchange(last_step_, now);
  (announced_ ? pools_[active_].mining_seconds : pools_[active_].waiting_seconds) += elapsed;
  if (announced_) turn_seconds_ += elapsed;

  for (const Pool& pool : pools_) pool.link->step(now);
  rotate_if_due(now);
  choose_active(now);
  connect_those_needed(now);
  announce();
  give_up_if_hopeless();
}

bool Failover::wind_down(double now) {
  size_t in_flight = 0;
  for (const Pool& pool : pools_) {
    pool.link->set_wanted(false, now);
    pool.link->step(now);
    in_flight += pool.link->shares_in_flight();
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
  const PoolSettings& settings = pools_[index].link->settings();
  const char* http_kind = settings.mines_solo() ? "solo" : "getwork";
  const char* kind = settings.address.protocol == PoolAddress::Protocol::stratum ? "stratum" : http_kind;
  listener_(SourceMessage{SourceMessage::Level::notice,
                          fmt::format("Switch to {} pool {}: {}", kind, index, settings.label())});
}

void Failover::choose_active(double now) {
  const bool has_work = pools_[active_].link->usable();
  for (const size_t index : ring_from(preferred_)) {
    const PoolLink& link = *pools_[index].link;
    if (index == active_ && has_work) break;
    if (has_work ? link.trusted(now) : link.usable()) {
      activate(index);
      break;
    }
  }
  if (active_ == preferred_ || pools_[preferred_].link->in_trouble(now)) moving_to_preferred_ = false;
}

void Failover::connect_those_needed(double now) {
  bool covered = false;
  for (const size_t index : ring_from(preferred_)) {
    PoolLink& link = *pools_[index].link;
    link.set_wanted(!covered || (index == active_ && link.usable()), now);
    covered = covered || !link.in_trouble(now);
  }
}

void Failover::announce() {
  const PoolLink& link = *pools_[active_].link;
  const JobPtr job = link.usable() ? link.job() : nullptr;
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
    status.mining_seconds = pool.mining_seconds;
    status.waiting_seconds = pool.waiting_seconds;
  }
  all[moving_to_preferred_ ? preferred_ : active_].active = true;
  return all;
}

}  // namespace warpminer
