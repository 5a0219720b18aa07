#include "config/config_file.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "base/text.hpp"
#include "config/other_miners.hpp"
#include "config/relaxed_json.hpp"
#include "config/spellings.hpp"

namespace warpminer::config {
namespace {

constexpr size_t most_notices = 20;
constexpr size_t most_unknown_keys = 5 * most_pools;

bool means_something_in_file(const Option& option) {
  return option.name != "config" && option.name != "help" && option.name != "version" && option.name != "print-config";
}

class Keys {
 public:
  explicit Keys(const Options& options) : top(spellings_of(options)) {
    std::erase_if(top, [](const Spelling& key) { return !means_something_in_file(*key.option); });
    top.push_back({"pools", &pools, false});
    for (const Option& option : options) {
      if (option.per_pool()) entry.push_back({std::string(option.name), &option, true});
    }
  }

  // The members of `object` under the names of `known`, which is `top` or `entry`.
  Json sort_out(const Json& object, const Spellings& known, const std::string& place,
                std::vector<std::string>& notices) {
    Json members = Json::object();
    for (const auto& [key, value] : object.members()) {
      if (key.starts_with('_') || value.is_null()) continue;
      std::string name = plain_key(key);
      if (&known == &entry && name.starts_with("pool-")) name.erase(0, name.find('-') + 1);
      name = std::string(our_name_for(name));
      if (std::ranges::count(known, name, &Spelling::name) == 0) {
        judge_unknown(key, known, place, notices);
      } else if (members.contains(name) && members[name] != value) {
        throw UsageError(fmt::format("{}: \"{}\" is there twice, in two spellings. Keep one", place, name));
      } else {
        members.set(name, value);
      }
    }
    return members;
  }

  static inline const Option pools{.name = "pools", .stakes = {.guards = true}};
  Spellings top;
  Spellings entry;

 private:
  void judge_unknown(std::string_view key, const Spellings& known, const std::string& place,
                     std::vector<std::string>& notices) {
    if (++unknown_ > most_unknown_keys) {
      throw UsageError(fmt::format("{}: over {} unknown keys, so this is no config file", place, most_unknown_keys));
    }
    const Spelling* meant = meant_by(plain_key(key), known);
    const bool misplaced = meant == nullptr && &known == &entry;
    if (misplaced) meant = meant_by(plain_key(key), top);
    const std::string hint = misplaced && meant != nullptr && !meant->option->stakes.risky
                                 ? fmt::format(" ({} belongs at the top level)", meant->name)
                                 : hint_at(meant);
    const std::string unknown = fmt::format("unknown key \"{}\"{}", printable(key, 40), hint);
    if (meant != nullptr && meant->option->stakes.guards) {
      throw UsageError(fmt::format("{}: {}. Correct it, or put _ before it to make it a comment", place, unknown));
    }
    if (notices.size() < most_notices) notices.push_back(fmt::format("{}: ignoring the {}", place, unknown));
  }

  size_t unknown_ = 0;
};

void take(const Json& members, const Spelling& key, const std::string& place, Assignments& into) {
  const Json value = members[key.name];
  if (value.is_null() || (key.option->scope == Scope::ignored && value.boolean() == false)) return;
  const std::string origin = fmt::format("{}: \"{}\"", place, key.name);
  for (const Json& use : value.is_array() && key.option->value.clear ? value.items() : std::vector<Json>(1, value)) {
    into.push_back({key.option, Secret(text_of(use, *key.option, origin)), origin});
  }
}

// The URL comes first, so that a login beside it overrides one inside it. False if there is none.
bool put_url_first(Assignments& pool) {
  const auto url = std::ranges::find(pool, "url", [](const Assignment& use) { return use.option->name; });
  if (url == pool.end()) return false;
  std::rotate(pool.begin(), url, url + 1);
  return true;
}

void read_pools(const Json& pools, const std::string& name, Keys& keys, Request& request) {
  if (!pools.is_null() && !pools.is_array()) throw UsageError(name + R"(: "pools" is a list: [{"url": ...}, ...])");
  if (pools.size() > most_pools) throw UsageError(fmt::format("{}: more than {} pools", name, most_pools));
  for (size_t i = 0; i < pools.size(); i++) {
    const std::string place = fmt::format("{}: pool {} of {}", name, i + 1, pools.size());
    const Json members = keys.sort_out(pools[i], keys.entry, place, request.notices);
    Assignments& pool = request.pools.emplace_back();
    for (const Spelling& key : keys.entry) take(members, key, place, pool);
    if (!put_url_first(pool)) throw UsageError(place + R"( has no "url": write {"url": "stratum+tcp://HOST:PORT"})");
  }
}

}  // namespace

std::string text_of(const Json& value, const Option& option, const std::string& origin, bool in_list) {
  const auto refuse = [&](const char* cause) { return UsageError(fmt::format("{}: {}", origin, cause)); };
  if (const auto text = value.string()) {
    if (option.scope != Scope::ignored && trimmed(*text).find_first_of("\b\f\n\r\t") != std::string_view::npos) {
      throw refuse(R"(\b, \f, \n, \r and \t stand for control characters; in a path, write \\ or /)");
    }
    return std::string(*text);
  }
  if (option.scope == Scope::ignored) return "";
  if (option.argument == "JSON") return value.dump();
  if (value.number()) {
    std::string digits = value.dump();
    // Digits such as 1.50 have lost their spelling by now.
    if (option.value.secret() && digits.find_first_of(".e") != std::string::npos) throw refuse("put it in quotes");
    return digits.ends_with(".0") ? digits.substr(0, digits.size() - 2) : digits;
  }
  if (value.boolean() && (option.argument.empty() || option.argument == "0|1")) return value.dump();
  if (value.is_array() && option.argument == "LIST" && !in_list) {
    std::vector<std::string> items;
    for (const Json& item : value.items()) items.push_back(item.is_null() ? "" : text_of(item, option, origin, true));
    return fmt::format("{}", fmt::join(items, ","));
  }
  throw refuse(option.argument.empty() ? "write true or false" : "write a number, or text in quotes");
}

std::string plain_key(std::string_view key) {
  std::string plain = lower_case(without_invisible_ends(key));
  std::ranges::replace(plain, '_', '-');
  return plain;
}

std::string load_config_file(const std::string& path) {
  if (path.find("://") != std::string::npos) {
    throw UsageError("--config takes a file, not a URL. Download it first, or write -c <(curl -fsS URL)");
  }
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "re"));
  std::string text(largest_config_file + 1, '\0');
  if (file) text.resize(std::fread(text.data(), 1, text.size(), file.get()));
  if (!file || std::ferror(file.get())) {
    const char* cause = std::strerror(errno);
    throw UsageError(fmt::format("cannot read the config file {}: {}", printable(path), cause));
  }
  if (text.size() > largest_config_file) throw UsageError(printable(path) + " is over 1 MiB, so it is no config file");
  return text;
}

