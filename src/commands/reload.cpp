#include "src/commands/reload.hpp"

#include <cstdlib>
#include <thread>

#include "base/clock.hpp"
#include "config/changes.hpp"
#include "config/command_line.hpp"
#include "src/api/monitors.hpp"
#include "src/commands/find_devices.hpp"
#include "src/commands/process.hpp"
#include "src/console/log.hpp"
#include "src/engine/group_plan.hpp"
#include "src/rig/card_guard.hpp"

namespace warpminer {
namespace {

// systemd makes that copy once, at the start. Reading it again would undo every reload since.
bool is_a_services_copy(const std::string& file) {
  const char* folder = std::getenv("CREDENTIALS_DIRECTORY");  // NOLINT(concurrency-mt-unsafe): nothing sets any
  return folder != nullptr && file.starts_with(std::string(folder) + '/');
}

u64 last_line_number() {
  const std::vector<log::Line> lines = log::recent_lines();
  return lines.empty() ? 0 : lines.back().number;
}

// A card may mine before NVML has read it, and would then seem to have no sensors.
void await_readings(Mailbox& engine) {
  constexpr double longest_wait = 3;
  const double deadline = monotonic_seconds() + longest_wait;
  while (std::ranges::any_of(engine.status()->devices, &DeviceStatus::awaits_sensors) &&
         monotonic_seconds() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

// Whatever the settings say, so that it must not hold up a reload.
bool is_out_of_order(const DeviceStatus& device) {
  const bool has_readings = device.sensors.celsius || device.sensors.limit_milliwatts;
  return device.hold == Hold::unguarded || device.state == DeviceState::failed ||
         (device.state != DeviceState::mining && !has_readings);
}

// What would stop a sound card, even one that rests just now, is a mistake in the new settings.
void check_cards(const Status& status, const std::vector<Device>& devices, const Settings& fresh, bool may_set_cards) {
  const Grouping grouping = plan_groups(fresh, devices, gpus_for(fresh));
  for (const GroupPlan& group : grouping.groups) {
    for (const size_t index : group.devices) {
      const Device& device = devices[index];
      const auto now = std::ranges::find(status.devices, device.label, &DeviceStatus::label);
      if (!device.gpu || now == status.devices.end() || is_out_of_order(*now)) continue;
      for (const PoolSettings& pool : group.settings.pools) {
        const std::string stop = foreseen_stop(device.card.on(pool.algorithm), now->sensors, may_set_cards);
        if (!pool.disabled && !stop.empty())
          throw UsageError(fmt::format("{} would not mine: {}", device.label_and_address(), stop));
      }
    }
  }
}

int http_port(const Settings& settings) { return settings.api.http ? settings.api.http->port : 0; }

}  // namespace

Reload::Reload(const CommandContext& context, std::shared_ptr<Mailbox> engine, Apply apply)
    : arguments_(context.arguments.begin(), context.arguments.end()),
      platform_(context.platform),
      running_(context.settings),
      engine_(std::move(engine)),
      apply_(std::move(apply)) {}

ReloadResult Reload::operator()(const std::optional<std::string>& config) {
  try {
    return {.lines = take(config)};
  } catch (const std::exception& error) {
    log::error("The new settings are refused, and the running ones stay: {}", error.what());
    return {.refusal = fmt::format("the new settings are refused, and the running ones stay: {}", error.what())};
  }
}

std::vector<std::string> Reload::take(const std::optional<std::string>& config) {
  if (!config && is_a_services_copy(running_.config_file)) {
    throw UsageError("the service may not read its config file itself. Run: sudo systemctl reload warpminer");
  }
  const Invocation fresh = parse_command_line(arguments_, platform_.algorithms, Occasion::reload, config);
  if (fresh.settings.command != running_.command) throw UsageError("they ask for another command");
  await_readings(*engine_);
  const u64 lines_before = last_line_number();
  const std::vector<Device> devices = select_from_machine(fresh.settings, platform_);
  check_cards(*engine_->status(), devices, fresh.settings, platform_.may_set_cards());
  // A new token may be meant to lock someone out, so a busy port must not hold it up.
  const ApiSettings& api = fresh.settings.api;
  const bool has_new_token = !api.has_tokens_of(running_.api);
  if (!has_new_token && http_port(running_) != http_port(fresh.settings)) Monitors::check(fresh.settings);
  configure_log(fresh.settings);

  std::string refusal = "the miner is ending";
  const auto order = [&] {
    try {
      apply_(fresh.settings, devices);
      return true;
    } catch (const std::exception& error) {
      refusal = error.what();
      return false;
    }
  };
  if (!engine_->post_and_wait(order)) {
    configure_log(running_);
    throw std::runtime_error(refusal);
  }

  const config::Changes changes = config::changes(std::exchange(running_, fresh.settings), fresh.settings);
  std::vector<std::string> lines = changes.general;
  // The work source logs what it does with the pools.
  for (const std::string& line : lines) log::info("{}", line);
  for (const std::string& notice : fresh.notices) log::warning("{}", notice);
  log::info("Settings reloaded");
  lines.insert(lines.end(), changes.pools.begin(), changes.pools.end());
  for (const log::Line& line : log::recent_lines()) {
    if (line.number > lines_before && line.level >= log::Level::warning) lines.push_back(line.message);
  }
  return lines;
}

}  // namespace warpminer
