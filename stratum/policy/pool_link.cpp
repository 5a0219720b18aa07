#include "stratum/policy/pool_link.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace warpminer {
namespace {

using Kind = SessionEnd::Kind;
using Level = SourceMessage::Level;
using Outcome = Verdict::Outcome;

constexpr double first_job_seconds = 3;  // before the next pool is dialled too
constexpr double linger_seconds = 1;     // for shares that were found just before a switch

bool exceeds(const NetworkLimit& limit, std::optional<double> value, bool already) {
  if (limit.max <= 0 || !value) return false;
  return *value > (already && limit.resume > 0 ? limit.resume : limit.max);
}

std::string cause_of_loss(const Verdict& verdict) {
  if (!verdict.reason.empty()) return verdict.reason;
  return verdict.outcome == Outcome::unanswered ? "no answer" : "no reason given";
}

}  // namespace

PoolLink::PoolLink(PoolSettings settings, PoolId id, Dialer& dialer, SourceListener listener, double now)
    : dialer_(dialer),
      listener_(std::move(listener)),
      context_(std::move(settings), id, [this](SourceEvent event) { handle(std::move(event)); }),
      now_(now) {
  if (context_.settings.disabled || context_.settings.address.protocol == PoolAddress::Protocol::stratum) return;
  outbox_.emplace(context_, [this](const BlockCall& call) { return dialer_.send(context_, call); }, now);
}

PoolLink::~PoolLink() = default;

void PoolLink::set_role(Role role, double now) {
  if (role.mined && !role_.mined) health_.began_turn(now);
  if (std::exchange(role_, role).wanted == role.wanted) return;
  unwanted_since_ = waiting_since_ = now;
  if (role.wanted) return;
  // Whatever ailed it is old news by the time that it is wanted again.
  failed_ = false;
  health_.set_unsettled(false);
}

void PoolLink::set_pace(const RigPace& pace) {
  advisor_.set_pace(pace);
  if (role_.mined && session_) session_->report_rate(pace.hashes_per_second, now_);
}

void PoolLink::pardon(double now) {
  failed_ = was_stuck_ = false;
  health_.pardon();
  redial_.hurry(now);
  waiting_since_ = now;
}

Standing PoolLink::standing(double now) const {
  if (!job_ || over_limit_) return Standing::unusable;
  const Standing standing = health_.standing(now, settings().return_after, role_.mined);
  // A stuck pool greets every connection with the same old job, so only a second one shows that it is well.
  return was_stuck_ ? std::min(standing, Standing::doubtful) : standing;
}

bool PoolLink::in_trouble(double now) const {
  if (job_) return standing(now) != Standing::trusted;
  return gave_up_ || failed_ || over_limit_ || (role_.wanted && now - waiting_since_ > first_job_seconds);
}

size_t PoolLink::shares_in_flight() const {
  return (session_ ? session_->shares_in_flight() : 0) + (outbox_ ? outbox_->size() : 0);
}

void PoolLink::want_more_work() {
  if (session_) session_->want_more_work();
}

void PoolLink::submit(Share share, double now) {
  now_ = now;
  if (share.trial && !scale_.take_trial(share)) return;
  if (std::optional<BlockCall> call = share.job->block_call(share); call && outbox_->has_room_for(*share.job, now)) {
    outbox_->add(std::move(share), std::move(*call), now);
  } else if (session_) {
    session_->submit(std::move(share), now);
  } else {
    context_.judge(orphaned(std::move(share)));
  }
}

void PoolLink::step(double now) {
  now_ = now;
  if (session_ && !role_.wanted && now - unwanted_since_ > linger_seconds && session_->shares_in_flight() == 0) {
    hang_up(now);
  }
  try {
    if (outbox_) step_outbox(now);
    if (session_) step_session(now);
  } catch (const SessionEnd& end) {
    end_session(end, now);
  } catch (const Redirect& redirect) {
    follow(redirect, now);
  }
  if (role_.wanted && !session_ && !gave_up_ && redial_.take_turn(now)) dial(now);
}

void PoolLink::dial(double now) {
  const Route route = routes_.take();
  const bool is_routine = redial_.is_retrying() && !routes_.is_redirected();
  context_.say(is_routine ? Level::debug : Level::notice, "Starting on " + route.address.url());
  last_new_job_ = now;
  try {
    session_ = dialer_.open(context_, route);
  } catch (const SessionEnd& end) {
    end_session(end, now);
  }
}

void PoolLink::step_outbox(double now) {
  const BlockOutbox::News news = outbox_->step(now);
  if (news.answered) want_more_work();
  if (news.doomed) throw SessionEnd(Kind::bad_settings, *news.doomed);
  if (!news.overdue) return;
  health_.relapse(Standing::unpaying, now);
  complain(*news.overdue, true);
}

