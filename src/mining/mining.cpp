#include "src/mining/mining.hpp"

#include <algorithm>

#include "base/clock.hpp"
#include "src/console/log.hpp"
#include "src/console/rate.hpp"
#include "stratum/policy/check_settings.hpp"

namespace warpminer {
namespace {

log::Level log_level(SourceMessage::Level level) {
  using enum SourceMessage::Level;
  if (level == debug) return log::Level::debug;
  if (level == info) return log::Level::detail;
  if (level == warning) return log::Level::warning;
  return level == error ? log::Level::error : log::Level::info;
}

std::string network_difficulty_text(const Job& job) {
  const double difficulty = job.network_difficulty().value_or(0);
  return job.network_unit == Target::largest() ? difficulty_text(difficulty, job.network_unit)
                                               : fmt::format("{:.3f}", difficulty);
}

bool is_enabled(const PoolSettings& pool) { return !pool.disabled; }

}  // namespace

Mining::Mining(Rig& rig, const Settings& settings)
    : rig_(rig),
      settings_(settings),
      source_(open_work_source(settings.pools, [this](SourceEvent event) { inbox_.post(std::move(event)); })),
      patience_(rig.faults()),
      outlook_(rig),
      started_(monotonic_seconds()),
      shares_(rig.devices().size()),
      waiting_since_(started_),
      next_rate_lines_(started_ + settings.log.rate_interval_seconds) {
  load_first_algorithm();
}

// The devices start and test themselves while the pool is being dialled.
void Mining::load_first_algorithm() {
  const auto first = std::ranges::find_if(settings_.pools, is_enabled);
  if (first != settings_.pools.end()) load(*first->algorithm);
}

// Closing the source settles the shares in flight.
void Mining::finish() {
  last_pools_ = source_->pools();
  source_.reset();
  const double now = monotonic_seconds();
  take_messages_and_verdicts(inbox_.take(), now);
  start_job(nullptr, now);
}

void Mining::check(const Settings& settings) const { check_settings(settings.pools); }

void Mining::reload(const Settings& settings) {
  Settings next = settings;
  if (next.pools.empty()) next.pools = settings_.pools;
  if (next.pools != settings_.pools || gave_up_) {
    source_->reconfigure(next.pools);
    gave_up_.reset();
  }
  const bool was_idle = std::ranges::none_of(settings_.pools, is_enabled);
  settings_ = std::move(next);
  patience_.forgive();
  if (was_idle && !job_) load_first_algorithm();
}

std::optional<ExitStatus> Mining::step(double now) {
  SourceInbox::News news = inbox_.take();
  take_messages_and_verdicts(news, now);
  if (news.job) start_job(std::move(*news.job), now);
  if (news.gave_up || job_) gave_up_ = news.gave_up;
  if (gave_up_) return gave_up_->bad_settings ? ExitStatus::bad_usage : ExitStatus::no_pool;

  count_waiting(now);
  set_algorithms_aside();
  const bool has_room = watch_datasets(now);
  report_pace(now);
  ask_for_more_work(now);
  log_rates(now);
  ending_ = has_room ? reason_to_end(now) : Ending::no_room;
  if (ending_ == Ending::none) return std::nullopt;
  return ending_ == Ending::time_limit || ending_ == Ending::shares_limit ? ExitStatus::success
                                                                          : ExitStatus::device_failed;
}

void Mining::take_messages_and_verdicts(const SourceInbox::News& news, double now) {
  for (const SourceMessage& message : news.messages) log::write(log_level(message.level), message.text);
  if (news.messages_dropped != 0) log::warning("{} lines came too fast to be shown", news.messages_dropped);
  for (const Verdict& verdict : news.verdicts) {
    shares_.settle(verdict, now);
    shares_.log_verdict(verdict, rig_.counted_rate(now), settings_.log.show_diff);
  }
}

void Mining::load(const Algorithm& algorithm) {
  u32 workers = 0;
  for (const DeviceRunner& runner : rig_.devices()) workers += runner.is_member() ? runner.device().workers : 0;
  log::info("{} miner thread{} started, using '{}' algorithm.", workers, workers == 1 ? "" : "s", algorithm.name);
  rig_.load(algorithm);
  announced_order_.clear();
  shares_.count_work_of(algorithm, monotonic_seconds());
}

void Mining::count_waiting(double now) {
  const bool is_waiting = !job_ || (used_up_at_ && rig_.count(DeviceState::mining) == 0);
  if (is_waiting) waited_seconds_ += now - waiting_since_;
  waiting_since_ = now;
}

void Mining::start_job(JobPtr job, double now) {
  count_waiting(now);
  // Work that was asked for waits its turn. If it cut the rest short, a fast rig would ask without a pause.
  const bool follows_on = used_up_at_ && job && !job->clean && job->pool == job_->pool && job->epoch == job_->epoch;
  used_up_at_.reset();
  job_ = std::move(job);
  if (!job_) {
    rig_.search({});
    return;
  }

  ever_had_work_ = true;
  if (job_->algorithm != rig_.algorithm()) load(*job_->algorithm);
  if (std::exchange(announced_height_, job_->height) != job_->height && job_->height && job_->network_target) {
    log::detail("{} block {}, diff {}", job_->algorithm->name, *job_->height, network_difficulty_text(*job_));
  }
  log::debug("Searching job {}", job_->id);
  if (follows_on) return;
  rig_.search(
      {.supply = [this](u64 most) { return next_piece(most); }, .epoch = job_->epoch, .audit_rate = mining_audit_rate});
}

std::optional<Piece> Mining::next_piece(u64 most) {
  const std::optional<JobLedger::Slice> slice = ledger_.take(*job_, most);
  if (!slice) {
    const double now = monotonic_seconds();
    if (!used_up_at_) used_up_at_ = next_work_request_ = now;
    ask_for_more_work(now);
    return std::nullopt;
  }
  Bytes message = job_->message(slice->roll);
  announce_order(message);
  return Piece{.work = {std::move(message), job_->nonce, job_->trial.value_or(job_->target), job_->height.value_or(0),
                        job_->epoch},
               .range = slice->range,
               .on_hit = [this, job = job_, roll = slice->roll](size_t device, const Hit& hit) {
                 take_hit({job, roll, hit.nonce, hit.digest, device, false, hit.proof});
               }};
}

// A rolled time changes it within a job.
void Mining::announce_order(ByteView message) {
  const Algorithm& algorithm = *job_->algorithm;
  if (!algorithm.orders) return;
  const StageOrder order = algorithm.orders->of(message);
  if (std::exchange(announced_order_, order.text) == order.text) return;
  const long percent = std::lround(100 / order.cost);
  log::detail("{} order {}{}", algorithm.name, order.text,
              percent == 100 ? "" : fmt::format(", for about {}% of the benchmark's rate", percent));
}

bool Mining::reaches_shares_limit(u64 shares) const {
  return settings_.shares_limit > 0 && shares >= u64(settings_.shares_limit);
}

void Mining::take_hit(Share share) {
  if (!source_) return;
  share.trial = !meets(share.digest, share.job->target);
  if (share.trial) {
    // The source wants only one, and of a kind that it chooses.
    if (const double now = monotonic_seconds(); now >= next_trial_) {
      next_trial_ = now + 0.02;
      source_->submit(std::move(share));
    }
  } else if (!reaches_shares_limit(shares_.answered() + shares_.unsettled())) {
    shares_.found(share);
    source_->submit(std::move(share));
  }
}

void Mining::set_algorithms_aside() {
  std::vector<const Algorithm*> given_up;
  for (const PoolSettings& pool : settings_.pools) {
    if (is_enabled(pool) && rig_.has_given_up(*pool.algorithm)) given_up.push_back(pool.algorithm);
  }
  if (given_up == set_aside_) return;
  set_aside_ = given_up;
  source_->set_aside(std::move(given_up));
}

bool Mining::has_other_pool(bool counts_failed) const {
  return std::ranges::any_of(source_->pools(), [&](const PoolStatus& pool) {
    return (!job_ || pool.id != job_->pool) && pool.state != PoolStatus::State::disabled &&
           (counts_failed || pool.state != PoolStatus::State::failed) && !pools_aside_.contains(pool.id) &&
           std::ranges::count(set_aside_, pool.algorithm) == 0;
  });
}

bool Mining::watch_datasets(double now) {
  std::optional<PoolPatience::Sight> sight;
  if (job_ && job_->algorithm->dataset) {
    outlook_.look(*job_);
    sight = {job_->pool, job_->epoch, rig_.part_building(), rig_.has_no_room(),
             job_->algorithm->dataset->is_for_each_block};
  }
  const PoolPatience::Verdict verdict = patience_.watch(sight, [this] { return has_other_pool(true); }, now);
  if (!job_ && !pools_aside_.empty() && !has_other_pool(false)) patience_.cut_rests_short(now);
  if (auto pools = patience_.set_aside(now); std::exchange(pools_aside_, pools) != pools) {
    source_->set_pools_aside(std::move(pools));
  }
  if (!verdict.warning.empty()) log::warning("{}", verdict.warning);
  return !verdict.ends_run;
}

// The demo's pool finds the right difficulty by itself.
void Mining::report_pace(double now) {
  if (!job_ || rig_.count(DeviceState::starting) != 0 || rig_.part_building() > 0) next_pace_report_ = now + 1;
  if (now < next_pace_report_ || settings_.command == Command::demo) return;
  next_pace_report_ = now + 1;
  if (const double rate = rig_.counted_rate(now); rate > 0) {
    source_->report_pace({job_->algorithm, rate, rig_.most_shares_per_second()});
  }
}

void Mining::ask_for_more_work(double now) {
  if (!used_up_at_ || now < next_work_request_) return;
  next_work_request_ = now + 1;
  source_->want_more_work();
  if (now > *used_up_at_ + 2 && rig_.count(DeviceState::waiting) != 0 && !std::exchange(warned_of_exhaustion_, true)) {
    log::warning("Job {} has too few nonces for this rig, which idles until the pool sends another", job_->id);
  }
}

void Mining::log_rates(double now) {
  if (now < next_rate_lines_) return;
  next_rate_lines_ = now + std::max(settings_.log.rate_interval_seconds, 1);
  for (const DeviceRunner& runner : rig_.devices()) {
    if (const DeviceStatus device = runner.status(now); device.state == DeviceState::mining) {
      log::detail("{}: {}, {}", device.label, device.name, format_rate(device.counted_rate));
    }
  }
}

Mining::Ending Mining::reason_to_end(double now) const {
  const bool exits_early = settings_.on_gpu_failure == OnGpuFailure::exit;
  if (exits_early && rig_.count(DeviceState::failed) != 0) return Ending::device_given_up;
  if (std::ssize(set_aside_) == std::ranges::count_if(settings_.pools, is_enabled)) return Ending::no_device;
  if (settings_.time_limit_seconds > 0 && now >= started_ + settings_.time_limit_seconds) return Ending::time_limit;
  return reaches_shares_limit(shares_.answered()) ? Ending::shares_limit : Ending::none;
}

// A source that gives up has said why.
void Mining::say_why_it_ends() const {
  if (gave_up_) return;
  if (ending_ == Ending::no_device) {
    log::error("No device is left to mine with, exiting");
  } else if (ending_ == Ending::no_room) {
    log::error("No device has room for {}, and no other pool is left, exiting",
               dataset_name(*job_->algorithm, job_->epoch));
  } else if (ending_ == Ending::device_given_up) {
    log::error("A device was given up, and --on-gpu-failure says to exit");
  } else if (ending_ == Ending::time_limit) {
    if (!ever_had_work_) log::warning("The miner never got work from a pool");
    log::info("Mining timeout of {}s reached, exiting...", settings_.time_limit_seconds);
  } else {
    log::info("Mining limit of {} shares reached, exiting...", settings_.shares_limit);
  }
}

void Mining::describe(Status& status, double now) const {
  status.waiting_seconds = waited_seconds_ + (job_ ? 0 : now - waiting_since_);
  status.has_used_up_job = used_up_at_.has_value();
  status.pools = source_ ? source_->pools() : last_pools_;
  shares_.describe(status, now);
  status.current_pool = size_t(std::ranges::find(status.pools, true, &PoolStatus::active) - status.pools.begin());
}

bool Mining::switch_pool(std::optional<size_t> pool) {
  if (!source_) return false;
  patience_.forgive();
  if (pool) return source_->switch_pool(*pool);
  const std::vector<PoolStatus> pools = source_->pools();
  const auto current = size_t(std::ranges::find(pools, true, &PoolStatus::active) - pools.begin());
  for (size_t step = 1; step <= pools.size(); step++) {
    if (source_->switch_pool((current + step) % pools.size())) return true;
  }
  return false;
}

}  // namespace warpminer
