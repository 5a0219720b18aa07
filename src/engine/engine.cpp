#include "src/engine/engine.hpp"

#include "base/clock.hpp"
#include "src/console/log.hpp"

namespace warpminer {
namespace {

constexpr double sample_seconds = 5;
constexpr size_t samples_kept = 720;

}  // namespace

Engine::Engine(Groups& groups, const Settings& settings)
    : groups_(groups), cards_(groups.rigs(), settings), started_(monotonic_seconds()), next_sample_(started_ + 1) {
  mailbox_->publish(present_status());
}

ExitStatus Engine::run(Signals& signals, const std::function<void()>& reload) {
  std::optional<ExitStatus> status;
  try {
    while (!(status = step(signals, reload))) groups_.turn({signals.fd(), mailbox_->fd()});
  } catch (...) {
    mailbox_->close();  // the threads that wait there are joined before the engine is destroyed
    throw;
  }
  mailbox_->close();
  groups_.finish();
  mailbox_->publish(present_status());
  for (Rig* rig : groups_.rigs()) rig->stop();
  return *status;
}

std::optional<ExitStatus> Engine::step(Signals& signals, const std::function<void()>& reload) {
  if (const std::optional<Signals::Request> request = signals.take()) {
    log::info("{}, {}", request->cause, request->reload ? "reloading the settings" : "exiting");
    if (request->is_mishap) mishap_ = request->cause;
    if (!request->reload) return ExitStatus::interrupted;
    reload();
  }
  mailbox_->serve([this] { return present_status(); });
  if (quit_) {
    log::info("Told to quit, exiting");
    return ExitStatus::success;
  }
  const double now = monotonic_seconds();
  record_history(now);
  const std::optional<ExitStatus> status = groups_.step(now);
  if (!status) cards_.tend(now);
  return status;
}

void Engine::apply(const Settings& settings, const std::vector<Device>& devices) {
  groups_.apply(settings, devices);
  cards_.apply(groups_.rigs(), settings);
}

void Engine::record_history(double now) {
  if (now < next_sample_) return;
  next_sample_ = now + sample_seconds;
  Status status = present_status();
  history_.push_back({std::time(nullptr), status.counted_rate, status.audited_rate, status.pool_side_rate});
  if (history_.size() > samples_kept) history_.pop_front();
  mailbox_->publish(std::move(status));
}

Status Engine::present_status() const {
  const double now = monotonic_seconds();
  Status status = groups_.status(now);
  status.uptime_seconds = now - started_;
  status.paused_until = cards_.paused_until();
  status.history = {history_.begin(), history_.end()};
  return status;
}

bool Engine::set_paused(std::optional<size_t> device, bool paused) {
  return mailbox_->post([this, device, paused] { return groups_.set_paused(device, paused); }).value_or(true);
}

bool Engine::switch_pool(std::optional<size_t> pool) {
  return mailbox_->post([this, pool] { return groups_.switch_pool(pool); }).value_or(true);
}

void Engine::quit() {
  mailbox_->post([this] { return quit_ = true; });
}

}  // namespace warpminer
