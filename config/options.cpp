#include "config/options.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/text.hpp"
#include "config/alert_values.hpp"
#include "config/card_rules.hpp"
#include "config/other_miners.hpp"
#include "config/scanning.hpp"

namespace warpminer::config {
namespace {

constexpr Range seconds{1, 1e9, "s"};
constexpr Range seconds_or_off{0, 1e9, "s", true};
constexpr Range factor{1e-12, 1e12};
constexpr Range difficulty{0, 1e30, "", true};
constexpr Range celsius{0, 200, "C", true};
constexpr Range intensity{0, 31.999};
constexpr Range whole_clock{0, 99999, "MHz"};
constexpr Range clock_offset{-9999, 9999, "MHz"};
constexpr u32 hash_trits = 243;

constexpr std::string_view card_section = "Card settings (need root; one value for all cards, or one for each of -d)";

constexpr Stakes guard{.guards = true};
constexpr Stakes risk{.risky = true};
constexpr Stakes overclock{.guards = true, .risky = true};

void add(Options& table, std::string_view section, Scope scope, std::initializer_list<Option> options) {
  for (const Option& option : options) {
    table.push_back(option);
    table.back().section = section;
    table.back().scope = scope;
  }
}

// --print-config shows what a mode would run with, so no other mode replaces it.
Value mode(Settings& settings, Command command) {
  return {[&settings, command](std::string_view text) {
    if (parse_switch(text) && settings.command != Command::print_config) settings.command = command;
  }};
}

Value algorithm(const Algorithm*& setting, Algorithms algorithms) {
  return {[&setting, algorithms](std::string_view text) { setting = algorithm_named(text, algorithms); },
          [&setting] { return setting != nullptr ? Json(setting->name) : Json(); }};
}

// Whether the pool's algorithm has it shows only when all is read.
Value dialect(std::string& setting) {
  return {[&](std::string_view name) { setting = lower_case(trimmed(name)); }, text(setting).get};
}

// `all` leaves the list empty.
Value algorithm_names(std::vector<const Algorithm*>& setting, Algorithms algorithms) {
  return {[&setting, algorithms](std::string_view text) {
            for (const std::string_view name : entries(text)) setting.push_back(algorithm_named(name, algorithms));
            if (std::ranges::count(setting, nullptr) != 0) setting.clear();
          },
          [&setting] { return setting.empty() ? Json() : algorithm_list(setting); }};
}

// `words` name the enumerators, in their order.
template <typename Enum>
Value one_of(Enum& setting, const std::vector<std::string_view>& words) {
  return {[&setting, words](std::string_view text) {
            const auto word = std::ranges::find(words, lower_case(trimmed(text)));
            if (word == words.end()) throw std::invalid_argument(fmt::format("write {}", fmt::join(words, " or ")));
            setting = Enum(word - words.begin());
          },
          [&setting, words] { return Json(words[size_t(setting)]); }};
}

Value syslog_name(LogSettings& log) {
  return {[&](std::string_view text) {
            if (trimmed(text).empty()) throw std::invalid_argument("the name is empty");
            log.syslog_name = trimmed(text);
            log.syslog = true;
          },
          [&] { return log.syslog ? log.syslog_name : Json(); }};
}

Value target(std::optional<std::string>& setting) {
  return {[&](std::string_view text) { setting = trimmed(text); }};
}

Value weight(std::optional<u32>& setting) {
  return {[&](std::string_view text) { setting = u32(parse_unsigned(text, hash_trits)); }};
}

Value hex_nonce(std::optional<u64>& setting) {
  return {[&setting](std::string_view text) {
    if (text.starts_with("0x")) text.remove_prefix(2);
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), setting.emplace(), 16);
    if (error != std::errc() || end != text.data() + text.size()) {
      throw std::invalid_argument("a nonce is up to 16 hex digits, most significant first");
    }
  }};
}

Value nonce_field(std::optional<NonceField>& setting, u32 NonceField::* member) {
  return {[&setting, member](std::string_view text) {
    if (!setting) setting.emplace();
    (*setting).*member = u32(parse_unsigned(text, ~0U));
  }};
}

Value no_redirects(Redirects& setting) {
  return {[&](std::string_view text) {
    if (parse_switch(text)) setting = Redirects::none;
  }};
}