Json parse_config(std::string_view text, const std::string& name) {
  Json root;
  try {
    root = parse_relaxed_json(text);
  } catch (const JsonError& error) {
    throw UsageError(fmt::format("{}: line {}, column {}: {}", name, error.line, error.column, error.what()));
  }
  if (!root.is_object()) throw UsageError(name + R"( must hold one object, such as {"algo": ..., "url": ...})");
  return root;
}

void check_repeated_keys(std::string_view text, const std::string& name, const Options& options,
                         std::vector<std::string>& notices) {
  const Keys keys(options);
  for (const auto& [key, line] : repeated_keys(text)) {
    std::string plain = plain_key(key);
    if (plain.starts_with("pool-")) plain.erase(0, plain.find('-') + 1);
    const auto known = std::ranges::find(keys.top, our_name_for(plain), &Spelling::name);
    const std::string repeat = fmt::format("{}: line {}: \"{}\" is there twice", name, line, printable(key, 40));
    if (plain == "match" || (known != keys.top.end() && known->option->stakes.guards)) {
      throw UsageError(repeat + ". Keep one, and join them if they are lists");
    }
    if (notices.size() < most_notices) notices.push_back(repeat + ", and only the last counts");
  }
}

Request read_keys_of_alerts(std::string_view text, const Options& options) {
  const Keys keys(options);
  const Json root = parse_config(text, "");
  const std::vector<RepeatedKey> repeats = repeated_keys(text);
  Json wanted = Json::object();
  for (const auto& [key, value] : root.members()) {
    const std::string plain = plain_key(key);
    const auto known = std::ranges::find(keys.top, our_name_for(plain), &Spelling::name);
    const Spelling* meant = known != keys.top.end() ? &*known : meant_by(plain, keys.top);
    if (meant == nullptr || !meant->option->bears_on_alerts()) continue;
    if (meant->name == "proxy" && std::ranges::count(repeats, key, &RepeatedKey::key) != 0) {
      throw UsageError("the proxy is in doubt");
    }
    wanted.set(key, value);
  }
  return read_config(wanted.dump(), "", options);
}

Request read_config(std::string_view text, std::string_view file_name, const Options& options) {
  const std::string name = printable(file_name);
  const Json root = parse_config(text, name);
  Request request;
  Keys keys(options);
  check_repeated_keys(text, name, options, request.notices);
  const Json members = keys.sort_out(root, keys.top, name, request.notices);
  Assignments pool;
  for (const Spelling& key : keys.top) {
    if (key.option != &Keys::pools) take(members, key, name, key.for_one_pool ? pool : request.general);
  }

  const bool has_url = put_url_first(pool);
  if (has_url) request.pools.push_back(pool);
  request.first_pool.assign(pool.begin() + (has_url ? 1 : 0), pool.end());
  read_pools(members["pools"], name, keys, request);
  return request;
}

std::string print_config(Settings& settings, const Options& options) {
  Json root = Json::object();
  for (const Option& option : options) {
    const Json value = option.value.get();
    const bool general = option.scope == Scope::program || option.scope == Scope::all_pools;
    if (general && !option.help.empty() && !value.is_null()) root.set(option.name, value);
  }

  const PoolSettings defaults = settings.pool_defaults;
  Json pools = Json::array();
  for (const PoolSettings& pool : settings.pools) {
    settings.pool_defaults = pool;
    Json entry = Json::object();
    for (const Option& option : options) {
      if (!option.per_pool()) continue;
      const Json value = option.value.get();
      // An empty text is spelled out where leaving it out would inherit one.
      const bool login = option.name == "user" || option.name == "pass";
      const bool usual =
          option.scope == Scope::one_pool ? value.is_null() || value == Json(false) : value == root[option.name];
      if (login || !usual) entry.set(option.name, value.is_null() ? Json("") : value);
    }
    pools.push(entry);
  }
  settings.pool_defaults = defaults;
  return root.set("pools", pools).dump(2) + '\n';
}

}  // namespace warpminer::config
