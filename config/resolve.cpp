#include "config/resolve.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "config/alert_values.hpp"
#include "config/card_rules.hpp"
#include "config/checks.hpp"
#include "config/logins.hpp"

namespace warpminer::config {
namespace {

using Notices = std::vector<std::string>;

void apply_all(const Assignments& assignments) {
  for (const Assignment& assignment : assignments) assignment.apply();
}

// Applies the flags over what the file has set, and tells where that changed something.
void override_with(const Assignments& flags, const Assignments& file, Notices& notices) {
  std::vector<Json> before;
  for (const Assignment& use : file) before.push_back(use.option->value.get());
  for (const Assignment& flag : flags) {
    if (flag.option->value.clear) flag.option->value.clear();
  }
  apply_all(flags);
  for (size_t i = 0; i < file.size(); i++) {
    const auto differs = [&](const Assignment& flag) {
      return flag.option == file[i].option && flag.text != file[i].text;
    };
    const Value& value = file[i].option->value;
    if (value.clear && i != 0 && file[i - 1].option == file[i].option) continue;  // one notice for a whole list
    if (value.get() != before[i] || (value.secret() && std::ranges::any_of(flags, differs))) {
      notices.push_back(fmt::format("{} is overridden by the command line", file[i].origin));
    }
  }
}

void note_ignored(const Request& file, const Request& flags, Notices& notices) {
  std::string names;
  for (const Request* request : {&file, &flags}) {
    for (const Assignment& use : request->general) {
      const std::string name = fmt::format(" --{}", use.option->name);
      if (use.option->scope == Scope::ignored && (names + ' ').find(name + ' ') == std::string::npos) names += name;
    }
  }
  if (!names.empty()) notices.push_back("These options of other miners have no effect here:" + names);
  const auto names_a_file = [](const Assignment& use) {
    return use.option->letter == 'l' && use.text.reveal().find_first_of("./") != std::string::npos;
  };
  if (std::ranges::any_of(flags.general, names_a_file)) notices.emplace_back("-l writes no log here: write --log-file");
}

// The options are bound to `pool`, which holds the defaults and is left as it was.
std::vector<ListedPool> list_pools(const Request& file, const Request& flags, PoolSettings& pool, Notices& notices) {
  std::vector<ListedPool> pools;
  const PoolSettings defaults = pool;
  for (const Assignments& own : flags.pools) {
    if (pools.empty() && file.pools.empty()) apply_all(file.first_pool);
    if (pools.empty()) apply_all(flags.first_pool);
    apply_all(own);
    pools.push_back({pool, login_in(own, pool), false});
    pool = defaults;
  }
  for (const Assignments& own : file.pools) {
    Assignments from_file = &own == file.pools.data() ? file.first_pool : Assignments();
    // A top-level "url" has the top-level login among its own keys already.
    std::erase_if(from_file, [&](const Assignment& use) { return mentions(own, use.option->name); });
    from_file.insert(from_file.end(), own.begin(), own.end());
    apply_all(from_file);
    if (pools.empty()) override_with(flags.first_pool, from_file, notices);
    pools.push_back({pool, login_in(own, pool), true});
    pool = defaults;
  }
  return pools;
}

// With a pool to fall back on, waiting long for a dead one loses work.
void shorten_waits(const Request& file, const Request& flags, PoolSettings& defaults) {
  const auto given = [&](std::string_view name) {
    return mentions(file.general, name) || mentions(flags.general, name);
  };
  if (!given("retry-pause")) defaults.retry_pause = 5;
  // On a quiet coin, yiimp sends nothing but a job every 63 s.
  if (!given("timeout")) defaults.timeout = 150;
}

// Returns why mining must not start with their logins.
std::vector<std::string> make_pools(const Request& file, const Request& flags, Settings& settings, Notices& notices) {
  PoolSettings& defaults = settings.pool_defaults;
  const TopLevelLogins top{login_in(file.first_pool, defaults), login_in(flags.first_pool, defaults),
                           defaults.cookie_file};
  std::vector<ListedPool> pools = list_pools(file, flags, defaults, notices);
  if (!settings.needs_pools() && settings.command != Command::print_config) return {};

  // A pool's defaults depend on whether it has a backup, which shows only once all are listed.
  Settings listed;
  for (const ListedPool& pool : pools) listed.pools.push_back(pool.settings);
  const auto has_backup = [&](const PoolSettings& pool) { return listed.has_backup(pool); };
  if (std::ranges::any_of(listed.pools, has_backup)) {
    shorten_waits(file, flags, defaults);
    Notices repeated;
    const std::vector<ListedPool> impatient = list_pools(file, flags, defaults, repeated);
    for (size_t i = 0; i < pools.size(); i++) {
      if (has_backup(listed.pools[i])) pools[i] = impatient[i];
    }
  }
  if (settings.file_pools_first) std::ranges::stable_partition(pools, &ListedPool::from_file);

  std::vector<std::string> obstacles = give_logins(pools, top);
  if (std::string lost = login_before_its_pool(flags, defaults); !lost.empty()) {
    obstacles.insert(obstacles.begin(), std::move(lost));
  }
  for (ListedPool& pool : pools) settings.pools.push_back(std::move(pool.settings));
  if (settings.needs_pools()) std::ranges::for_each(settings.pools, fill_in_host_name);
  if (!pools.empty()) defaults.cookie_file.clear();  // the nodes have it now
  return obstacles;
}

// One limit holds for every card, and the lowest is safe for them all.
void apply_thermal_limits(Settings& settings, Notices& notices) {
  const PerCard<int> limits = std::exchange(settings.thermal_limits, {});
  double& pause = settings.temperature.pause;
  double& resume = settings.temperature.resume;
  const bool resume_fits = resume <= pause;
  for (const std::optional<int>& limit : limits) {
    if (limit > 0 && (pause == 0 || *limit < pause)) pause = *limit;
  }
  if (resume_fits) resume = std::min(resume, pause);
  if (pause != 0 && std::ranges::any_of(limits, [&](const std::optional<int>& limit) { return limit != pause; })) {
    notices.push_back(
        fmt::format("--tlimit acts as --max-temp, so every card pauses above {} C, the lowest limit given", pause));
  }
}

// --print-config still prints, as it is the way to find such a mistake.
void stop_at(std::span<const std::string> obstacles, const Settings& settings, Notices& notices) {
  constexpr size_t most_shown = 10;
  for (const std::string& obstacle : obstacles.first(std::min(obstacles.size(), most_shown))) {
    if (settings.needs_pools()) throw UsageError(obstacle);
    notices.push_back("Mining would not start: " + obstacle);
  }
}

// Whether it is a -b with more than a port.
bool binds_address(const Assignment& use) {
  return use.option->name == "api-bind" && use.text.reveal().find_first_not_of("0123456789: ") != std::string::npos;
}

void check_api(ApiSettings& api, bool has_address) {
  const auto is_loopback = [](const Endpoint& at) { return at.address.starts_with("127.") || at.address == "::1"; };
  if (api.http && !is_loopback(*api.http) && !api.has_token()) {
    throw UsageError(fmt::format("--http on {} is open to other machines, and they need a token. Add --http-token",
                                 api.http->address));
  }
  if (!api.http_token.empty() && api.http_token == api.http_read_token) {
    throw UsageError("--http-read-token is the same as --http-token, and so would also control. Choose another");
  }
  // ccminer's way of opening its API to the network.
  if (api.allow.size() == 1 && api.allow[0].bits == 0 && !api.allow[0].control && !has_address) {
    api.text.address = "0.0.0.0";
  }
}

}  // namespace

std::vector<std::string> resolve(const Request& file, const Request& flags, Settings& settings) {
  Notices notices = flags.notices;
  notices.insert(notices.end(), file.notices.begin(), file.notices.end());
  check_not_meant_per_pool(flags);
  apply_all(file.general);
  override_with(flags.general, file.general, notices);
  note_ignored(file, flags, notices);
  settings.algorithm = settings.pool_defaults.algorithm;
  settings.pool_defaults.protocol_dump = settings.log.protocol_dump;

  std::vector<std::string> obstacles = make_pools(file, flags, settings, notices);
  settings.set_limits_of_run();
  apply_thermal_limits(settings, notices);
  check_whole(settings, flags);
  let_flags_override_rules(flags, settings, notices);
  check_rules(settings, notices);
  check_no_getwork(file, flags, settings.pools);
  if (std::string unused = unused_trust(settings.pools); !unused.empty()) obstacles.push_back(std::move(unused));
  if (std::string flaw = complete_alerts(settings); !flaw.empty()) {
    if (settings.command == Command::demo || settings.command == Command::notify_test) throw UsageError(flaw);
    if (settings.needs_pools() || settings.command == Command::print_config) obstacles.push_back(flaw);
  }
  note_unused(settings, notices);
  check_api(settings.api,
            std::ranges::any_of(file.general, binds_address) || std::ranges::any_of(flags.general, binds_address));
  stop_at(obstacles, settings, notices);
  if (settings.needs_pools()) std::ranges::for_each(settings.pools, refuse_placeholder);
  return notices;
}

AlertSettings alerts_despite_mistake(const Request& file, const Request& flags, Settings& settings) {
  const auto of_alerts = [](Assignments uses) {
    std::erase_if(uses, [](const Assignment& use) { return !use.option->bears_on_alerts(); });
    return uses;
  };
  settings = {};
  Notices unused;
  apply_all(of_alerts(file.general));
  override_with(of_alerts(flags.general), {}, unused);
  if (!complete_alerts(settings).empty()) settings.alerts.hook.clear();
  return settings.alerts_of_run();
}

}  // namespace warpminer::config