// +100 would hold a card at 100 MHz.
Value locked_clocks(PerCard<int>& setting, std::string_view offset_flag) {
  Value value = numbers(setting, whole_clock);
  value.set = [set = value.set, offset_flag](std::string_view text) {
    if (text.find_first_of("+-") != std::string_view::npos) {
      throw std::invalid_argument(
          fmt::format("this is a whole clock, which has no sign. An offset goes in {}", offset_flag));
    }
    set(text);
  };
  return value;
}

Option help_option() { return {'h', "help", "", "print this help; -h is one screen of it", nothing()}; }

Option devices_option(Settings& s, std::string_view help) {
  return {'d', "devices", "LIST", help, devices(s.devices), guard};
}

Option data_file_option(Settings& s) {
  return {0, "verthash-data", "FILE", "look here first for verthash.dat (default: it is found, or made in ~/.cache)",
          text(s.data_file)};
}

Option power_price_option(Settings& s) {
  return {0, "power-price", "X", "what a kWh costs, in any currency", number(s.ledger.power_price, {0, 1e6})};
}

Option threads_option(Settings& s, std::string_view help = "threads on the CPU (default: one for each core)") {
  return {'t', "threads", "N", help, number(s.threads, {0, 9999})};
}

void add_pool_options(Options& table, PoolSettings& pool, Algorithms algorithms) {
  pool.all_algorithms.assign(algorithms.begin(), algorithms.end());
  // clang-format off
  add(table, "Pools", Scope::all_pools, {
    {'a', "algo", "NAME", "the algorithm or its coin, or `all` in a benchmark", algorithm(pool.algorithm, algorithms), guard},
  });
  add(table, "Pools", Scope::latest_pool, {
    {'o', "url", "URL", "add a pool or node: stratum+tcp://, stratum+ssl://, stratum+tls://, http:// or https://",
     pool_url(pool), guard},
    {'u', "user", "NAME", "the user or wallet, for the latest pool and those of its algorithm after it",
     text(pool.user), guard},
    {'p', "pass", "TEXT", "the password, likewise", password(pool.password), guard},
    {'O', "userpass", "USER:PASS", "both at once", user_and_password(pool), guard},
  });
  add(table, "Pools", Scope::one_pool, {
    {0, "name", "TEXT", "the latest pool's label in the log and the APIs", text(pool.name)},
    {0, "disabled", "0|1", "keep the latest pool in the list, unused", turns_on(pool.disabled), guard},
    {0, "devices", "LIST", "mine the latest pool with these alone; pools with the same list back each other up",
     set_of_devices(pool.devices), guard},
  });
  add(table, "Pools", Scope::all_pools, {
    {'w', "worker", "NAME", "this rig's name at the pool, as in -u WALLET.NAME; %HOSTNAME% is the machine's",
     text(pool.worker)},
    {0, "dialect", "NAME", "speak only this dialect of Stratum (default: the algorithm's are tried in turn)",
     dialect(pool.dialect)},
    {0, "no-hashrate-report", "", "do not tell the rate to pools that show it", turns_off(pool.report_rate)},
    {'m', "diff-multiplier", "X", "multiply the pool's difficulty", number(pool.difficulty_multiplier, factor), guard},
    {'f', "diff-factor", "X", "divide it", inverse(pool.difficulty_multiplier, factor), guard},
    {0, "diff", "X", "", inverse(pool.difficulty_multiplier, factor), guard},
    {0, "submit-stale", "", "also send shares whose job was withdrawn", turns_on(pool.submit_stale)},
    {'e', "no-extranonce", "", "do not send mining.extranonce.subscribe", turns_off(pool.extranonce_subscribe)},
  });
  add(table, "Connections", Scope::all_pools, {
    {'x', "proxy", "URL", "connect only through this http(s)://, socks4(a):// or socks5(h):// proxy",
     proxy(pool.proxy), guard},
    {0, "cert", "FILE", "trust these certificates in place of the system's", text(pool.tls.ca_file), guard},
    {0, "tls-pin", "sha256//KEY", "trust this public key alone, as for a self-signed pool",
     text(pool.tls.pinned_key), guard},
    {0, "no-tls-verify", "", "accept any certificate, and so any impostor", turns_off(pool.tls.verify), risk},
    {0, "redirects", "domain|any|none", "where a server may send the miner, and with it the login",
     one_of(pool.redirects, {"none", "domain", "any"}), guard},
    {0, "no-redirect", "", "as --redirects none", no_redirects(pool.redirects), guard},
    {'r', "retries", "N", "with one pool, the retries before exit; -1 is endless",
     number(pool.retries, {-1, 9999})},
    {'R', "retry-pause", "S", "the wait after a failed attempt; 5 with several pools",
     number(pool.retry_pause, {0.01, 9999, "s"})},
    {'T', "timeout", "S", "the longest connect, and the longest silence; 150 with several pools",
     number(pool.timeout, seconds)},
    {0, "job-timeout", "S", "the longest wait for a new job; 0 is off", number(pool.job_timeout, seconds_or_off)},
    {0, "return-after", "S", "how long an earlier pool must be healthy before mining returns to it",
     number(pool.return_after, seconds_or_off)},
  });
  add(table, "Nodes and getwork", Scope::all_pools, {
    {0, "coinbase-addr", "ADDRESS", "mine solo by getblocktemplate, paying this address",
     text(pool.coinbase_address), guard},
    {0, "cookie-file", "FILE", "log in with the node's .cookie, where there is no other login",
     text(pool.cookie_file), guard},
    {0, "block-dir", "FOLDER", "keep found blocks here (default: ~/.local/state/warpminer/blocks)",
     text(pool.block_folder)},
    {'s', "scantime", "S", "how often to ask for work without long polling", number(pool.scantime, seconds)},
    {0, "no-longpoll", "", "do not use long polling", turns_off(pool.long_polling)},
    {0, "no-stratum", "", "ignore a getwork server's offer of Stratum", turns_off(pool.follow_stratum_offer)},
    {0, "no-gbt", "", "never call getblocktemplate", turns_off(pool.getblocktemplate)},
  });
  add(table, "Limits", Scope::all_pools, {
    {0, "time-limit", "S", "exit after this long; with several pools, move to the next",
     number(pool.time_limit, seconds_or_off)},
    {0, "shares-limit", "N", "likewise after this many answered shares", number_or_off(pool.shares_limit)},
    {0, "max-diff", "X", "pause while the network's difficulty is above this",
     number(pool.network_difficulty.max, difficulty), guard},
    {0, "resume-diff", "X", "and until it is down to this", number(pool.network_difficulty.resume, difficulty)},
    {0, "max-rate", "RATE", "pause while the network's hash rate is above this, such as 500G",
     hash_rate(pool.network_rate.max), guard},
    {0, "resume-rate", "RATE", "and until it is down to this", hash_rate(pool.network_rate.resume)},
  });
  // clang-format on
}