void PoolLink::step_session(double now) {
  scale_.step(now);
  session_->step(now);
  if (const auto trouble = health_.take_trouble(now)) {
    // A pool that takes nothing may do better on a new connection. One that takes a part beats none.
    if (trouble->is_streak) throw SessionEnd(Kind::failed, describe(*trouble));
    complain(describe(*trouble), trouble->is_news);
  }
  if (const double limit = settings().job_timeout; limit > 0 && now - last_new_job_ > limit) {
    throw SessionEnd(Kind::stuck, fmt::format("{} sent no new job for {:g} s: it may be stuck; if its coin is that "
                                              "slow, raise --job-timeout",
                                              settings().address.host_and_port(), limit));
  }
  if (role_.mined && job_ && speaks_stratum() && advisor_.step(*session_, now)) {
    hang_up(now);
    redial_.detour(now);
  }
}

std::string PoolLink::describe(const PoolHealth::Trouble& trouble) const {
  const std::string shares = trouble.is_streak ? fmt::format("{} shares in a row", PoolHealth::fatal_streak)
                                               : fmt::format("{} of the last {} shares", trouble.unpaid, trouble.among);
  if (last_unpaid_.outcome == Outcome::unanswered) {
    return shares + " got no answer: the pool may be overloaded, so add a second one with -o";
  }
  return fmt::format("{} were refused ({}): {}", shares,
                     last_unpaid_.reason.empty() ? "no reason given" : last_unpaid_.reason, scale_.cure(last_unpaid_));
}

void PoolLink::complain(const std::string& cause, bool is_news) {
  status_.last_error = cause;
  last_error_time_ = now_;
  context_.say(is_news ? Level::error : Level::debug, cause);
}

bool PoolLink::hang_up(double now) {
  session_.reset();
  advisor_.hung_up();
  if (const auto trouble = health_.take_trouble(now)) complain(describe(*trouble), trouble->is_news);
  const bool fruitful = job_ && health_.session_was_fruitful(now);
  if (job_) waiting_since_ = now;
  job_.reset();
  routes_.ended(fruitful);
  if (fruitful) redial_.count_success();
  return fruitful;
}

void PoolLink::follow(const Redirect& redirect, double now) {
  hang_up(now);
  if (redial_.redirect(redirect.wait_seconds, now)) {
    context_.say(Level::notice, "The pool sends the miner to " + redirect.address.url());
    if (!redirect.address.is_same_server(settings().address)) {
      context_.memory.redirects++;
      context_.memory.last_redirect = "to " + context_.quote(redirect.address.url());
    }
    routes_.redirect(redirect.address);
    return;
  }
  if (role_.mined) health_.relapse(Standing::doubtful, now);
  fail({Kind::failed, fmt::format("{} redirected the miner {} times in a row: ask its operator for the right address",
                                  settings().address.host_and_port(), Redial::max_redirects + 1)},
       false, now);
}

void PoolLink::end_session(SessionEnd end, double now) {
  const bool had_work = job_ != nullptr;
  const bool fruitful = hang_up(now);
  if (!role_.wanted && end.kind != Kind::bad_settings) return;

  if (end.kind == Kind::misunderstood && !routes_.is_redirected()) {
    const std::optional<SessionEnd> last = routes_.try_another(end);
    if (!last) {
      context_.say(Level::debug, end.what());
      return redial_.detour(now);
    }
    end = *last;
  }
  if (!end.provoked_by.empty() && context_.memory.unwelcome.insert(end.provoked_by).second) {
    context_.say(Level::notice, fmt::format("{} hung up on {}, so that request is left out from now on",
                                            settings().address.host_and_port(), end.provoked_by));
    return redial_.detour(now);
  }
  if (!had_work) {
    routes_.start_over();
    if (routes_.is_redirected()) redial_.detour(now);  // home
    return fail(end, routes_.is_redirected(), now);
  }

  const bool dropped = end.kind == Kind::dropped || end.kind == Kind::busy;
  if (dropped && !fruitful) context_.memory.unwelcome.clear();  // leaving them out was no cure
  if (role_.mined && !(dropped && fruitful)) {
    health_.relapse(health_.session_only_lost() ? Standing::unpaying : Standing::doubtful, now);
  }
  status_.disconnects++;
  was_stuck_ = end.kind == Kind::stuck;
  fail(end, end.kind != Kind::failed && redial_.reconnect(fruitful, now), now);
}

void PoolLink::fail(const SessionEnd& end, bool redials_soon, double now) {
  // While another pool is mined, the same failure of this one is no news.
  const bool is_news = role_.alone || (role_.mined && !failed_) || status_.last_error != end.what();
  complain(end.what(), is_news);
  failed_ = true;
  health_.set_unsettled(true);
  if (!redials_soon || end.kind == Kind::stuck) redial_.count_failure();

  if (end.kind == Kind::bad_settings) {
    gave_up_ = GaveUp{.bad_settings = true};
  } else if (role_.alone && redial_.has_run_out()) {
    gave_up_ = GaveUp{};
  } else if (!redials_soon) {
    const double seconds = std::max(settings().retry_pause, end.ban_seconds);
    redial_.pause(seconds, now);
    context_.say(is_news ? Level::warning : Level::debug, fmt::format("...retry after {:g} seconds", seconds));
  }
}

