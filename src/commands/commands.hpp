// The program's commands. Each may throw; program.cpp turns that into a message and an exit status.
#pragma once

#include "config/settings.hpp"
#include "src/alerts/alerts.hpp"
#include "src/channel/platform.hpp"
#include "src/status/exit_status.hpp"

namespace warpminer {

struct CommandContext {
  Settings settings;
  Platform platform;
  std::span<const std::string> arguments;  // from which the settings were made
  Alerts& alerts;

  // The one that -a names, or else all. Of those it skips, with a line, any whose file would have to be made first.
  [[nodiscard]] std::vector<const Algorithm*> chosen_algorithms() const;
};

ExitStatus run_mine(const CommandContext& context);
ExitStatus run_check(const CommandContext& context);
ExitStatus run_demo(const CommandContext& context);
ExitStatus run_benchmark(const CommandContext& context);
ExitStatus run_self_test(const CommandContext& context);
ExitStatus run_notify_test(const CommandContext& context);
ExitStatus run_hash(const CommandContext& context);
ExitStatus run_scan(const CommandContext& context);
ExitStatus run_pow(const Settings& settings);
ExitStatus run_serve(const Settings& settings);
ExitStatus run_ctl(const Settings& settings);
ExitStatus run_top(const Settings& settings);
ExitStatus run_report(const Settings& settings);
ExitStatus run_tune(const CommandContext& context);
ExitStatus run_sum(const CommandContext& context);
ExitStatus run_reset_cards(const CommandContext& context);
ExitStatus run_list_devices();
ExitStatus run_list_algorithms(const CommandContext& context);

}  // namespace warpminer