// Those that a rule has too.
void add_card_controls(Options& table, CardLists& lists) {
  const Value locked_core = locked_clocks(lists.locked_core, "--cclock");
  const Value locked_memory = locked_clocks(lists.locked_memory, "--mem-clock");
  // clang-format off
  add(table, card_section, Scope::program, {
    {0, "plimit", "LIST", "the power limit in watts", numbers(lists.power_limit, {0, 9999, "W"}), guard},
    {0, "lock-cclock", "LIST", "hold the core clock at this many MHz", locked_core, guard},
    {0, "gpu-clock", "LIST", "", locked_core, guard},
    {0, "gpu-engine", "LIST", "", locked_core, guard},
    {0, "lock-mclock", "LIST", "hold the memory clock at this many MHz", locked_memory, guard},
    {0, "gpu-memclock", "LIST", "", locked_memory, guard},
    {0, "cclock", "LIST", "add this many MHz to the core clock", numbers(lists.core_offset, clock_offset), overclock},
    {0, "mclock", "LIST", "add this many MHz to the memory's transfer rate, which moves its clock by half as many",
     numbers(lists.memory_offset, clock_offset), overclock},
    {0, "fan", "LIST", "the fan's speed in percent, or a temperature to hold: t:65, t:65[40-90] within those speeds, "
     "or tm:90 for the memory", fans(lists.fan), guard},
  });
  // clang-format on
}

