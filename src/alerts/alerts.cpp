#include "src/alerts/alerts.hpp"

#include <cstdlib>

#include "base/clock.hpp"
#include "base/machine.hpp"
#include "src/alerts/courier.hpp"
#include "src/alerts/rig_watch.hpp"
#include "src/console/log.hpp"

namespace warpminer {
namespace {

double unix_seconds() { return double(std::time(nullptr)); }

void tell(Courier& courier, const Event& event) {
  log::detail("Alert {}: {}", name_of(event.kind), full_message(event));
  courier.send(event);
}

// Whether anyone got all that was for them.
bool finish(Courier& courier, double seconds) {
  bool was_heard = false;
  for (const auto& [name, failure] : courier.finish(seconds)) {
    if (!failure.empty()) log::warning("{} missed the last alerts: {}", name, failure);
    was_heard |= failure.empty();
  }
  return was_heard;
}

}  // namespace

void Alerts::take_inventory(std::vector<GpuInfo> cards) {
  const char* filter = std::getenv("CUDA_VISIBLE_DEVICES");  // NOLINT(concurrency-mt-unsafe): nothing changes it
  inventory_ = Inventory{std::move(cards), filter != nullptr ? filter : ""};
}

AlertSettings Alerts::settings() {
  const std::scoped_lock lock(settings_mutex_);
  return settings_;
}

void Alerts::apply(const AlertSettings& settings) {
  const std::scoped_lock lock(settings_mutex_);
  settings_ = settings;
  reloaded_.notify_all();
}

std::jthread Alerts::watch(MinerControl& miner) {
  return std::jthread([this, &miner](const std::stop_token& stop) { run(stop, miner); });
}

void Alerts::run(const std::stop_token& stop, MinerControl& miner) {
  const auto is_on = [this] { return settings_.are_on(); };
  bool is_from_start = settings().are_on();
  do {
    try {
      if (std::unique_lock lock(settings_mutex_); !reloaded_.wait(lock, stop, is_on)) return;
      watch_while_on(stop, miner, std::exchange(is_from_start, false) ? Status() : miner.status());
    } catch (const std::runtime_error& error) {
      log::warning("Alerts pause for a minute: {}", error.what());
      std::unique_lock lock(settings_mutex_);
      reloaded_.wait_for(lock, stop, std::chrono::minutes(1), [] { return false; });
    }
  } while (!stop.stop_requested());
}

void Alerts::watch_while_on(const std::stop_token& stop, MinerControl& miner, const Status& start) {
  AlertSettings applied = settings();
  Courier courier(applied, times_);
  RigWatch watch(times_, start, monotonic_seconds());
  const std::vector<Event> news_of_start = begin_run();
  for (const Event& event : news_of_start) {
    tell(courier, event);
    if (event.kind == EventKind::card_missing) watch.keep_open(event);
  }

  for (bool is_last = false; !is_last;) {
    is_last = stop.stop_requested();
    const Status status = miner.status();
    if (const AlertSettings wanted = settings(); wanted != applied) {
      courier.apply(applied = wanted, watch.open_troubles());
    }
    if (!applied.are_on()) return;

    const double now = monotonic_seconds();
    const RigWatch::News news = watch.look(status, now);
    for (const Event& event : news.events) tell(courier, event);
    if (const std::optional<Event> event = note_mining(news.mining_seconds)) tell(courier, *event);
    if (news.beats && !is_last) courier.beat();
    while (monotonic_seconds() < now + times_.look && !stop.stop_requested()) courier.turn();
    if (!news_of_start.empty() && courier.has_reached_a_receiver()) note_heard();
  }
  finish(courier, times_.backlog);
  if (!news_of_start.empty() && courier.has_reached_a_receiver()) note_heard();
}

void Alerts::note_heard() {
  const std::scoped_lock lock(memory_mutex_);
  if (memory_ && memory_->runs.note_heard()) memory_->file.write(memory_->runs.saved());
}

std::vector<Event> Alerts::begin_run() {
  const AlertSettings present = settings();
  const std::scoped_lock lock(memory_mutex_);
  if (memory_ || !present.are_on()) return {};
  StateFile file(present.folder.empty() ? state_folder() : std::filesystem::path(present.folder));
  EarlierRuns runs(times_, file.read());
  std::vector<Event> events = runs.begin(inventory_, unix_seconds());
  file.write(runs.saved());
  memory_.emplace(Memory{std::move(file), std::move(runs)});
  return events;
}

std::optional<Event> Alerts::note_mining(double seconds) {
  const std::scoped_lock lock(memory_mutex_);
  std::optional<Event> event = memory_ ? memory_->runs.note_mining(seconds, unix_seconds()) : std::nullopt;
  if (event) memory_->file.write(memory_->runs.saved());
  return event;
}

void Alerts::end(std::string_view failure) {
  std::vector<Event> events = begin_run();
  const bool tells_of_start = !events.empty();
  const std::scoped_lock lock(memory_mutex_);
  if (!memory_) return;
  auto& [file, runs] = *memory_;
  const std::optional<Event> last = runs.end(failure, unix_seconds());
  file.write(runs.saved());  // now, as the hook may reboot
  if (last) events.push_back(*last);
  if (events.empty()) return;

  bool was_heard = false;
  try {
    Courier courier(settings(), times_);
    for (const Event& event : events) tell(courier, event);
    was_heard = finish(courier, times_.last_words);
    if (tells_of_start && courier.has_reached_a_receiver()) runs.note_heard();
  } catch (const std::runtime_error& error) {
    log::warning("The last alerts are lost: {}", error.what());
  }
  if (!was_heard && last) runs.note_unheard();
  file.write(runs.saved());
}

}  // namespace warpminer
