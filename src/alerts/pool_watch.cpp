#include "src/alerts/pool_watch.hpp"

#include <fmt/core.h>

#include "src/status/health.hpp"

namespace warpminer {
namespace {

using enum EventKind;
using enum Symptom::Verdict;
using State = PoolStatus::State;

// Ten unpaid shares in a row are trouble, and so in time is a loss of more than one in eleven.
constexpr std::int64_t debt_of_a_share = 10;
constexpr std::int64_t most_debt = 10 * debt_of_a_share;

Event event_of(EventKind kind, const PoolStatus& pool, std::string message) {
  return {.kind = kind, .message = std::move(message), .pool = pool.name};
}

std::string_view algorithm_of(const PoolStatus& pool) { return pool.algorithm != nullptr ? pool.algorithm->name : ""; }

Symptom lack_of_work(const PoolStatus& pool, const Status& status, const AlertTimes& times) {
  bool is_wanted = false;
  bool waits = false;
  for (const DeviceStatus& device : status.devices) {
    if (device.group != pool.group) continue;
    is_wanted |= !is_meant_to_rest(device, status) && device.state != DeviceState::failed;
    waits |= device.state == DeviceState::waiting;
  }
  const std::string group = std::to_string(pool.group_id);
  if (is_group_mining(status, pool.group)) {
    return {group, well, event_of(no_work, pool, fmt::format("There is work again, from {}", pool.name))};
  }
  if (!is_wanted || (pool.state == State::ready && !waits)) return {group, unknown, event_of(no_work, pool, "")};

  const bool has_failed = pool.state == State::failed;
  const std::string cause = !pool.set_aside.empty()      ? pool.set_aside
                            : has_failed                 ? pool.last_error
                            : pool.state == State::ready ? "its job has no nonces left"
                                                         : "no job has come";
  // A first connection may have several dialects to try.
  return {group, ill,
          event_of(no_work, pool, fmt::format("No work for {} from {}: {}", algorithm_of(pool), pool.name, cause)),
          has_failed ? times.grace : 4 * times.grace};
}

Symptom use_of_backup(const PoolStatus& pool, const Status& status, const AlertTimes& times) {
  const std::string group = std::to_string(pool.group_id);
  const PoolStatus* first = preferred_pool(status, pool.group);
  if (pool.state != State::ready || first == nullptr || first->over_limit) {
    return {group, unknown, event_of(on_backup, pool, "")};
  }
  if (pool.preferred) {
    const auto verdict = is_group_mining(status, pool.group) ? well : unknown;
    return {group, verdict, event_of(on_backup, pool, fmt::format("Mining is back on {}", pool.name))};
  }

  const std::string cause = !first->set_aside.empty()   ? first->set_aside
                            : first->last_error.empty() ? "no job has come"
                                                        : first->last_error;
  // After the shortest drop, the first pool is back at once but has to prove itself.
  return {group, ill,
          event_of(on_backup, pool,
                   fmt::format("Mining on the backup {}, in place of {}: {}", pool.name, first->name, cause)),
          first->state == State::ready ? times.long_grace : times.grace};
}

}  // namespace

std::vector<Symptom> look_at_group(const PoolStatus& active, const Status& status, const AlertTimes& times) {
  return {lack_of_work(active, status, times), use_of_backup(active, status, times)};
}

PoolWatch::PoolWatch(std::string subject, const PoolStatus& pool, const AlertTimes& times)
    : subject_(std::move(subject)),
      times_(times),
      accepted_(pool.accepted),
      unpaid_(pool.unpaid),
      blocks_(pool.blocks),
      lost_blocks_(pool.lost_blocks),
      redirects_(pool.redirects) {}

Symptom PoolWatch::look(const PoolStatus& pool, Incidents& incidents) {
  incidents.add(subject_, event_of(redirect, pool, fmt::format("{} sends the miner {}", pool.name, pool.last_redirect)),
                increase(redirects_, pool.redirects));
  incidents.add(subject_,
                event_of(block_lost, pool, fmt::format("{} did not accept a block: {}", pool.name, pool.last_loss)),
                increase(lost_blocks_, pool.lost_blocks));

  debt_ += debt_of_a_share * std::int64_t(increase(unpaid_, pool.unpaid));
  debt_ = std::clamp<std::int64_t>(debt_ - std::int64_t(increase(accepted_, pool.accepted)), 0, most_debt);
  is_unpaying_ = is_unpaying_ ? debt_ > most_debt / 2 : debt_ == most_debt;
  if (!is_unpaying_) return {subject_, well, event_of(refusals, pool, pool.name + " accepts shares again")};
  return {subject_, ill,
          event_of(refusals, pool,
                   fmt::format("{} has not paid for {}, and has accepted {}. The latest: {}", pool.name,
                               counted(pool.unpaid, "share"), pool.accepted, pool.last_loss)),
          times_.grace};
}

}  // namespace warpminer