void add_device_options(Options& table, Settings& s, Algorithms algorithms) {
  // clang-format off
  add(table, "Devices", Scope::program, {
    devices_option(s, "indices in PCI order, ranges, PCI addresses, UUIDs, parts of names, all or cpu; ! before one "
                      "leaves it out (default: every GPU, else the CPU)"),
    threads_option(s, "with GPUs and no -d, how many workers; on the CPU, its threads (default: one for each core)"),
    {'i', "intensity", "LIST", "2^N nonces in a batch, N from 8 to 31 (default: sized by time)",
     numbers(s.cards.intensity, intensity)},
    {0, "no-autotune", "", "keep each card's default kernel, without trying the others", turns_off(s.autotune)},
    {0, "max-shared-memory", "KB", "use no more on a multiprocessor, to measure as if on a smaller card",
     number(s.shared_kilobytes, Range{0, 1024, "kB"})},
    {0, "one-table", "", "never take a card's free memory for a second table, which speeds up Ergo and Vertcoin",
     turns_off(s.second_table)},
    data_file_option(s),
    {0, "max-temp", "C", "pause a card that is hotter than this", number(s.temperature.pause, celsius), guard},
    {0, "resume-temp", "C", "and until it is down to this", number(s.temperature.resume, celsius), guard},
    {0, "tlimit", "LIST", "as --max-temp, with the lowest of the list", numbers(s.thermal_limits, celsius), guard},
    {0, "max-mem-temp", "C", "pause a card whose memory is hotter than this, where the driver can tell",
     number(s.max_memory_celsius, celsius), guard},
    {0, "pause-between", "SPAN", R"(pause at these local times, such as "Mon-Fri 17:00-20:00"; may be repeated)",
     spans(s.pause_times), guard},
    {0, "on-gpu-failure", "continue|exit", "what follows when a card keeps failing",
     one_of(s.on_gpu_failure, {"continue", "exit"})},
    {0, "cpu-affinity", "MASK", "run on these cores, such as 0x3", number_or_off(s.cpu_affinity)},
    {0, "cpu-priority", "N", "1 to 5 for nice 5, 0, -1, -10 and -15", number(s.cpu_priority, {0, 5})},
  });
  add_card_controls(table, s.cards);
  add(table, card_section, Scope::program, {
    {0, "mem-clock", "LIST", "after + or -, add this many MHz to the memory clock; else as --lock-mclock",
     clocks(s.cards.memory_clock), overclock},
    {0, "cards", "JSON", R"(rules by card and algorithm, such as [{"match": "3070", "algo": "kawpow", "plimit": 130}])",
     card_rules(s.card_rules, algorithms), guard},
    {0, "keep-clocks", "", "leave these settings, but for the fan, in place at exit", turns_on(s.keep_clocks), risk},
  });
  // clang-format on
}

