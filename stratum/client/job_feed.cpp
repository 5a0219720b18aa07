#include "stratum/client/job_feed.hpp"

#include <algorithm>
#include <utility>

namespace warpminer {
namespace {

// A pool for which every job is too old by the time that it answers pays nothing.
constexpr int most_jobs_overtaken = 3;

}  // namespace

JobFeed::JobFeed(SessionContext& context) : context_(context), next_{1, Target::from_difficulty(1, unit())} {
  context.memory.difficulty = next_.value;
}

Target JobFeed::target_of(const Difficulty& difficulty, double multiplier) const {
  if (multiplier == 1) return difficulty.target;
  // Beyond these bounds the target no longer changes, and the product may not be finite and positive.
  return Target::from_difficulty(std::clamp(difficulty.value * multiplier, 1e-100, 1e100), unit());
}

bool JobFeed::misses(const Share& share, const Difficulty& difficulty) const {
  return !meets(share.digest, target_of(difficulty, context_.memory.multiplier));
}

void JobFeed::set_difficulty(double difficulty) { set({difficulty, Target::from_difficulty(difficulty, unit())}); }

void JobFeed::set_target(const Target& target) { set({target.difficulty(unit()), target}); }

void JobFeed::set(const Difficulty& difficulty) {
  next_ = difficulty;
  is_set_ = true;
  context_.memory.difficulty = difficulty.value;
}

void JobFeed::take(JobMaker maker, bool clean) {
  if (clean) {
    generation_++;
    voids_earlier_ = true;
  }
  if (announced_) before_ = running_;
  running_ = next_;
  make_latest_ = std::move(maker);
  is_news_ = true;
}

void JobFeed::withdraw() {
  take(nullptr, true);
  context_.announce_no_work();
}

void JobFeed::flush() {
  if (!open_ || !make_latest_) return;
  const PoolMemory& memory = context_.memory;
  if (memory.raises_at_once && next_.target < running_.target) running_ = next_;
  const Target target = target_of(running_, memory.multiplier);
  std::optional<Target> trial;
  if (memory.trial_multiplier) trial = target_of(running_, *memory.trial_multiplier);
  if (!std::exchange(is_news_, false) && announced_->target == target && announced_->trial == trial) return;

  const std::shared_ptr<Job> job = make_latest_();
  job->pool = context_.id;
  job->session = session_;
  job->generation = generation_;
  job->target = target;
  job->unit = unit();
  job->trial = trial;
  job->difficulty = running_.value;
  job->clean = std::exchange(voids_earlier_, false);
  announced_ = job;
  context_.announce(job);
}

std::string_view JobFeed::objection_to(const Share& share) const {
  const Job& job = *share.job;
  if (job.session != session_) return "the connection that issued its job has ended";
  if (job.parent == announced_->parent && (share.is_block() || context_.settings.submit_stale)) return "";
  if (job.generation != generation_) return "its job was withdrawn";
  const bool has_risen = context_.memory.raises_at_once && job.difficulty < next_.value;
  return has_risen && misses(share, next_) && !share.is_block() ? "the difficulty has risen" : "";
}

void JobFeed::review(Verdict& verdict) {
  const Share& share = verdict.share;
  const Job& job = *share.job;
  const bool replaced = job.generation != generation_ || job.id != announced_->id;
  if (verdict.refusal == Refusal::unknown && verdict.outcome != Verdict::Outcome::accepted && replaced) {
    verdict.refusal = Refusal::stale;
  }
  if (verdict.refusal == Refusal::stale) verdict.outcome = Verdict::Outcome::stale;

  verdict.counts = true;
  if (share.trial) {
    // yiimp approves whatever comes for a replaced job.
    verdict.counts = !replaced && job.difficulty == next_.value;
  } else if (verdict.outcome == Verdict::Outcome::stale) {
    if (replaced && std::exchange(last_overtaken_, job.id) != job.id) jobs_overtaken_++;
    verdict.counts = !replaced || jobs_overtaken_ > most_jobs_overtaken;
  } else if (verdict.outcome == Verdict::Outcome::accepted) {
    jobs_overtaken_ = 0;
  } else if (verdict.may_be_too_easy()) {
    const bool overtaken = misses(share, next_) && target_of(next_, context_.memory.multiplier) < job.target;
    if (overtaken && job.difficulty < next_.value) context_.memory.raises_at_once = true;
    verdict.counts = !overtaken && !(before_ && before_->value > job.difficulty && misses(share, *before_));
  }
}

}  // namespace warpminer
