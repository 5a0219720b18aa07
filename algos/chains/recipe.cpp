#include "algos/chains/recipe.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <sstream>

#include "algos/algorithm.hpp"

namespace warpminer::chains {
namespace {

constexpr size_t parent_offset = 4;
constexpr size_t time_offset = 68;
constexpr size_t digits_of_seed = 16;

// With runs written out, and each brace a word of its own.
std::vector<std::string> words_of(std::string_view text, const Runs& runs) {
  std::string spaced;
  for (const char c : text) spaced += c == '{' || c == '}' ? std::string{' ', c, ' '} : std::string{c};
  std::istringstream stream(spaced);
  std::vector<std::string> words;
  for (std::string word; stream >> word;) {
    const auto run = runs.find(word);
    std::ranges::move(run != runs.end() ? words_of(run->second, runs) : std::vector{word}, std::back_inserter(words));
  }
  return words;
}

std::vector<size_t> digits_of(const u8* seed) {
  std::vector<size_t> digits;
  for (int shift = 60; shift >= 0; shift -= 4) digits.push_back(load_le<u64>(seed) >> shift & 15);
  return digits;
}

void move_to_front(std::span<size_t> list, size_t position) {
  std::rotate(list.data(), &list[position], &list[position] + 1);
}

// Takes a sorted list to its arrangement number k, which wraps around.
void permute(std::span<size_t> list, u64 k) {
  u64 arrangements = 1;
  for (u64 n = 2; n <= list.size(); n++) arrangements *= n;
  for (; !list.empty(); list = list.subspan(1)) {
    k %= arrangements;
    arrangements /= list.size();
    move_to_front(list, k / arrangements);
  }
}

double clocks_of(const std::vector<stages::Call>& calls) {
  // Measured on an H200, in the order of the enumeration.
  constexpr std::array<double, stages::stage_count> clocks{44,  44,  258, 174, 64,  52,   146, 204, 88,
                                                           83,  153, 235, 115, 35,  124,  56,  124, 28,
                                                           353, 22,  31,  45,  232, 1725, 7,   7};
  double sum = 0;
  for (const stages::Call& call : calls) sum += clocks[size_t(call.stage)];
  return sum;
}

}  // namespace

Recipe::Recipe(std::string_view text, const Runs& runs) {
  constexpr std::array<std::string_view, 6> rule_names{"",        "pick",    "pick_by_time",
                                                       "shuffle", "permute", "permute_daily"};
  u8 mask = 0;
  parts_.emplace_back();
  const std::vector<std::string> words = words_of(text, runs);
  for (size_t i = 0; i < words.size(); i++) {
    const std::string& word = words[i];
    const size_t colon = word.find(':');
    const std::string name = word.substr(0, colon);
    const std::string argument = colon == std::string::npos ? "0" : word.substr(colon + 1);
    if (i + 1 < words.size() && words[i + 1] == "{") {
      const auto rule = size_t(std::ranges::find(rule_names, name) - rule_names.begin());
      if (rule == rule_names.size()) throw std::invalid_argument("no rule for an order is called " + name);
      parts_.push_back({.rule = Rule(rule), .start = u32(std::stoul(argument))});
      i++;
    } else if (word == "}") {
      parts_.emplace_back();
    } else if (name == "mask") {
      mask = u8(std::stoul(argument, nullptr, 16));
    } else {
      parts_.back().steps.push_back(stages::parse_steps(word, mask).at(0));
    }
  }
  for (const Part& part : parts_) {
    const bool takes_digits = part.rule != Rule::fixed && part.rule < Rule::permute;
    if (part.rule != Rule::fixed &&
        (takes_digits ? part.steps.size() != digits_of_seed : part.steps.size() > digits_of_seed)) {
      throw std::invalid_argument("a list has 16 steps, or fewer if it is permuted: " + std::string(text));
    }
  }
  const Part& first = parts_.at(parts_[0].steps.empty() ? 1 : 0);
  for (const stages::Step& step : std::span(first.steps).first(first.rule == Rule::fixed ? 1 : first.steps.size())) {
    stages::parse_plan(stages::to_string({step}), step.mask);  // throws unless it can hash the header
  }
}

std::vector<size_t> Recipe::Part::positions_for(ByteView header) const {
  const u32 time = load_le<u32>(&header[time_offset]);
  std::vector<size_t> positions(steps.size());
  std::iota(positions.begin(), positions.end(), 0);
  switch (rule) {
    case Rule::fixed:
      break;
    case Rule::pick:
      return digits_of(&header[parent_offset]);
    case Rule::pick_by_time: {
      std::array<u8, 4> period{};
      store_le(period.data(), time & ~127U);
      return digits_of(double_sha256(period).data());
    }
    case Rule::shuffle:
      for (const size_t digit : digits_of(&header[parent_offset])) move_to_front(positions, digit);
      break;
    case Rule::permute:
    case Rule::permute_daily:
      permute(positions, (time - start) / (rule == Rule::permute ? 1 : 86400));
  }
  return positions;
}

stages::Plan Recipe::plan_for(ByteView header) const {
  stages::Plan plan;
  for (const Part& part : parts_) {
    for (const size_t position : part.positions_for(header)) plan.push_back(part.steps[position]);
  }
  return plan;
}

std::string Recipe::order_for(ByteView header) const {
  std::string order;
  for (const Part& part : parts_) {
    if (part.rule == Rule::fixed) continue;
    if (!order.empty()) order += ' ';
    for (const size_t position : part.positions_for(header)) order += "0123456789ABCDEF"[position];
  }
  return order;
}

Bytes Recipe::in_usual_order(Bytes header) const {
  constexpr u32 time_with_each_digit_once = 0x6cac9680;  // no time gives them in their order
  if (has(Rule::pick)) store_le(&header[parent_offset], u64{0x0123456789abcdef});
  if (has(Rule::shuffle)) store_le(&header[parent_offset], u64{0});
  if (has(Rule::pick_by_time)) store_le(&header[time_offset], time_with_each_digit_once);
  return header;
}

bool Recipe::has(Rule rule) const { return std::ranges::count(parts_, rule, &Part::rule) != 0; }

bool Recipe::has_branches() const {
  return std::ranges::any_of(parts_,
                             [](const Part& part) { return std::ranges::any_of(part.steps, &stages::Step::mask); });
}

bool Recipe::has_many_paths() const { return has_branches() || has(Rule::pick) || has(Rule::pick_by_time); }

std::string Recipe::description(ByteView usual_header) const {
  std::vector<std::string> names;
  for (const stages::Step& step : plan_for(usual_header)) {
    for (const stages::Call& call : step.calls) names.emplace_back(name_of(call.stage));
  }
  const std::string count = std::to_string(names.size()) + " stages, ";
  if (has(Rule::pick) || has(Rule::shuffle)) return count + "in an order that the previous block chooses";
  if (parts_.size() > 1) return count + "in an order that the time chooses";
  if (has_branches()) return count + "some of them branches";
  if (names.size() > 6) return count + "from " + names.front() + " to " + names.back();
  return std::accumulate(names.begin() + 1, names.end(), names.front(),
                         [](const std::string& list, const std::string& name) { return list + ", " + name; });
}

double clocks_of(const stages::Plan& plan) {
  double sum = 0;
  for (const stages::Step& step : plan) {
    const double chance_of_otherwise = step.mask != 0 ? 1.0 / (1 << std::popcount(step.mask)) : 0;
    sum += (1 - chance_of_otherwise) * clocks_of(step.calls) + chance_of_otherwise * clocks_of(step.otherwise);
  }
  return sum;
}

}  // namespace warpminer::chains
