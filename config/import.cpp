#include "config/import.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "config/config_file.hpp"
#include "config/other_miners.hpp"
#include "config/resolve.hpp"

namespace warpminer::config {
namespace {

constexpr size_t most_import_notices = 200;

// Keys of ours that would do harm with T-Rex's values.
constexpr std::pair<std::string_view, std::string_view> clashes[]{
    {"retries", "here it would end the miner, which otherwise never stops trying"},
    {"intensity", "batches are sized by time"},
    {"cpu-priority", "the default serves"},
};

// T-Rex's sample file lists every key, and most with such a value. Device 0, though, is a card.
bool says_nothing(std::string_view name, const Json& value) {
  if (value.is_null() || value == Json(false)) return true;
  if (name == "user" || name == "pass") return false;
  return value == Json("") || (name != "devices" && name != "worker" && (value.number() == 0.0 || value == Json("0")));
}

class Importer {
 public:
  Importer(const Options& options, std::vector<std::string>& notices) : options_(options), notices_(notices) {}

  Json translate(const Json& theirs, bool is_pool) {
    Json ours = Json::object();
    for (const auto& [key, value] : theirs.members()) {
      const std::string name(our_name_for(plain_key(key)));
      if (key.starts_with('_') || says_nothing(name, value)) continue;
      if (name == "pools" && !is_pool && value.is_array()) {
        Json pools = Json::array();
        for (const Json& pool : value.items()) pools.push(translate(pool, true));
        ours.set(name, pools);
      } else if (name == "ab-indexing" && theirs.contains("devices")) {
        ours.set(name, value);  // to be refused, as each setting would reach the next card
      } else if (const std::string reason = reason_to_drop(name, is_pool); !reason.empty()) {
        note(fmt::format("Dropped \"{}\": {}", printable(key, 40), reason));
      } else if (name == "api-bind-http") {
        ours.set("http", on_loopback(value));
      } else if (name == "proxy" && value.string() && value.string()->find("://") == std::string_view::npos) {
        ours.set(name, fmt::format("socks5h://{}", *value.string()));
      } else {
        ours.set(name, value);
      }
    }
    return ours;
  }

 private:
  void note(std::string_view notice) {
    if (notices_.size() < most_import_notices) notices_.emplace_back(notice);
  }

  [[nodiscard]] std::string reason_to_drop(std::string_view name, bool is_pool) const {
    for (const auto& [clashing, reason] : clashes) {
      if (name == clashing) return std::string(reason);
    }
    const auto option = std::ranges::find_if(options_, [&](const Option& one) {
      return one.name == name && (is_pool ? one.per_pool() : one.scope != Scope::one_pool);
    });
    if (option == options_.end()) return "there is no such setting";
    if (option->scope == Scope::ignored) return "it is not needed here";
    try {
      if (option->scope == Scope::refused) option->value.set("true");
    } catch (const std::invalid_argument& cure) {
      return cure.what();
    }
    return "";
  }

  Json on_loopback(const Json& address) {
    const std::string_view text = address.string().value_or("");
    const size_t colon = text.rfind(':');
    if (colon == std::string_view::npos || text.starts_with("127.") || text.starts_with("localhost")) return address;
    note(R"("http" is for this machine alone now. For others, put its address back and add "http-token")");
    return fmt::format("127.0.0.1{}", text.substr(colon));
  }

  const Options& options_;
  std::vector<std::string>& notices_;
};

}  // namespace

std::string import_config(const std::string& path, Algorithms algorithms, std::vector<std::string>& notices) {
  const std::string name = printable(path);
  Settings settings;
  const Options options = options_of(settings, algorithms);
  const std::string theirs = load_config_file(path);
  const std::string text = Importer(options, notices).translate(parse_config(theirs, name), false).dump(2);
  check_repeated_keys(theirs, name, options, notices);

  const std::vector<std::string> more = resolve(read_config(text, name, options), {}, settings);
  notices.insert(notices.end(), more.begin(), more.end());
  return text + '\n';
}

}  // namespace warpminer::config
