#include "config/checks.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "config/other_miners.hpp"

namespace warpminer::config {
namespace {

void check_resume(double pause, double resume, std::string_view figure) {
  if (resume > pause) throw UsageError(fmt::format("--resume-{0} needs a --max-{0} that is at least as high", figure));
}

void check_dialect(const PoolSettings& pool) {
  const std::vector<std::string_view>& known = pool.algorithm->pool.dialects;
  if (std::ranges::count(known, pool.dialects().front()) != 0) return;
  const std::string fact = fmt::format("{} is mined in the dialect {}", pool.algorithm->name, fmt::join(known, " or "));
  if (pool.address.dialect.empty()) {
    throw UsageError(
        fmt::format("--dialect: {}, not '{}'. Leave it out, or for one pool of several write --pool-dialect", fact,
                    printable(pool.dialect, 40)));
  }
  throw UsageError(fmt::format("the scheme of {} means the dialect {}, but {}. Write stratum+{}://",
                               pool.address.host_and_port(), pool.address.dialect, fact,
                               pool.address.tls ? "ssl" : "tcp"));
}

void check_pool(const PoolSettings& pool) {
  if (pool.algorithm == nullptr) {
    throw UsageError(fmt::format("the pool {} has no algorithm. Name one with -a; --list-algos shows them",
                                 pool.address.host_and_port()));
  }
  if (pool.algorithm->pool.dialects.empty()) {
    throw UsageError(fmt::format("no pool mines {}. Its proof of work is done by `warpminer pow` and `warpminer serve`",
                                 pool.algorithm->name));
  }
  check_dialect(pool);
  for (const auto& [limit, figure] : {std::pair(pool.network_difficulty, "diff"), {pool.network_rate, "rate"}}) {
    if (limit.max > 0) check_resume(limit.max, limit.resume, figure);
  }
}

bool uses_tls(const PoolSettings& pool) { return pool.address.tls || (pool.proxy && pool.proxy->scheme == "https"); }

// In one spelling, and with its secrets masked.
std::string shown_value(const Assignment& use) {
  use.apply();
  const Json value = use.option->value.get();
  if (value.is_null()) return trimmed(use.text.reveal()).empty() ? "''" : printable(use.text.reveal());
  return value.string() ? printable(*value.string()) : value.dump();
}

// The command line that gives each pool the value that stands with it, be that before or after its -o.
std::string line_per_pool(const Request& flags, std::span<const Assignment* const> uses) {
  const size_t lag = uses.back()->urls_before == flags.pools.size() ? 1 : 0;
  std::string line;
  for (size_t pool = 0; pool < flags.pools.size(); pool++) {
    const Assignment* own = nullptr;
    for (const Assignment* use : uses) own = use->urls_before <= pool + lag ? use : own;
    line += fmt::format(" -o {}", shown_value(flags.pools[pool][0]));
    if (own != nullptr) line += fmt::format(" --pool-{} {}", own->option->name, shown_value(*own));
  }
  return line;
}

}  // namespace

void check_not_meant_per_pool(const Request& flags) {
  if (flags.pools.size() < 2) return;
  for (const Assignment& first : flags.general) {
    if (first.option->scope != Scope::all_pools || !first.option->stakes.guards) continue;
    std::vector<const Assignment*> uses;
    for (const Assignment& use : flags.general) {
      if (use.option == first.option) uses.push_back(&use);
    }
    const Assignment& last = *uses.back();
    if (first.urls_before == last.urls_before || shown_value(first) == shown_value(last)) continue;
    throw UsageError(
        fmt::format("--{} holds for every pool, so only its last value would count. For each its own, write{}, with "
                    "the logins as they are",
                    first.option->name, line_per_pool(flags, uses)));
  }
}

void check_no_getwork(const Request& file, const Request& flags, std::span<const PoolSettings> pools) {
  if (!mentions(file.general, "no-getwork") && !mentions(flags.general, "no-getwork")) return;
  for (const PoolSettings& pool : pools) {
    if (pool.disabled || pool.mines_solo() || pool.address.protocol == PoolAddress::Protocol::stratum) continue;
    throw UsageError(fmt::format(
        "--no-getwork leaves no way to mine on {}. Add --coinbase-addr for a node, or write stratum+tcp:// for a pool",
        pool.address.host_and_port()));
  }
}

void check_whole(const Settings& settings, const Request& flags) {
  if (settings.pools.empty() && settings.needs_pools()) {
    throw UsageError(
        "there is no pool. Give -a ALGO -o stratum+tcp://HOST:PORT -u WALLET or -c FILE, or try --demo or --help" +
        clash_behind_missing_pool(flags));
  }
  if (!settings.pools.empty() && std::ranges::all_of(settings.pools, &PoolSettings::disabled)) {
    throw UsageError("every pool is disabled. Enable one");
  }
  for (const PoolSettings& pool : settings.pools) check_pool(pool);
}

std::string unused_trust(std::span<const PoolSettings> pools) {
  for (const auto& [flag, trust] :
       {std::pair("--tls-pin", &TlsSettings::pinned_key), {"--cert", &TlsSettings::ca_file}}) {
    for (const PoolSettings& pool : pools) {
      const std::string& trusted = pool.tls.*trust;
      const auto uses_it = [&, member = trust](const PoolSettings& other) {
        return uses_tls(other) && other.tls.*member == trusted;
      };
      if (pool.disabled || trusted.empty() || std::ranges::any_of(pools, uses_it)) continue;
      return fmt::format(
          "{0} needs TLS, but the login would go to {1} in clear. Write stratum+ssl:// or https:// with "
          "its TLS port, or remove {0}",
          flag, pool.address.host_and_port());
    }
  }
  return "";
}

void note_unused(const Settings& settings, std::vector<std::string>& notices) {
  const auto any_pool = [&](auto test) { return std::ranges::any_of(settings.pools, test); };
  if (any_pool([](const PoolSettings& pool) { return !pool.coinbase_address.empty(); }) &&
      !any_pool(&PoolSettings::mines_solo)) {
    notices.emplace_back("--coinbase-addr has no effect on Stratum, which pays the wallet given with -u");
  }
  const auto has_two_workers = [](const PoolSettings& pool) {
    const bool is_mail_address = pool.user.find('@') < pool.user.find('/');
    return pool.login() != pool.user && !is_mail_address && pool.user.find_first_of("./") != std::string::npos;
  };
  if (any_pool(has_two_workers)) {
    notices.emplace_back("-w is added to a user that seems to name a worker already. If the pool refuses, remove one");
  }
  if (!settings.benchmark_json.empty() && (settings.command == Command::mine || settings.command == Command::demo)) {
    notices.emplace_back("--json has no effect without --benchmark. --http serves a running miner's figures");
  }
}

}  // namespace warpminer::config
