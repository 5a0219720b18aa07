// The option table. Flags, the config file's keys, --help and --print-config all come from it.
#pragma once

#include "config/algorithm_names.hpp"
#include "config/values.hpp"

namespace warpminer::config {

enum class Scope : u8 {
  program,
  all_pools,    // and for one pool, --pool-NAME or the key NAME in its entry of `pools`
  latest_pool,  // the address and the login
  one_pool,     // only --pool-NAME, or the key NAME in an entry
  ignored,      // another miner's, with no meaning here
  refused,      // another miner's, which must not be ignored
};

// What a slip in an option's name can cost.
struct Stakes {
  bool guards = false;  // money, a secret or a card depends on it, so a near miss of it is an error
  bool risky = false;   // it lowers safety, so no hint names it
};

struct Option {
  char letter = 0;
  std::string_view name;
  std::string_view argument;  // empty for a switch
  std::string_view help;      // empty for another spelling of the option before it
  Value value;
  Stakes stakes;
  Scope scope = Scope::program;
  std::string_view section;
  bool borrowed = false;  // another miner's, which counts only in full, so that it spoils no short form of ours

  [[nodiscard]] bool per_pool() const { return has_pool_flag() || scope == Scope::latest_pool; }
  [[nodiscard]] bool is_foreign() const { return scope == Scope::ignored || scope == Scope::refused; }
  [[nodiscard]] bool bears_on_alerts() const;  // on whether they are sent, where to, and by which way
  [[nodiscard]] bool has_pool_flag() const { return scope == Scope::all_pools || scope == Scope::one_pool; }
  [[nodiscard]] std::string flag() const { return (scope == Scope::one_pool ? "--pool-" : "--") + std::string(name); }
};

using Options = std::vector<Option>;

struct Subcommand {
  std::string_view name;
  Command command;
  std::string_view usage;
  std::string_view help;
};

std::span<const Subcommand> subcommands();

// The options of `settings.command`, bound to `settings`. Those of pools are bound to its pool_defaults.
Options options_of(Settings& settings, Algorithms algorithms);

// The keys of a rule in `cards`, bound to it.
Options options_of(CardRule& rule, Algorithms algorithms);

// One use of an option.
struct Assignment {
  const Option* option = nullptr;
  Secret text;             // any may hold a password
  std::string origin;      // how a message names it: `--algo`, or `rig.conf: pool 2: "algo"`
  size_t urls_before = 0;  // on the command line

  // Throws UsageError.
  void apply() const;
};

using Assignments = std::vector<Assignment>;

bool mentions(const Assignments& uses, std::string_view name);

// What a command line or a config file asks for, in the order in which it is to be applied.
struct Request {
  Assignments general;
  Assignments first_pool;          // said of a pool before, or without, naming one
  std::vector<Assignments> pools;  // each starts with its URL
  std::vector<std::string> words;  // arguments that are no options
  std::vector<std::string> notices;
  std::vector<std::pair<std::string, std::string>> short_forms;  // as typed, and in full: --coinbase-a, --coinbase-addr
  std::vector<std::string> blanked;                              // the arguments, with asterisks over their secrets
};

}  // namespace warpminer::config