void add_output_options(Options& table, Settings& s) {
  LogSettings& log = s.log;
  // clang-format off
  add(table, "Output", Scope::program, {
    {'q', "quiet", "", "no rates of single devices, and fewer notices", turns_on(log.quiet)},
    {'D', "debug", "", "more detail", turns_on(log.debug)},
    {'P', "protocol-dump", "", "all traffic with the pool, passwords masked", turns_on(log.protocol_dump)},
    {0, "protocol", "", "", turns_on(log.protocol_dump)},
    {0, "no-color", "", "no colour, even on a terminal", turns_off(log.color)},
    {0, "hide-diff", "", "show the accepted percentage in place of a share's difficulty", turns_off(log.show_diff)},
    {0, "show-diff", "", "undo --hide-diff", {turns_on(log.show_diff).set}},
    {'N', "statsavg", "S", "the seconds over which rates are averaged",
     number(s.rate_window_seconds, {1, 9999, "s", true})},
    {0, "max-log-rate", "S", "the least time between two rate lines of a device",
     number(log.rate_interval_seconds, seconds_or_off)},
    {0, "table-interval", "S", "the time between two tables of the devices; 0 is off",
     number(log.table_interval_seconds, seconds_or_off)},
    {0, "log-file", "FILE", "also log to this file", text(log.file)},
    {0, "logfile", "FILE", "", text(log.file)},
    {0, "log-file-size", "MB", "start a new file at this size, keeping three old ones; 0 is never",
     number(log.file_megabytes, {0, 1e6, "MB"})},
    {0, "syslog-prefix", "NAME", "as -S, under this name", syslog_name(log)},
    {'S', "syslog", "", "log to syslog in place of the terminal", turns_on(log.syslog)},
    {0, "tui", "", "show the view of `warpminer top` in place of the log", turns_on(s.tui)},
    {0, "no-tui", "", "undo --tui", {turns_off(s.tui).set}},
    {0, "ledger", "FILE", "keep hourly sums of shares, energy and lost time here, for `warpminer report`",
     text(s.ledger.file)},
    power_price_option(s),
    {'B', "background", "", "detach from the terminal", turns_on(s.background)},
  });
  add(table, "APIs", Scope::program, {
    {'b', "api-bind", "[IP:]PORT", "ccminer's text API; 0 is off", endpoint(s.api.text)},
    {0, "api-allow", "LIST", "networks that may read it, as IP[/BITS]; with W: in front they may also control",
     grants(s.api.allow), risk},
    {0, "api-remote", "", "let everyone who reaches it read and control", turns_on(s.api.remote), risk},
    {0, "http", "[IP:]PORT", "serve the dashboard, JSON and /metrics, such as --http 4080", endpoint(s.api.http, 4080)},
    {0, "http-token", "TOKEN", "needed there for control, and to read from another machine",
     token(s.api.http_token), guard},
    {0, "http-read-token", "TOKEN", "one that only reads, as for Prometheus", token(s.api.http_read_token), guard},
    {0, "control", "PATH|off", "the socket for `warpminer ctl` (default: ~/.local/state/warpminer/control)",
     text(s.api.control)},
  });
  add(table, "Alerts", Scope::program, {
    {0, "notify", "URL", "POST each trouble here, as JSON that also suits Slack and Discord; may be repeated",
     receiver_urls(s.alerts.receivers), guard},
    {0, "on-event", "PROGRAM", "run this for each, with the event in WARPMINER_* variables",
     program(s.alerts.hook), guard},
    {0, "heartbeat", "URL", "GET this each minute while the rig is healthy", receiver_url(s.alerts.heartbeat), guard},
    {0, "notify-test", "", "send one event to each of these, print the results and exit",
     mode(s, Command::notify_test)},
  });
  // clang-format on
}

void add_modes(Options& table, Settings& s) {
  // clang-format off
  add(table, "Modes", Scope::program, {
    {'c', "config", "FILE", "read options from this JSON file; flags override it", {text(s.config_file).set}},
    {0, "file-first", "", "put that file's pools before those of -o, which become backups",
     {turns_on(s.file_pools_first).set}},
    {0, "print-config", "", "print the settings as such a file, passwords masked", mode(s, Command::print_config)},
    {0, "check", "", "log in to every pool and say what each card would be set to, without mining or setting",
     mode(s, Command::check)},
    {0, "demo", "", "mine lyra2v2, or -a, against a pool inside the process", mode(s, Command::demo)},
    {0, "benchmark", "", "measure one algorithm for 10 s, or all for 5 s each; --time-limit changes that",
     mode(s, Command::benchmark)},
    {0, "json", "FILE", "write the benchmark's results to this file", text(s.benchmark_json)},
    {0, "self-test", "", "check known answers on the reference and on each device", mode(s, Command::self_test)},
    {0, "cputest", "", "", mode(s, Command::self_test)},
    {'n', "ndevs", "", "list the devices, on stderr", mode(s, Command::list_devices)},
    {0, "reset-oc", "", "return the cards of -d to stock power, clocks and fans, and exit", mode(s, Command::reset_cards)},
    {0, "list-algos", "", "list the algorithms; with -D, also their functions and users",
     mode(s, Command::list_algorithms)},
    {'V', "version", "", "print the version", nothing()},
    help_option(),
  });
  // clang-format on
}

