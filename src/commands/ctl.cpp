// `warpminer ctl`: one order to a running miner.
#include <fmt/ranges.h>

#include "base/suggest.hpp"
#include "base/text.hpp"
#include "config/config_file.hpp"
#include "src/commands/commands.hpp"
#include "src/commands/control_client.hpp"
#include "src/commands/process.hpp"
#include "src/rig/gpu_choice.hpp"

namespace warpminer {
namespace {

std::string text_of(const Json& value) { return printable(value.string().value_or(""), 2000); }

void print_lines(const Json& lines) {
  for (const Json& line : lines.items()) fmt::print("{}\n", text_of(line));
}

std::optional<u32> gpu_index_of(const Json& device) {
  const std::optional<std::int64_t> index = device["gpu_index"].integer();
  return index && *index >= 0 && *index < 4096 ? std::optional(u32(*index)) : std::nullopt;
}

// CARD is a label, or what -d takes, so a number is the one in "GPU #2".
std::vector<size_t> devices_named(const std::string& card, const Json& devices) {
  for (size_t i = 0; i < devices.size(); i++) {
    if (lower_case(text_of(devices[i]["label"])) == lower_case(card)) return {i};
  }
  DeviceChoices choices;
  config::devices(choices).set(card);
  std::vector<GpuInfo> gpus;
  for (const Json& device : devices.items()) {
    const std::optional<u32> index = gpu_index_of(device);
    if (!index) continue;
    gpus.resize(std::max<size_t>(gpus.size(), *index + 1));
    gpus[*index].name = text_of(device["name"]);
    gpus[*index].uuid = text_of(device["uuid"]);
    gpus[*index].pci_address = text_of(device["pci_address"]);
  }
  std::vector<size_t> named;
  for (size_t i = 0; i < devices.size(); i++) {
    if (is_matched(choices, gpus, gpu_index_of(devices[i]))) named.push_back(i);
  }
  if (named.empty()) {
    throw UsageError(fmt::format("the miner has no device '{}'. warpminer ctl status lists them", printable(card)));
  }
  return named;
}

void tell_devices(const ControlClient& miner, const std::string& verb, const std::string& card) {
  const Json status = miner.get("/api/status");
  const Json devices = status["devices"];
  const bool must_wait = verb == "resume" && !status["paused_until"].is_null();
  const std::string state = must_wait ? "to resume when the schedule's pause is over" : verb + 'd';
  if (card.empty()) {
    miner.post("/api/" + verb);
    fmt::print("Every device is {}\n", state);
    return;
  }
  for (const size_t index : devices_named(card, devices)) {
    miner.post(fmt::format("/api/devices/{}/{}", index, verb));
    fmt::print("{} is {}\n", text_of(devices[index]["label"]), state);
  }
}

// By its name, or else its number, or else a part of its name or address.
size_t pool_named(const std::string& name, const Json& pools) {
  const std::string wanted = lower_case(name);
  const auto lower = [&](size_t i, const char* key) { return lower_case(text_of(pools[i][key])); };
  const std::function<bool(size_t)> ways[]{
      [&](size_t i) { return lower(i, "name") == wanted; }, [&](size_t i) { return std::to_string(i) == wanted; },
      [&](size_t i) {
        return wanted.find_first_not_of("0123456789") != std::string::npos &&
               (lower(i, "name") + ' ' + lower(i, "url")).find(wanted) != std::string::npos;
      }};
  for (const auto& fits : ways) {
    std::vector<size_t> found;
    for (size_t i = 0; i < pools.size(); i++) {
      if (fits(i)) found.push_back(i);
    }
    if (found.size() == 1) return found[0];
    if (found.empty()) continue;
    throw UsageError(
        fmt::format("'{}' fits the pools {}. Give its number", printable(name), fmt::join(found, " and ")));
  }
  throw UsageError(fmt::format("the miner has no pool '{}'. warpminer ctl status lists them", printable(name)));
}

void switch_pool(const ControlClient& miner, const std::string& name) {
  const Json pools = miner.get("/api/status")["pools"];
  const size_t index = pool_named(name, pools);
  miner.post(fmt::format("/api/pools/{}/switch", index));
  fmt::print("Switching to pool {}: {}\n", index, text_of(pools[index]["name"]));
}

void reload(const ControlClient& miner, const std::string& file) {
  const Json reply =
      file.empty() ? miner.post("/api/reload") : miner.post("/api/config", config::load_config_file(file));
  print_lines(reply["changes"]);
  fmt::print("Settings reloaded\n");
}

ExitStatus tell_health(const ControlClient& miner) {
  const Json health = miner.get("/health");
  const bool is_healthy = health["healthy"].boolean().value_or(false);
  fmt::print("{}: {} of {} devices mine\n", is_healthy ? "Healthy" : "Unhealthy",
             health["mining"].integer().value_or(0), health["devices"].integer().value_or(0));
  return is_healthy ? ExitStatus::success : ExitStatus::bad_usage;  // container engines ask for 1
}

void check_order(const Settings& settings) {
  const std::vector<std::string>& words = settings.ctl.words;
  const std::string& order = words[0];
  const std::vector<std::string_view> orders{"status", "health", "reload", "pause", "resume", "pool", "quit"};
  if (std::ranges::count(orders, order) == 0) {
    throw UsageError(fmt::format("ctl has no order '{}'{}. See warpminer ctl --help", printable(order),
                                 did_you_mean(order, orders)));
  }
  const size_t most = order == "pause" || order == "resume" || order == "pool" ? 2 : 1;
  if (words.size() > most) throw UsageError(fmt::format("ctl {} does not take '{}'", order, printable(words[most])));
  if (words.size() == 2 ? words[1].empty() : order == "pool") {
    throw UsageError(fmt::format("ctl {} needs a name or a number. warpminer ctl status lists them", order));
  }
  if (order != "reload" && !settings.config_file.empty()) throw UsageError("ctl takes --config only with reload");
}

}  // namespace

ExitStatus run_ctl(const Settings& settings) {
  check_order(settings);
  const ControlClient miner(settings.api.control);
  const std::string& order = settings.ctl.words[0];
  const std::string whom = settings.ctl.words.size() > 1 ? settings.ctl.words[1] : "";
  ExitStatus status = ExitStatus::success;
  if (order == "health") {
    status = tell_health(miner);
  } else if (order == "status" && settings.ctl.json) {
    fmt::print("{}\n", miner.get("/api/status").dump(2));
  } else if (order == "status") {
    print_lines(miner.get("/api/tables")["lines"]);
  } else if (order == "reload") {
    reload(miner, settings.config_file);
  } else if (order == "pool") {
    switch_pool(miner, whom);
  } else if (order == "quit") {
    miner.post("/api/quit");
    fmt::print("The miner is ending\n");
  } else {
    tell_devices(miner, order, whom);
  }
  flush_output();
  return status;
}

}  // namespace warpminer