void PoolLink::handle(SourceEvent event) {
  if (auto* news = std::get_if<NewJob>(&event)) return take_job(std::move(news->job));
  if (std::holds_alternative<NoWork>(event)) {
    if (std::exchange(job_, nullptr)) waiting_since_ = now_;
    return;
  }
  if (auto* verdict = std::get_if<Verdict>(&event)) {
    if (verdict->share.trial) return scale_.record_trial(*verdict, now_);
    judge(*verdict);
    count(*verdict);
    verdict->pool = settings().label();
  }
  listener_(std::move(event));
}

void PoolLink::take_job(JobPtr job) {
  if (!job_) {
    health_.began_session(now_);
    if (routes_.current().guessed && speaks_stratum()) {
      context_.say(Level::info, fmt::format("{} speaks the dialect {}", settings().label(), routes_.current().dialect));
    }
    routes_.worked();
    last_error_time_.reset();
    status_.login_seconds = now_ - last_new_job_;
    last_new_job_ = now_;
  } else if (job->id != job_->id || job->identity != job_->identity || job->first_roll != job_->first_roll) {
    last_new_job_ = now_;
    was_stuck_ = false;
  }
  failed_ = false;
  apply_network_limits(*job);
  job_ = std::move(job);
}

void PoolLink::apply_network_limits(const Job& job) {
  if (settings().network_difficulty.max != 0 && !job.network_difficulty() && !std::exchange(hides_difficulty_, true)) {
    context_.say(Level::warning, fmt::format("{} does not tell the network's difficulty, so --max-diff cannot pause it",
                                             settings().label()));
  }
  const bool too_hard = exceeds(settings().network_difficulty, job.network_difficulty(), over_limit_);
  const bool over = too_hard || exceeds(settings().network_rate, job.network_rate, over_limit_);
  if (std::exchange(over_limit_, over) == over) return;
  if (over) {
    context_.say(Level::notice, fmt::format("The network's {} on {} is above {}: not mining there until it falls",
                                            too_hard ? "difficulty" : "hash rate", settings().label(),
                                            too_hard ? "--max-diff" : "--max-rate"));
  } else {
    context_.say(Level::notice, fmt::format("The network on {} is within the limits again", settings().label()));
  }
}

void PoolLink::judge(const Verdict& verdict) {
  const bool paid = verdict.outcome == Outcome::accepted;
  if (!verdict.counts || (!paid && advisor_.is_unsure())) return;
  health_.record(paid);
  if (paid) redial_.count_success();
  if (!paid) {
    last_unpaid_ = verdict;
    status_.unpaid++;
    status_.last_loss = cause_of_loss(verdict);
  }
  if (speaks_stratum() && scale_.record(verdict, now_)) health_.forget_shares();
}

void PoolLink::count(const Verdict& verdict) {
  const Share& share = verdict.share;
  constexpr u64 PoolStatus::* counter_of[]{&PoolStatus::accepted, &PoolStatus::refused, &PoolStatus::stale,
                                           &PoolStatus::unanswered};
  (status_.*counter_of[size_t(verdict.outcome)])++;
  if (verdict.outcome == Outcome::accepted) {
    status_.blocks += share.is_block() ? 1 : 0;
    status_.best_difficulty = std::max(status_.best_difficulty, share.difficulty());
  } else if (share.is_block()) {
    status_.lost_blocks++;
    status_.last_loss = cause_of_loss(verdict);
  }
  if (!verdict.from_pool) return;
  answered_++;
  last_share_time_ = now_;
  status_.ping_seconds = verdict.seconds;
  status_.extranonce2 = to_hex(share.job->extranonce2(share.roll));
}

PoolStatus PoolLink::status(double now) const {
  using State = PoolStatus::State;
  PoolStatus status = status_;
  status.id = id();
  status.name = settings().label();
  status.url = settings().address.url();
  status.user = settings().login();
  status.algorithm = settings().algorithm;
  status.job = job_;
  status.over_limit = job_ && over_limit_;
  status.redirects = context_.memory.redirects;
  status.last_redirect = context_.memory.last_redirect;
  if (settings().disabled) {
    status.state = State::disabled;
  } else if (job_) {
    status.state = State::ready;
    if (speaks_stratum()) status.dialect = routes_.current().dialect;
    status.extranonce2_size = job_->extranonce2(0).size();
  } else if (gave_up_ || failed_) {
    status.state = State::failed;
  } else {
    status.state = role_.wanted ? State::connecting : State::idle;
  }
  if (last_error_time_) status.seconds_since_error = now - *last_error_time_;
  if (last_share_time_) status.seconds_since_share = now - *last_share_time_;
  return status;
}

}  // namespace warpminer