Options subcommand_options(Settings& s, Algorithms algorithms) {
  Options table;
  const auto options = [&](std::initializer_list<Option> list) { add(table, "Options", Scope::program, list); };
  const Option algo{'a', "algo", "NAME", "the algorithm", algorithm(s.algorithm, algorithms)};
  const Option height{0, "height", "N", "the block's height, for a hash that depends on it", number(s.scan.height)};
  const Option debug{'D', "debug", "", "more detail on stderr", turns_on(s.log.debug)};
  const Option quiet{'q', "quiet", "", "fewer notices", turns_on(s.log.quiet)};
  const Option search_devices = devices_option(s, "GPU indices, PCI addresses or cpu (default: all of them)");
  const Option search_threads = threads_option(s, "threads on the CPU (default: the cores that the GPUs leave free)");
  // clang-format off
  switch (s.command) {
    case Command::hash:
      options({
        algo, height, data_file_option(s),
        {0, "nonce", "HEX", "the nonce, where it is no part of the input", hex_nonce(s.scan.nonce)},
      });
      break;
    case Command::scan:
      options({
        algo, height, data_file_option(s),
        {0, "input", "INPUT", "the message, as `hash` takes it", text(s.scan.input)},
        {0, "target", "HEX", "the bound on a hit's digest, in as many digits", target(s.scan.target)},
        {0, "weight", "N", "for a ternary hash, the zero trits that end a hit", weight(s.scan.weight)},
        {0, "first", "N", "the first nonce", number(s.scan.range.first)},
        {0, "count", "N", "how many nonces", number(s.scan.range.count)},
        {0, "nonce-offset", "N", "where the nonce lies, if not in the usual place",
         nonce_field(s.scan.nonce_field, &NonceField::offset)},
        {0, "nonce-size", "N", "and its size", nonce_field(s.scan.nonce_field, &NonceField::size)},
        devices_option(s, "GPU indices, PCI addresses or cpu (default: every GPU, else the CPU)"),
        threads_option(s), quiet, debug,
      });
      break;
    case Command::sum:
      options({
        {'c', "check", "", "read digests from the files, and check them", turns_on(s.sum.check)},
        {0, "quiet", "", "with --check, print nothing for a file that is right", turns_on(s.sum.quiet)},
        {0, "status", "", "with --check, report only files that cannot be read", turns_on(s.sum.status)},
        {0, "strict", "", "as in sha256sum; a malformed line always fails the check", nothing()},
        {0, "ignore-missing", "", "with --check, pass over files that do not exist",
         turns_on(s.sum.ignore_missing), risk},
        devices_option(s, "a GPU's index or PCI address, or cpu (default: cpu)"),
        threads_option(s),
        {'b', "binary", "", "", nothing()},  // sha256sum's, and always so
      });
      break;
    case Command::ctl:
      options({
        {0, "control", "PATH", "the miner's socket (default: this user's, or else the service's)", text(s.api.control)},
        {0, "json", "", "with status, print all of it as JSON", turns_on(s.ctl.json)},
        {'c', "config", "FILE", "with reload, hand over this file, which the miner may not read", text(s.config_file)},
      });
      break;
    case Command::top:
      options({
        {0, "control", "PATH", "without a host, the miner's socket", text(s.api.control)},
        {0, "token-file", "FILE", "holds the hosts' --http-token, or their --http-read-token", text(s.top.token_file)},
      });
      break;
    case Command::report:
      options({
        {0, "ledger", "FILE", "the miner's", text(s.ledger.file)},
        {0, "days", "N", "only today and the days before it, N in all", number(s.report.days, {1, 100000})},
        power_price_option(s),
        {0, "json", "", "print JSON", turns_on(s.report.json)},
        {0, "csv", "", "print a table for a spreadsheet", turns_on(s.report.csv)},
      });
      break;
    case Command::tune:
      options({
        algo,
        {0, "for", "efficiency|rate", "what to get the most of", one_of(s.tune.goal, {"efficiency", "rate"})},
        devices_option(s, "the cards, which are tuned side by side (default: all of them)"),
        {0, "max-mclock", "N", "also try memory offsets, as --mclock counts them, up to this",
         number(s.tune.most_memory_offset, {0, 9999, "MHz"}), risk},
        {0, "plimit", "LIST", "the most watts (default: each card's present limit)",
         numbers(s.cards.power_limit, {0, 9999, "W"}), guard},
        {0, "max-temp", "C", "pause a card that is hotter than this", number(s.temperature.pause, celsius), guard},
        {0, "seconds", "S", "the time of each step", number(s.tune.step_seconds, {0.2, 3600, "s"})},
        data_file_option(s), debug,
      });
      break;
    case Command::import:
      break;
    case Command::pow:
      options({
        {0, "weight", "N", "the zero trits that must end each hash", weight(s.scan.weight)},
        search_devices, search_threads, quiet, debug,
      });
      break;
    default:
      options({
        {0, "listen", "[IP:]PORT", "where to listen", endpoint(s.serve.listen)},
        {0, "max-weight", "N", "refuse a higher minWeightMagnitude", number(s.serve.max_weight, {1, hash_trits})},
        {0, "max-requests", "N", "refuse more requests at a time", number(s.serve.max_requests, {1, 1000})},
        {0, "allow-origin", "ORIGIN", "let web pages of this origin call it", text(s.serve.allow_origin), risk},
        search_devices, search_threads, quiet, debug,
      });
  }
  // clang-format on
  options({help_option()});
  return table;
}

}  // namespace

