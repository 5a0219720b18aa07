#include "config/spellings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/suggest.hpp"
#include "config/other_miners.hpp"

namespace warpminer::config {
namespace {

// Words that people reach for, and that are spelled nothing like the option.
constexpr std::pair<std::string_view, std::string_view> word_synonyms[]{
    {"wallet", "user"},       {"login", "user"},     {"power-limit", "plimit"}, {"powerlimit", "plimit"},
    {"temp-max", "max-temp"}, {"webhook", "notify"}, {"rules", "cards"}};

std::string_view name_meant_by(std::string_view typed, std::span<const std::string_view> names) {
  for (const auto& [word, name] : word_synonyms) {
    if (typed == word) return name;
  }
  if (const std::string_view nearest = nearest_name(typed, names); !nearest.empty()) return nearest;

  // As password for pass, and cookie for cookie-file.
  constexpr size_t shortest_start = 5;
  const auto related = std::ranges::find_if(names, [&](std::string_view name) {
    return typed.starts_with(name) || (typed.size() >= shortest_start && name.starts_with(typed));
  });
  return related != names.end() ? *related : "";
}

}  // namespace

Spellings spellings_of(const Options& options) {
  Spellings all;
  for (const Option& option : options) {
    if (option.scope != Scope::one_pool) {
      all.push_back({std::string(option.name), &option, option.scope == Scope::latest_pool, option.borrowed});
    }
    if (option.has_pool_flag()) all.push_back({fmt::format("pool-{}", option.name), &option, true});
  }
  return all;
}

Spellings with_borrowed_names(Spellings spellings) {
  for (const auto& [theirs, ours] : borrowed_names()) {
    const auto own = std::ranges::find(spellings, ours, &Spelling::name);
    if (own != spellings.end()) spellings.push_back({std::string(theirs), own->option, own->for_one_pool, true});
  }
  return spellings;
}

const Spelling* meant_by(std::string_view typed, const Spellings& known) {
  std::vector<std::string_view> names;
  for (const Spelling& spelling : known) {
    if (!spelling.option->is_foreign() && !spelling.borrowed) names.push_back(spelling.name);
  }
  std::string_view name = name_meant_by(typed, names);
  if (name.empty()) {
    names.clear();
    for (const Synonym& synonym : borrowed_names()) names.push_back(synonym.theirs);
    name = our_name_for(nearest_name(typed, names));
  }
  const auto meant = std::ranges::find(known, name, &Spelling::name);
  return meant != known.end() ? &*meant : nullptr;
}

std::string hint_at(const Spelling* meant, std::string_view prefix) {
  if (meant == nullptr || meant->option->stakes.risky) return "";
  return fmt::format(" (did you mean {}{}?)", prefix, meant->name);
}

}  // namespace warpminer::config
