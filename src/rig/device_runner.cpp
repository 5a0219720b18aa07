#include "src/rig/device_runner.hpp"

#include <algorithm>
#include <cmath>

#include "base/clock.hpp"
#include "src/console/log.hpp"

namespace warpminer {

DeviceRunner::DeviceRunner(const Platform& platform, Device device, size_t index, Verifier& verifier)
    : platform_(platform),
      device_(std::move(device)),
      index_(index),
      verifier_(verifier),
      dataset_log_(device_),
      yield_(device_.rate_window_seconds),
      inspector_(platform.faults),
      watchdog_(platform.faults),
      restarts_(platform.faults) {}

bool DeviceRunner::has_given_up(const Algorithm* algorithm) const {
  return card_.hold == DeviceState::failed || restarts_.has_given_up(algorithm, now_);
}

double DeviceRunner::speed() const {
  double speed = 0;
  for (const WorkerLink& worker : workers_) speed += worker.speed();
  return speed;
}

double DeviceRunner::tuning_seconds() const { return device_.gpu && !setup().variant ? algorithm_->tuning_seconds : 0; }

bool DeviceRunner::is_building() const {
  return std::ranges::any_of(workers_, [](const WorkerLink& worker) {
    return worker.ready() && worker.dataset().is_lacking() && worker.dataset().shortage().empty();
  });
}

bool DeviceRunner::lacks_dataset() const {
  if (algorithm_ == nullptr || !algorithm_->dataset || paused_ || !is_member_) return false;
  // Such a table is built all the time, at the clocks of mining, and what that spoils of it is mended.
  if (algorithm_->dataset->is_for_each_block) return false;
  return workers_.empty() || std::ranges::any_of(workers_, [](const WorkerLink& worker) {
           return !worker.dataset().is_tested() || worker.dataset().is_lacking();
         });
}

std::string DeviceRunner::shortage() const {
  if (workers_.empty() || workers_.front().dataset().shortage().empty()) return "";
  return fmt::format("{} does not fit: {}", dataset_name(*algorithm_, *epoch_), workers_.front().dataset().shortage());
}

double DeviceRunner::part_built() const { return workers_.empty() ? 0 : workers_.front().dataset().part_built(); }

// A later dataset is a part of mining, unless it never gets done.
bool DeviceRunner::is_starting() const {
  return workers_.empty() || building_seconds_ > platform_.faults.start_seconds ||
         std::ranges::any_of(workers_, [&](const WorkerLink& worker) {
           return !worker.ready() || (epoch_ && !worker.dataset().is_tested());
         });
}

bool DeviceRunner::is_stopping(double now) const {
  constexpr double patience_seconds = 5;
  return !leaving_.empty() && now < stopped_at_ + patience_seconds;
}

DeviceState DeviceRunner::state() const {
  if (!is_member_) return DeviceState::paused;
  if (has_given_up(algorithm_)) return DeviceState::failed;
  if (paused_) return DeviceState::paused;
  if (card_.hold) return *card_.hold;
  if (!shortage().empty()) return DeviceState::paused;
  if (is_starting()) {
    return restarts_.of(algorithm_).failures_in_a_row != 0 ? DeviceState::restarting : DeviceState::starting;
  }
  const bool is_busy = is_held_back_ || is_building() || std::ranges::any_of(workers_, &WorkerLink::has_work);
  return is_busy ? DeviceState::mining : DeviceState::waiting;
}

std::string DeviceRunner::building_reason() const {
  const Dataset& dataset = *algorithm_->dataset;
  const double percent = std::floor(100 * part_built());
  if (dataset.is_for_each_block) return fmt::format("building the table of block {}, {:.0f}%", *epoch_, percent);
  if (dataset.file != nullptr && waits_for_cache_) return fmt::format("waits for {}", dataset.file->name);
  if (dataset.file != nullptr) return fmt::format("copying {}, {:.0f}%", dataset.file->name, percent);
  if (waits_for_cache_) return fmt::format("waits for the cache of epoch {}", *epoch_);
  return fmt::format("building the dataset of epoch {}, {:.0f}%", *epoch_, percent);
}

CudaSetup DeviceRunner::setup() const {
  CudaSetup wanted = device_.setup(*algorithm_);
  wanted.second_table &= !card_.is_shared;
  return wanted;
}

std::string DeviceRunner::reason(double now) const {
  if (!is_member_) return "no pool has it among its devices";
  const DeviceState present = state();
  if (present == DeviceState::paused && paused_) return "by the operator";
  if (present == card_.hold) return card_.reason;
  if (present == DeviceState::paused) return shortage();
  if (present == DeviceState::mining && is_building()) return building_reason();
  if (present == DeviceState::mining) return is_held_back_ ? "waits for the CPU to verify its hits" : card_.reason;
  if (present == DeviceState::waiting) return "no work from a pool";

  const Restarts::Record& record = restarts_.of(algorithm_);
  std::string next = "testing itself";
  if (now < record.next_try) {
    if (std::isinf(record.next_try)) return record.last_failure;
    next = fmt::format("next try in {:.0f} s", std::ceil(record.next_try - now));
  } else if (workers_.empty()) {
    next = card_.is_settled ? "waits for a new worker" : card_.reason;
  } else if (is_building()) {
    next = building_reason();
  } else if (device_.gpu) {
    next += fmt::format(", for {:g} s at most", platform_.faults.start_seconds);
  }
  return present == DeviceState::starting ? next : fmt::format("{}; {}", record.last_failure, next);
}

DeviceStatus DeviceRunner::status(double now) const {
  DeviceStatus status{.label = device_.label,
                      .name = device_.name,
                      .gpu = device_.gpu,
                      .gpu_index = device_.gpu_index,
                      .workers = device_.workers,
                      .state = state(),
                      .reason = reason(now),
                      .since = state() == noted_state_ ? noted_since_ : std::time(nullptr),
                      .unstable = judge_.is_unstable(),
                      .hashes = total_.hashes,
                      .wrong_results = total_.wrong_results,
                      .failures = failures_,
                      .last_failure = last_failure_,
                      .last_failure_time = last_failure_time_,
                      .epoch = epoch_,
                      .dataset_built = epoch_ ? std::optional(part_built()) : std::nullopt,
                      .dataset_faults = dataset_faults_,
                      .sensors = card_.sensors,
                      .awaits_sensors = card_.awaits_sensors,
                      .joules = card_.joules,
                      .hold = shortage().empty() ? card_.cause : Hold::memory,
                      .settings_changes = settings_changes_};
  if (paused_ || !is_member_) status.hold = Hold::ordered;
  for (const WorkerLink& worker : workers_) {
    status.counted_rate += worker.counted_rate(now);
    status.batch = std::max(status.batch, worker.batch());
  }
  if (!workers_.empty()) status.order_cost = workers_.front().order_cost();
  status.audited_rate = status.counted_rate * yield_.part();
  return status;
}

void DeviceRunner::start_measuring() {
  measured_ = {};
  for (WorkerLink& worker : workers_) worker.start_timing();
}

Measurement DeviceRunner::measurement() const {
  Measurement measurement{measured_};
  for (const WorkerLink& worker : workers_) measurement.hashes_per_second += worker.timed_rate();
  return measurement;
}

void DeviceRunner::load(const Algorithm& algorithm) {
  const Algorithm* const earlier = std::exchange(algorithm_, &algorithm);
  const bool is_change = device_.gpu && earlier != nullptr && earlier != &algorithm;
  if (is_change && (earlier->compiles_kernels || algorithm.compiles_kernels)) stop_workers();
  // New workers start only once the card has its other settings.
  if (device_.card.on(earlier) != device_.card.on(algorithm_) || has_failed(earlier) != has_failed(algorithm_)) {
    stop_workers();
  }
  announced_batch_ = 0;
  forget_workers();
  for (WorkerLink& worker : workers_) worker.load(algorithm, setup());
}

void DeviceRunner::set_card_settings(const CardPlan& plan) {
  const CardPlan earlier = std::exchange(device_.card, plan);
  if (plan != earlier) {
    settings_changes_++;
    restarts_.forget();
  }
  if (algorithm_ != nullptr && plan.on(algorithm_).batch != earlier.on(algorithm_).batch) load(*algorithm_);
}

void DeviceRunner::start_search(std::optional<u64> epoch) {
  epoch_ = epoch;
  for (WorkerLink& worker : workers_) worker.start_search(epoch);
}

void DeviceRunner::set_card_view(const CardView& view) {
  const bool was_shared = std::exchange(card_, view).is_shared;
  const Dataset* const dataset = algorithm_ != nullptr && algorithm_->dataset ? &*algorithm_->dataset : nullptr;
  const bool has_use_for_two = dataset != nullptr && (dataset->is_for_each_block || dataset->file != nullptr);
  if (card_.is_shared != was_shared && has_use_for_two) load(*algorithm_);
  if (card_.hold) stop_workers();
}

void DeviceRunner::set_paused(bool paused) {
  if (paused_ != paused && is_member_)
    log::info("{}: {} by the operator", device_.label, paused ? "paused" : "resumed");
  paused_ = paused;
  if (paused) {
    stop_workers();
  } else {
    restarts_.forget();
  }
}

void DeviceRunner::start_afresh() {
  stop_workers();
  restarts_.forget();
  judge_ = {};
}

void DeviceRunner::set_member(bool is_member) {
  has_just_left_ = is_member_ && !is_member;
  if (std::exchange(is_member_, is_member) != is_member) settings_changes_++;
  if (!is_member) stop_workers();
}

void DeviceRunner::succeed(DeviceRunner& earlier) {
  std::ranges::move(earlier.leaving_, std::back_inserter(leaving_));
  earlier.leaving_.clear();
  stopped_at_ = std::max(stopped_at_, earlier.stopped_at_);
  if (!earlier.has_just_left_) return;
  restarts_ = earlier.restarts_;
  judge_ = earlier.judge_;
}

void DeviceRunner::supervise(double now) {
  const double elapsed = std::min(now - std::exchange(now_, now), 0.5);
  std::erase_if(leaving_, [](const auto& host) { return host->has_ended(); });

  if (workers_.empty()) {
    // The old worker's memory should be free before a new one sizes its batch.
    const bool is_wanted = algorithm_ != nullptr && is_member_ && !paused_ && !card_.hold && card_.is_settled;
    if (!is_stopping(now) && is_wanted && now >= restarts_.of(algorithm_).next_try) start_workers();
    return;
  }
  building_seconds_ = is_building() ? building_seconds_ + elapsed : 0;
  if (state() == DeviceState::mining && !is_building()) restarts_.note_sound_work(algorithm_, elapsed);
  if (!device_.gpu) return;
  if (workers_.front().dataset().is_built() && inspector_.is_due(now)) workers_.front().order_inspection();
  if (const std::optional<std::string> failure = watchdog_.watch(workers_.front().debt(), now)) fail(*failure);
}

void DeviceRunner::start_workers() {
  // Or each try would leave one more process behind, for months.
  constexpr size_t most_stuck = 5;
  if (device_.gpu && leaving_.size() >= most_stuck) {
    return fail("its earlier workers are stuck in the driver, and only a reboot will end them");
  }
  watchdog_.reset();
  try {
    for (u32 i = 0; i < device_.workers; i++) {
      WorkerLink& worker =
          workers_.emplace_back(device_.gpu ? start_gpu_worker(*device_.gpu) : start_cpu_worker(platform_),
                                platform_.faults, device_.rate_window_seconds);
      worker.load(*algorithm_, setup());
      worker.start_search(epoch_);
    }
  } catch (const std::system_error& error) {
    fail(error.what());
    was_refused_ = true;
  }
}

void DeviceRunner::feed(Feed feed) {
  waits_for_cache_ = epoch_ && !feed.cache;
  is_held_back_ = feed.supply && verifier_.is_full(index_);
  if (is_held_back_ || (!card_.is_settled && lacks_dataset())) feed.supply = {};
  if (feed.aim) feed.aim->audit_rate /= device_.workers;
  for (WorkerLink& worker : workers_) worker.feed(feed, now_);
  if (std::exchange(noted_state_, state()) != state()) noted_since_ = std::time(nullptr);
}

void DeviceRunner::receive(size_t worker) {
  if (worker >= workers_.size()) return;  // another one failed in this turn, and all were dismissed
  WorkerLink::News news = workers_[worker].receive();
  if (news.is_alive) watchdog_.reset();
  for (WorkerLink::Report& report : news.reports) {
    verifier_.add(index_, std::move(report.claim));
    pending_.push_back({std::move(report.piece), report.ends_piece, report.time, worker});
  }
  if (news.passed_self_test && restarts_.of(algorithm_).failures_in_a_row != 0) {
    log::info("{}: passed its self-test and is back at work", device_.label);
  }
  if (news.became_ready) announce(*news.became_ready);
  if (news.failure) {
    fail(*news.failure);
  } else if (device_.gpu) {
    take_dataset_news(news);
  }
}

void DeviceRunner::take_dataset_news(const WorkerLink::News& news) {
  if (is_building() && part_built() > 0) dataset_log_.progress(*algorithm_, *epoch_, part_built(), now_);
  if (news.built) {
    room_bytes_ = news.built->room_bytes;
    dataset_log_.built(*algorithm_, *news.built, news.passed_self_test, setup().second_table);
  }
  if (news.mended_items != 0) {
    dataset_faults_++;
    dataset_log_.mended(news.mended_items);
  }
  // A run that waits for no memory says in its own words what it does instead.
  if (news.lacks_memory && !shortage().empty() && std::isfinite(platform_.faults.memory_seconds)) {
    dataset_log_.too_large(shortage(), *algorithm_, *epoch_);
  }

  if (!news.inspected) return;
  if (!news.inspected->is_spoiled) return judge(inspector_.note_intact());
  dataset_faults_++;
  for (Pending& report : pending_) report.is_excused = true;
  if (inspector_.note_spoiled(now_)) {
    fail(fmt::format("its dataset was spoiled {} times in {:g} minutes", Inspector::most_spoiled,
                     platform_.faults.forgive_seconds / 60));
  } else {
    dataset_log_.spoiled();
  }
}

void DeviceRunner::take_findings() {
  while (!pending_.empty()) {
    const std::optional<Finding> finding = verifier_.take(index_);
    if (!finding) return;
    const Pending report = std::move(pending_.front());
    pending_.pop_front();
    take(report, *finding);
  }
}

// A share is good even if its worker has failed since.
void DeviceRunner::take(const Pending& report, const Finding& finding) {
  const Piece& piece = *report.piece;
  for (const Hit& hit : finding.hits) {
    if (piece.on_hit && meets(hit.digest, piece.work.goal)) piece.on_hit(index_, hit);
  }
  if (report.ends_piece && piece.on_done) piece.on_done();
  total_ += finding.tally;
  if (!report.worker) return;

  measured_ += finding.tally;
  workers_[*report.worker].count(finding.tally.hashes, piece.cost, report.time);
  yield_.add(finding.tally, now_);
  if (!finding.wrong.empty() && now_ >= next_wrong_line_) {
    next_wrong_line_ = now_ + 3;
    log::warning("{}: result for {:08x} does not validate on CPU!", device_.label, finding.wrong.front());
  }
  if (report.is_excused) return;
  if (!finding.wrong.empty() && algorithm_->dataset && device_.gpu) {
    inspector_.hold(finding.tally);
  } else {
    judge(finding.tally);
  }
}

void DeviceRunner::announce(const BatchLimits& limits) {
  if (std::exchange(announced_batch_, limits.most) == limits.most) return;
  if (limits.short_of_memory) {
    log::warning("{}: short of free memory, so batches are cut to {} nonces (intensity {:.4g})", device_.label,
                 limits.most, intensity_of(limits.most));
  } else if (const u64 asked = device_.card.on(algorithm_).batch; asked != 0) {
    const u64 batch = std::min(asked, limits.most);
    log::info("{}: Intensity set to {:.4g}, {} cuda threads", device_.label, intensity_of(batch), batch);
  }
}

void DeviceRunner::judge(const Tally& news) {
  const bool was_unstable = judge_.is_unstable();
  if (const std::optional<std::string> failure = judge_.weigh(news)) {
    fail(*failure);
  } else if (judge_.is_unstable() && !was_unstable) {
    log::warning("{} is unstable: it finds only {:.0f}% of the hits that its rate promises. Lower its clocks",
                 device_.label_and_address(), 100 * judge_.part_found());
  } else if (was_unstable && !judge_.is_unstable()) {
    log::info("{} is stable again", device_.label_and_address());
  }
}

void DeviceRunner::fail(const std::string& reason) {
  stop_workers();
  failures_++;
  last_failure_time_ = std::time(nullptr);
  last_failure_ = reason;
  was_refused_ = false;
  const double pause = restarts_.note_failure(algorithm_, reason, monotonic_seconds());

  const std::string what = fmt::format("{} failed on {}: {}", device_.label_and_address(), algorithm_->name, reason);
  if (platform_.faults.attempts == 1) {
    log::error("{}", what);
  } else if (has_given_up(algorithm_)) {
    log::error("{}; given up after {} failures in a row, for {:g} s", what, restarts_.of(algorithm_).failures_in_a_row,
               pause);
  } else {
    log::error("{}; restarting it in {:g} s", what, pause);
  }
}

void DeviceRunner::stop_workers() {
  if (workers_.empty()) return;
  for (WorkerLink& worker : workers_) leaving_.push_back(worker.dismiss());
  workers_.clear();
  forget_workers();
  stopped_at_ = monotonic_seconds();
}

// What the searchers did so far says nothing of the next ones.
void DeviceRunner::forget_workers() {
  for (Pending& report : pending_) report.worker.reset();
  yield_ = Yield(device_.rate_window_seconds);
  inspector_.reset();
  building_seconds_ = 0;
  room_bytes_ = 0;
}

}  // namespace warpminer