std::span<const Subcommand> subcommands() {
  static constexpr std::array<Subcommand, 10> all{{
      {"ctl", Command::ctl, "status | health | reload | pause [CARD] | resume [CARD] | pool NAME | quit",
       "Give an order to the miner that runs on this machine."},
      {"top", Command::top, "[HOST[:PORT]...]", "Watch this machine's miner, or those of a farm, on the whole screen."},
      {"report", Command::report, "--ledger FILE [--days N] [--json | --csv]",
       "Print shares, energy, cost and lost time by day."},
      {"tune", Command::tune, "-a ALGO [--for efficiency|rate] [-d LIST]",
       "Find each card's best clocks and power limit, and print them as rules. It needs root."},
      {"import", Command::import, "FILE", "Print a config file that does what this one of T-Rex's did."},
      {"hash", Command::hash, "-a ALGO [--height N] [--nonce HEX] INPUT", "Print the reference digest of one message."},
      {"scan", Command::scan, "-a ALGO [--height N] --input INPUT (--target HEX | --weight N) --first N --count N",
       "Search a range of nonces, and print each hit with its digest."},
      {"sum", Command::sum, "[--check] [FILE...]", "Print or check Keccak tree digests of files; - or none is stdin."},
      {"pow", Command::pow, "--weight N", "Do IOTA's proof of work on each line of stdin."},
      {"serve", Command::serve, "[--listen IP:PORT]", "Answer IOTA's attachToTangle over HTTP."},
  }};
  return all;
}

Options options_of(Settings& settings, Algorithms algorithms) {
  if (settings.command != Command::mine) return subcommand_options(settings, algorithms);
  Options table;
  add_pool_options(table, settings.pool_defaults, algorithms);
  add_device_options(table, settings, algorithms);
  add_output_options(table, settings);
  add_modes(table, settings);
  add_other_miners_options(table, settings);
  return table;
}

Options options_of(CardRule& rule, Algorithms algorithms) {
  Options table;
  // clang-format off
  add(table, "", Scope::program, {
    {0, "match", "LIST", "the cards", devices(rule.match)},
    {0, "algo", "LIST", "the algorithms", algorithm_names(rule.algorithms, algorithms)},
    {0, "intensity", "N", "as -i", numbers(rule.lists.intensity, intensity)},
    {0, "max-temp", "C", "as --max-temp", numbers(rule.max_celsius, celsius)},
    {0, "resume-temp", "C", "as --resume-temp", numbers(rule.resume_celsius, celsius)},
    {0, "max-mem-temp", "C", "as --max-mem-temp", numbers(rule.max_memory_celsius, celsius)},
  });
  // clang-format on
  add_card_controls(table, rule.lists);
  return table;
}

bool mentions(const Assignments& uses, std::string_view name) {
  return std::ranges::any_of(uses, [&](const Assignment& use) { return use.option->name == name; });
}

bool Option::bears_on_alerts() const {
  return section == "Alerts" || (section == "Modes" && argument.empty()) || name == "proxy" || name == "cert" ||
         name == "block-dir" || name == "socks5";
}

void Assignment::apply() const {
  try {
    option->value.set(text.reveal());
  } catch (const std::invalid_argument& error) {
    throw UsageError(fmt::format("{}: {}", origin, error.what()));
  }
}

}  // namespace warpminer::config
