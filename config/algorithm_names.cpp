#include "config/algorithm_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "algos/registry.hpp"
#include "base/suggest.hpp"
#include "base/text.hpp"

namespace warpminer::config {
namespace {

std::string why_not(const std::string& name, Algorithms algorithms) {
  if (name.find('+') != std::string::npos) return "a card mines one algorithm at a time: --pool-devices splits a rig";
  if (const std::optional<std::string_view> reason = why_lacking(name)) {
    return fmt::format("{} is not supported{}{}", name, reason->empty() ? "" : ": ", *reason);
  }
  std::vector<std::string_view> names;
  for (const Algorithm* algorithm : algorithms) names.push_back(algorithm->name);
  for (const Algorithm* algorithm : algorithms) {
    names.insert(names.end(), algorithm->aliases.begin(), algorithm->aliases.end());
  }
  return fmt::format("unknown algorithm '{}'{}", printable(name, 40), did_you_mean(name, names));
}

}  // namespace

const Algorithm* algorithm_named(std::string_view text, Algorithms algorithms) {
  text = trimmed(text);
  const size_t colon = std::min(text.find(':'), text.size());
  const std::string name = lower_case(text.substr(0, colon));
  if (name == "all" || name == "auto") return nullptr;

  const Algorithm* found = find_algorithm(name, algorithms);
  if (found == nullptr) found = algorithm_of_coin(name, algorithms);
  if (found == nullptr) {
    throw std::invalid_argument(fmt::format("{}. warpminer --list-algos shows the {} that there are",
                                            why_not(name, algorithms), algorithms.size()));
  }
  // A cost may follow the name. Plain scrypt's is 9 or 0 to ccminer, and 1024 to cpuminer.
  if (const std::string_view cost = text.substr(colon);
      !cost.empty() && cost != ":9" && cost != ":0" && cost != ":1024") {
    throw std::invalid_argument(
        fmt::format("the cost '{}' is not supported: there is only plain {}", printable(cost, 40), name));
  }
  return found;
}

std::string algorithm_list(Algorithms algorithms) {
  std::string list;
  for (const Algorithm* algorithm : algorithms) list += fmt::format("{}{}", list.empty() ? "" : ", ", algorithm->name);
  return list;
}

std::map<Mined, std::vector<const Algorithm*>> by_use(Algorithms algorithms) {
  std::map<Mined, std::vector<const Algorithm*>> groups;
  for (const Algorithm* algorithm : algorithms) groups[listing_of(*algorithm).mined].push_back(algorithm);
  return groups;
}

}  // namespace warpminer::config
