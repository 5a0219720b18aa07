#include "src/mining/share_book.hpp"

#include <algorithm>
#include <cmath>

#include "src/console/log.hpp"
#include "src/console/rate.hpp"

namespace warpminer {
namespace {

// ccminer's three decimals, and more where those would show nothing.
std::string difficulty_of(const Share& share) {
  if (share.job->unit == Target::largest()) return "diff " + difficulty_text(share.difficulty(), share.job->unit);
  const double difficulty = Target::from_digest(share.digest).difficulty();
  const int decimals = difficulty >= 0.001 ? 3 : 1 - int(std::floor(std::log10(difficulty)));
  return fmt::format("diff {:.{}f}", difficulty, decimals);
}

bool is_accepted_block(const Verdict& verdict) {
  return verdict.outcome == ShareOutcome::accepted && verdict.share.is_block();
}

}  // namespace

void ShareBook::count_work_of(const Algorithm& algorithm, double now) {
  algorithm_ = &algorithm;
  accepted_work_.reset();
  accepted_work_.add(now, 0);
}

void ShareBook::found(const Share& share) {
  total_.found++;
  by_device_[share.finder].found++;
}

u64 ShareBook::unsettled() const {
  return total_.found - total_.accepted - total_.refused - total_.stale - total_.unanswered;
}

PoolWork& ShareBook::work_at(const std::string& pool, std::string_view algorithm) {
  const auto is_it = [&](const PoolWork& work) { return work.pool == pool && work.algorithm == algorithm; };
  if (const auto found = std::ranges::find_if(work_, is_it); found != work_.end()) return *found;
  return work_.emplace_back(PoolWork{.pool = pool, .algorithm = std::string(algorithm)});
}

void ShareBook::settle(const Verdict& verdict, double now) {
  constexpr u64 ShareCounts::* counter_of[]{&ShareCounts::accepted, &ShareCounts::refused, &ShareCounts::stale,
                                            &ShareCounts::unanswered};
  const Share& share = verdict.share;
  const bool block = is_accepted_block(verdict);
  PoolWork& work = work_at(verdict.pool, share.job->algorithm->name);
  if (verdict.outcome == ShareOutcome::accepted) work.hashes += 1 / share.job->target.probability();
  for (ShareCounts* counts : {&total_, &by_device_[share.finder], &work.shares}) {
    (counts->*counter_of[size_t(verdict.outcome)])++;
    counts->blocks += block;
  }
  answered_ += verdict.from_pool;
  if (verdict.outcome == ShareOutcome::accepted && share.job->algorithm == algorithm_) {
    accepted_work_.add(now, 1 / share.job->target.probability());
  }

  recent_.emplace_back(share.job->pool, ShareRecord{.time = std::time(nullptr),
                                                    .device = share.finder,
                                                    .job = share.job->id,
                                                    .height = share.job->height.value_or(0),
                                                    .nonce = share.nonce,
                                                    .difficulty = share.difficulty(),
                                                    .outcome = verdict.outcome,
                                                    .block = block,
                                                    .reason = verdict.reason});
  if (recent_.size() > Status::shares_shown) recent_.pop_front();
}

void ShareBook::log_verdict(const Verdict& verdict, double rig_rate, bool show_difficulty) const {
  if (!verdict.from_pool) {
    log::debug("A share of job {} is {}: {}", verdict.share.job->id, name_of(verdict.outcome), verdict.reason);
    return;
  }
  const std::string detail = show_difficulty
                                 ? difficulty_of(verdict.share)
                                 : fmt::format("{:.2f}%", 100 * double(total_.accepted) / double(answered_));
  const std::string summary =
      fmt::format("accepted: {}/{} ({}), {}", total_.accepted, answered_, detail, format_rate(rig_rate));
  if (verdict.outcome == ShareOutcome::accepted) {
    log::share(summary, is_accepted_block(verdict) ? log::Verdict::block : log::Verdict::accepted, total_.blocks);
    return;
  }
  log::share(summary, log::Verdict::rejected);
  if (!verdict.reason.empty()) log::warning("reject reason: {}", verdict.reason);
}

void ShareBook::describe(Status& status, double now) const {
  status.shares = total_;
  status.work = work_;
  for (size_t i = 0; i < by_device_.size(); i++) status.devices[i].shares = by_device_[i];
  for (const auto& [id, record] : recent_) {
    const auto pool = std::ranges::find(status.pools, id, &PoolStatus::id);
    if (pool != status.pools.end())
      status.recent_shares.emplace_back(record).pool = size_t(pool - status.pools.begin());
  }
  status.pool_side_rate = accepted_work_.rate(now, 0);
}

}  // namespace warpminer
