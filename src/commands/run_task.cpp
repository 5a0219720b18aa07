#include "src/commands/run_task.hpp"

#include "src/api/monitors.hpp"
#include "src/commands/find_devices.hpp"
#include "src/commands/own_top.hpp"
#include "src/commands/process.hpp"
#include "src/commands/reload.hpp"
#include "src/commands/reloader.hpp"
#include "src/console/log.hpp"
#include "src/console/table.hpp"
#include "src/engine/engine.hpp"
#include "src/ledger/recorder.hpp"

namespace warpminer {
namespace {

struct Ending {
  ExitStatus status;
  std::string failure;  // empty if the operator or a limit asked for it
};

// The engine logs why it gives up.
std::string last_error() {
  const std::vector<log::Line> lines = log::recent_lines();
  const auto last = std::ranges::find(lines.rbegin(), lines.rend(), log::Level::error, &log::Line::level);
  return last != lines.rend() ? last->message : "see its log";
}

Ending run_engine(const CommandContext& context, const TaskFactory& make_task) {
  const Settings& settings = context.settings;
  Signals::defer_reloads();
  if (may_use_gpus(settings)) context.alerts.take_inventory(listed_gpus());
  const std::vector<Device> devices = find_devices(settings, context.platform);
  Monitors::check(settings);
  std::optional<Background> background;
  if (settings.background) background.emplace();

  Signals signals;
  Groups groups(context.platform, devices, gpus_for(settings), make_task, settings);
  Engine engine(groups, settings);
  const std::jthread watching = context.alerts.watch(engine);
  std::optional<ledger::Recorder> recorder;
  if (settings.command == Command::mine)
    recorder.emplace(settings.ledger, engine, context.platform.faults.ledger_seconds);
  Monitors* to_reload = nullptr;
  Reloader reloader(Reload(context, engine.mailbox(), [&](const Settings& fresh, const std::vector<Device>& chosen) {
    engine.apply(fresh, chosen);
    to_reload->apply(fresh);
    if (recorder) recorder->apply(fresh.ledger);
    context.alerts.apply(fresh.alerts_of_run());
  }));
  const Served served{engine, [&](std::optional<std::string> config) { return reloader.call(std::move(config)); },
                      [&] { return recorder ? recorder->recent_days() : Json(); }};
  Monitors monitors(settings, served);
  to_reload = &monitors;
  if (background) background->started();
  const ExitStatus status = [&] {
    const OwnTop top(settings, served);
    return engine.run(signals, [&] {
      log::reopen();
      reloader.request();
    });
  }();
  const bool mines = settings.command == Command::mine || settings.command == Command::demo;
  if (mines) log::info("{}", summary_line(engine.status()));
  const bool has_failed = status != ExitStatus::success && status != ExitStatus::interrupted;
  return {status, has_failed ? last_error() : std::string(engine.mishap())};
}

}  // namespace

std::string news_of_end(ExitStatus status, std::string_view reason) {
  return fmt::format("The miner ends, with status {}: {}", int(status), reason);
}

// The cards have their settings back before a hook can reboot the machine.
ExitStatus run_task(const CommandContext& context, const TaskFactory& make_task) {
  const auto [status, failure] = run_engine(context, make_task);
  context.alerts.end(failure.empty() ? "" : news_of_end(status, failure));
  return status;
}

}  // namespace warpminer
