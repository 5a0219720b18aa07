#include "config/other_miners.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace warpminer::config {
namespace {

struct Name {
  std::string_view name;
  char letter = 0;
};

// ccminer's, its forks' and cpuminer's.
// clang-format off
constexpr Name ignored_with_value[]{
    {"api-groups"}, {"api-mcast-addr"}, {"api-mcast-code"}, {"api-mcast-des"}, {"api-mcast-port"}, {"bfactor"},
    {"coinbase-sig"}, {"cuda-schedule"}, {"donate"}, {"donation"}, {"gputhreads", 'g'},
    {"hash-parallel", 'H'}, {"interactive"}, {"launch-config", 'l'}, {"led"}, {"lookup-gap", 'L'}, {"pstate"},
    {"scratchpad", 'k'}, {"single-memory"}, {"texture-cache"}, {"vote", 'v'}, {"xintensity", 'X'},
};

// CudaMiner's -C has a value, which then is a stray word.
constexpr Name ignored_switches[]{
    {"api-mcast"}, {"bell"}, {"broken-neo-wallet"}, {"cpu-mining", 'C'}, {"eco"}, {"hash-meter"}, {"hwmonitor"},
    {"loop-pools"}, {"no-cpu-verify"}, {"no-donation"}, {"no-getwork"}, {"randomize"}, {"segwit"},
    {"stratum-keepalive"}, {"trust-pool"}, {"verify"},
};
// clang-format on

constexpr Name changing_the_hash[]{{"key"}, {"nfactor"}, {"param-key", 'K'}, {"param-n"}, {"param-r"}};

// T-Rex's, Rigel's and lolMiner's, from here on.
// clang-format off
constexpr Synonym synonyms[]{
    {"algorithm", "algo"}, {"a1", "algo"}, {"pool", "url"}, {"username", "user"}, {"password", "pass"},
    {"send-stales", "submit-stale"}, {"no-strict-ssl", "no-tls-verify"},
    {"temperature-limit", "max-temp"}, {"tstop", "max-temp"},
    {"temperature-start", "resume-temp"}, {"tstart", "resume-temp"},
    {"pl", "plimit"}, {"cclk", "lock-cclock"}, {"mclk", "lock-mclock"}, {"coff", "cclock"}, {"moff", "mclock"},
    {"fan-control", "fan"}, {"no-oc-reset", "keep-clocks"},
    {"log-path", "log-file"}, {"log-network", "protocol-dump"}, {"no-colour", "no-color"}, {"nocolor", "no-color"},
    {"hashrate-avr", "statsavg"}, {"hashrate-avg", "statsavg"}, {"shortstats", "max-log-rate"},
    {"gpu-report-interval", "table-interval"}, {"stats-interval", "table-interval"}, {"longstats", "table-interval"},
    {"list-devices", "ndevs"}, {"devices-info", "ndevs"}, {"list-coins", "list-algos"},
    // And cpuminer's, SRBMiner's and TeamRedMiner's.
    {"data-file", "verthash-data"}, {"verthash-dat-path", "verthash-data"}, {"verthash_file", "verthash-data"},
    {"verthash-file", "verthash-data"},
};

constexpr Name needless_with_value[]{
    {"api-webserver-cert"}, {"api-webserver-pkey"}, {"autolykos2-prebuild"}, {"back-to-main-pool-sec"},
    {"benchmark-block"}, {"benchmark-epoch"}, {"coin"}, {"dag-build-mode"}, {"dag-reset-mclock"}, {"dataset-mode"},
    {"digits"}, {"ergo-prebuild"}, {"ethash-cache-dag"}, {"ethstratum"}, {"extra-dag-epoch"}, {"gpu-init-mode"}, {"gpu-report-interval-s"},
    {"kawpow-cache-dag"}, {"keepfree"}, {"kernel"}, {"lhr-autotune-interval"}, {"lhr-autotune-mode"},
    {"lhr-autotune-step-size"}, {"lhr-low-power"}, {"lhr-tune"}, {"lhrtune"}, {"low-load"}, {"mode"}, {"mt"},
    {"power-avg"}, {"reconnect-on-fail-shares"}, {"sharerate-avr"}, {"statsformat"}, {"temperature-color"},
    {"temperature-color-mem"}, {"watchdog"},
};

constexpr Name needless_switches[]{
    {"api-read-only"}, {"autoupdate"}, {"cpu-check"}, {"exit-on-cuda-error"}, {"hide-date"}, {"keep-gpu-busy"},
    {"long-timestamps"}, {"no-new-block-info"}, {"no-nvml"}, {"no-pool-url"}, {"no-watchdog"},
    {"no-verthash-data_verification"}, {"validate-shares"},
};
// clang-format on

// Ignoring one of these would cost money, privacy or a card.
struct Refusal {
  std::vector<std::string_view> with_value;
  std::vector<std::string_view> switches;
  std::string_view cure;
};

const Refusal refusals[]{
    {{"dual-algo", "dual-algo-mode", "dual-mode", "dualmode", "a2", "a3", "url2", "user2", "pass2", "worker2",
      "dualpool", "dualuser", "dualpass", "dualworker"},
     {},
     "a card mines one coin at a time. Remove the second coin's options, or give it cards of its own with "
     "--pool-devices"},
    {{"dns-https-server", "dns-over-https", "socks5"},
     {"no-sni"},
     "to hide the pool from your network, write -x socks5h://HOST:PORT, and that proxy also looks up its name"},
    {{"tls"}, {}, "write stratum+ssl:// before the pool's address. A key to trust goes in --tls-pin"},
    {{"script-start", "script-exit", "script-epoch-change", "script-crash", "script-low-hash", "watchdog-exit-mode",
      "watchdogscript"},
     {},
     "write --on-event PROGRAM, which is run for every kind of trouble"},
    {{"api-key", "apihost"},
     {"api-https"},
     "write --http IP:PORT with --http-token TOKEN. For TLS, put a proxy before it"},
    {{"cv", "lock-cv"}, {}, "voltages cannot be set. --lock-cclock with a positive --cclock undervolts a card"},
    {{"exit-on-high-power"}, {}, "limit each card with --plimit"},
    {{"tmode"}, {}, "--max-temp is for the core, and --max-mem-temp for the memory"},
    {{"api-bind-telnet"}, {}, "write -b IP:PORT for the text API, or -b 0 for none"},
    {{"nonce-start", "nonce-range-size"}, {}, "remove it: rigs that share a pool keep apart by themselves"},
    {{"fork-at"}, {}, "add a backup pool with the new --pool-algo, or reload when the fork comes"},
    {{"gen-verthash-data"}, {}, "the file is made when it is first needed. --self-test -a verthash makes it now"},
    {{}, {"exit-on-connection-lost"}, "write -r 0"},
    {{},
     {"ab-indexing", "devicesbypcie", "pci-indexing"},
     "-d counts cards from 0, and also takes PCI addresses such as 0a:00.0"},
};

// As their sample files list every key.
bool is_off(std::string_view text) { return text.empty() || text == "0" || text == "false" || text == "off"; }

Value refused_unless_off(std::string_view cure) {
  return {.set =
              [cure](std::string_view text) {
                if (!is_off(trimmed(text))) throw std::invalid_argument(std::string(cure));
              },
          .blank = blank_all};  // some are passwords
}

// To --http, port 0 is any free one.
Value http_unless_off(std::optional<Endpoint>& setting) {
  return {[&setting](std::string_view text) {
    if (!is_off(trimmed(text))) endpoint(setting, 4067).set(text);
  }};
}

// Rigel's tc[RESUME-PAUSE], tm[RESUME-PAUSE], or both.
Value heat_limits(Settings& settings) {
  return {[&settings](std::string_view text) {
    text = trimmed(text);
    const auto take = [&](std::string_view start) -> std::optional<Threshold> {
      const size_t dash = text.find('-');
      const size_t end = text.find(']');
      if (!text.starts_with(start) || dash > end || end == std::string_view::npos) return std::nullopt;
      constexpr u64 hottest = 200;
      const Threshold limits{.pause = double(parse_unsigned(text.substr(dash + 1, end - dash - 1), hottest)),
                             .resume = double(parse_unsigned(text.substr(start.size(), dash - start.size()), hottest))};
      text.remove_prefix(end + 1);
      return limits;
    };
    const std::optional<Threshold> core = take("tc[");
    const std::optional<Threshold> memory = take("tm[");
    if (!text.empty() || (!core && !memory)) {
      throw std::invalid_argument("write --max-temp 70 for every card, and rules in --cards for those that differ");
    }
    if (core) settings.temperature = *core;
    if (memory) settings.max_memory_celsius = memory->pause;
  }};
}

void add(Options& table, std::span<const Name> names, std::string_view argument, const Value& value, Scope scope) {
  for (const auto& [name, letter] : names) table.push_back({letter, name, argument, "", value, {}, scope});
}

void add_borrowed_options(Options& table, Settings& settings) {
  const size_t first = table.size();
  add(table, needless_with_value, "X", nothing(), Scope::ignored);
  add(table, needless_switches, "", nothing(), Scope::ignored);
  for (const auto& [with_value, switches, cure] : refusals) {
    const Value refusal = refused_unless_off(cure);
    for (const std::string_view name : with_value) table.push_back({0, name, "X", "", refusal, {}, Scope::refused});
    for (const std::string_view name : switches) table.push_back({0, name, "", "", refusal, {}, Scope::refused});
  }
  table.push_back({0, "api-bind-http", "[IP:]PORT", "", http_unless_off(settings.api.http)});
  table.push_back({0, "apiport", "PORT", "", http_unless_off(settings.api.http)});
  table.push_back({0, "temp-limit", "LIMITS", "", heat_limits(settings), {.guards = true}});
  for (Option& option : std::span(table).subspan(first)) option.borrowed = true;
}

}  // namespace

std::span<const Synonym> borrowed_names() { return synonyms; }

std::string_view our_name_for(std::string_view name) {
  const auto* synonym = std::ranges::find(synonyms, name, &Synonym::theirs);
  return synonym != std::end(synonyms) ? synonym->ours : name;
}

void add_other_miners_options(Options& table, Settings& settings) {
  const Value refusal{[](std::string_view) {
    throw std::invalid_argument(
        "this changes the hash, and no algorithm here has parameters. Remove it if --list-algos has your coin's");
  }};
  add(table, ignored_with_value, "X", nothing(), Scope::ignored);
  add(table, ignored_switches, "", nothing(), Scope::ignored);
  add(table, changing_the_hash, "X", refusal, Scope::refused);
  add_borrowed_options(table, settings);
}

std::string clash_behind_missing_pool(const Request& flags) {
  if (mentions(flags.general, "background")) return ". -B detaches the miner; a benchmark is --benchmark";
  return mentions(flags.first_pool, "pass") ? ". -p is the password; lolMiner's -p is -o here" : "";
}

}  // namespace warpminer::config
