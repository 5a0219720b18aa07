#include "src/commands/program.hpp"

#include "config/command_line.hpp"
#include "src/alerts/hook.hpp"
#include "src/audit/kept_file.hpp"
#include "src/channel/worker_side.hpp"
#include "src/commands/commands.hpp"
#include "src/commands/control_client.hpp"
#include "src/commands/failure.hpp"
#include "src/commands/process.hpp"
#include "src/commands/run_task.hpp"
#include "src/commands/version.hpp"
#include "src/console/log.hpp"
#include "src/keeper/keeper_side.hpp"
#include "src/rig/devices.hpp"

namespace warpminer {
namespace {

ExitStatus print(std::string_view text) {
  fmt::print("{}", text);
  flush_output();
  return ExitStatus::success;
}

ExitStatus run_command(const Invocation& invocation, const CommandContext& context) {
  if (invocation.text.empty()) configure_process(context.settings);
  for (const std::string& notice : invocation.notices) log::warning("{}", notice);

  switch (context.settings.command) {
    case Command::mine:
      return run_mine(context);
    case Command::check:
      return run_check(context);
    case Command::demo:
      return run_demo(context);
    case Command::version:
      return print(version_text());
    case Command::benchmark:
      return run_benchmark(context);
    case Command::self_test:
      return run_self_test(context);
    case Command::notify_test:
      return run_notify_test(context);
    case Command::list_devices:
      return run_list_devices();
    case Command::list_algorithms:
      return run_list_algorithms(context);
    case Command::reset_cards:
      return run_reset_cards(context);
    case Command::hash:
      return run_hash(context);
    case Command::scan:
      return run_scan(context);
    case Command::pow:
      return run_pow(context.settings);
    case Command::serve:
      return run_serve(context.settings);
    case Command::ctl:
      return run_ctl(context.settings);
    case Command::top:
      return run_top(context.settings);
    case Command::report:
      return run_report(context.settings);
    case Command::tune:
      return run_tune(context);
    case Command::sum:
      return run_sum(context);
    case Command::help:
    case Command::import:
    case Command::print_config:
      break;
  }
  return print(invocation.text);
}

ExitStatus status_for(const std::exception& error) {
  if (dynamic_cast<const UsageError*>(&error) != nullptr) return ExitStatus::bad_usage;
  if (dynamic_cast<const std::invalid_argument*>(&error) != nullptr) return ExitStatus::bad_usage;
  if (dynamic_cast<const NoMiner*>(&error) != nullptr) return ExitStatus::no_pool;
  if (dynamic_cast<const MissingDevice*>(&error) != nullptr) return ExitStatus::missing_device;
  if (dynamic_cast<const CudaError*>(&error) != nullptr) return ExitStatus::device_failed;
  return ExitStatus::cannot_start;
}

Invocation parse_with_alerts(std::span<const std::string> arguments, const Platform& platform,
                             const AlertTimes& times) {
  try {
    return parse_command_line(arguments, platform.algorithms);
  } catch (const BadSettings& error) {
    Alerts(error.alerts, times).end(news_of_end(ExitStatus::bad_usage, error.what()));
    throw;
  }
}

// However a run of mining fails, its operator hears of it.
ExitStatus run_with_alerts(std::span<const std::string> arguments, Platform platform, const AlertTimes& times) {
  const Invocation invocation = parse_with_alerts(arguments, platform, times);
  Alerts alerts(invocation.settings.alerts_of_run(), times);
  const LastWords on_crash([&](std::string_view reason) { alerts.end(news_of_end(ExitStatus::cannot_start, reason)); });
  platform.data_file = invocation.settings.data_file;
  try {
    return run_command(invocation, {invocation.settings, platform, arguments, alerts});
  } catch (const std::exception& error) {
    alerts.end(news_of_end(status_for(error), reason_for(error)));
    throw;
  }
}

}  // namespace

std::vector<const Algorithm*> CommandContext::chosen_algorithms() const {
  if (settings.algorithm != nullptr) return {settings.algorithm};
  std::vector<const Algorithm*> chosen;
  for (const Algorithm* algorithm : platform.algorithms) {
    const KeptFile* const file = algorithm->dataset ? algorithm->dataset->file : nullptr;
    if (file == nullptr || is_kept_file_at_hand(*algorithm, settings.data_file)) {
      chosen.push_back(algorithm);
    } else {
      log::warning("{0} is skipped, as there is no {1} yet: -a {0} makes it", algorithm->name, file->name);
    }
  }
  return chosen;
}

int run_program(int argc, char** argv, const Platform& platform, const AlertTimes& alert_times) {
  reserve_standard_streams();
  report_uncaught_failures();
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  run_if_keeper(arguments);
  run_if_minder(arguments);
  if (run_as_child(arguments, platform)) return 0;
  try {
    blank_secrets({argv + 1, argv + argc});
    const ExitStatus status = run_with_alerts(arguments, platform, alert_times);
    log::flush();
    return int(status);
  } catch (const std::exception& error) {
    report_failure(error);
    return int(status_for(error));
  }
}

}  // namespace warpminer
