#include "config/card_rules.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "config/config_file.hpp"
#include "config/relaxed_json.hpp"
#include "config/spellings.hpp"

namespace warpminer::config {
namespace {

constexpr size_t most_rules = 256;
constexpr std::string_view example = R"({"match": "3070", "plimit": 130})";

bool is_condition(const Option& option) { return option.name == "match" || option.name == "algo"; }

// A row without help is another spelling of the one before it.
const Option& first_spelling(const Option* option) {
  while (option->help.empty()) option--;
  return *option;
}

// Even a harmless key may be a condition that the rule would be applied without.
[[noreturn]] void refuse_key(std::string_view key, const Options& options, const std::string& place) {
  const Spellings known = spellings_of(options);
  const std::string hint = hint_at(meant_by(plain_key(key), known));
  std::vector<std::string_view> names;
  for (const Option& option : options) {
    if (!option.help.empty()) names.push_back(option.name);
  }
  throw UsageError(fmt::format("{}: unknown key \"{}\"{}. A rule takes {}, and comments that start with _", place,
                               printable(key, 40), hint, fmt::join(names, ", ")));
}

CardRule read_rule(const Json& object, const std::string& place, Algorithms algorithms) {
  if (!object.is_object()) throw UsageError(fmt::format("{} is no object, such as {}", place, example));
  CardRule rule;
  const Options options = options_of(rule, algorithms);
  std::set<std::string_view> seen;
  for (const auto& [key, value] : object.members()) {
    if (key.starts_with('_')) continue;
    const auto found = std::ranges::find(options, plain_key(key), &Option::name);
    if (found == options.end()) refuse_key(key, options, place);
    const Option& option = first_spelling(&*found);
    const std::string origin = fmt::format("{}: \"{}\"", place, option.name);
    if (!seen.insert(option.name).second) throw UsageError(origin + " is there twice, in two spellings. Keep one");

    const std::string text = value.is_null() ? "" : text_of(value, option, origin);
    // As when a script's variable is empty, which must not give one card's overclock to all.
    if (is_condition(option) && text.find_first_not_of(", \t\r\n") == std::string::npos) {
      throw UsageError(origin + R"( is empty. If all are meant, write "all")");
    }
    if (!is_condition(option) && text.find(',') != std::string::npos) {
      throw UsageError(origin + " takes one value in a rule. Write another rule for other cards");
    }
    Assignment{&option, Secret(text), origin}.apply();
  }
  return rule;
}

std::vector<CardRule> read_rules(std::string_view text, Algorithms algorithms) {
  const Json list = trimmed(text).empty() ? Json::array() : parse_relaxed_json(text);
  if (!list.is_array()) throw UsageError(fmt::format("write a list of rules, such as [{}]", example));
  if (const std::vector<RepeatedKey> repeats = repeated_keys(text); !repeats.empty()) {
    throw UsageError(fmt::format("\"{}\" is there twice in a rule. Keep one", printable(repeats[0].key, 40)));
  }
  if (list.size() > most_rules) throw UsageError(fmt::format("more than {} rules", most_rules));
  std::vector<CardRule> rules;
  for (size_t i = 0; i < list.size(); i++) {
    rules.push_back(read_rule(list[i], fmt::format("rule {} of {}", i + 1, list.size()), algorithms));
  }
  return rules;
}

Json shown_rule(CardRule rule) {
  Json object = Json::object();
  for (const Option& option : options_of(rule, {})) {
    if (const Json value = option.value.get(); !option.help.empty() && !value.is_null()) object.set(option.name, value);
  }
  return object;
}

// The keys of a rule that the flags speak of.
std::set<std::string_view> keys_of_flags(const Request& flags, const CardLists& lists) {
  std::set<std::string_view> keys;
  for (const Assignment& use : flags.general) {
    if (!use.option->is_foreign()) keys.insert(first_spelling(use.option).name);
  }
  if (keys.contains("tlimit")) keys.insert("max-temp");
  for (const std::optional<ClockSetting>& clock : lists.memory_clock) {
    if (clock && keys.contains("mem-clock")) keys.insert(clock->offset ? "mclock" : "lock-mclock");
  }
  return keys;
}

double value_of(const PerCard<double>& list) { return list.empty() ? 0 : list.front().value_or(0); }

}  // namespace

Value card_rules(std::vector<CardRule>& setting, Algorithms algorithms) {
  return {
      [&setting, algorithms](std::string_view text) {
        try {
          setting = read_rules(text, algorithms);
        } catch (const JsonError& error) {
          throw std::invalid_argument(fmt::format("column {}: this is no JSON, such as [{}]", error.column, example));
        } catch (const UsageError& error) {
          throw std::invalid_argument(error.what());
        }
      },
      [&setting] {
        Json list = Json::array();
        for (const CardRule& rule : setting) list.push(shown_rule(rule));
        return setting.empty() ? Json() : list;
      }};
}

void let_flags_override_rules(const Request& flags, Settings& settings, std::vector<std::string>& notices) {
  if (mentions(flags.general, "cards")) return;
  const std::set<std::string_view> keys = keys_of_flags(flags, settings.cards);
  for (size_t i = 0; i < settings.card_rules.size(); i++) {
    for (const Option& option : options_of(settings.card_rules[i], {})) {
      const Json value = option.value.get();
      if (is_condition(option) || !keys.contains(option.name) || value.is_null()) continue;
      notices.push_back(fmt::format(R"("cards": rule {}: "{}": {} is overridden by the command line)", i + 1,
                                    option.name, value.dump()));
      option.value.set("");
    }
  }
}

void check_rules(const Settings& settings, std::vector<std::string>& notices) {
  bool has_any_limit = settings.temperature.pause != 0;
  for (const CardRule& rule : settings.card_rules) has_any_limit |= value_of(rule.max_celsius) != 0;
  // A limit from elsewhere may be lower, and is then also where the card resumes.
  const auto lacks_limit = [&](double resume, double own_limit) {
    return resume > own_limit && (own_limit != 0 || !has_any_limit);
  };
  if (lacks_limit(settings.temperature.resume, settings.temperature.pause)) {
    throw UsageError("--resume-temp needs a --max-temp that is at least as high");
  }

  for (size_t i = 0; i < settings.card_rules.size(); i++) {
    const CardRule& rule = settings.card_rules[i];
    if (lacks_limit(value_of(rule.resume_celsius), value_of(rule.max_celsius))) {
      throw UsageError(
          fmt::format(R"("cards": rule {}: "resume-temp" needs a "max-temp" that is at least as high)", i + 1));
    }
    const auto is_for = [&](const PoolSettings& pool) { return rule.holds_for(pool.algorithm); };
    if (!settings.pools.empty() && std::ranges::none_of(settings.pools, is_for)) {
      notices.push_back(fmt::format(R"(Rule {} of "cards" has no effect, as no pool mines {})", i + 1,
                                    algorithm_list(rule.algorithms)));
    }
  }
}

}  // namespace warpminer::config
