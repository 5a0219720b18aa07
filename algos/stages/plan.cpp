#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "algos/stages/stage.hpp"

namespace warpminer::stages {
namespace {

constexpr std::string_view clearing = "+0";

// The parts between any of the separators, without the empty ones.
std::vector<std::string_view> parts_of(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (size_t at = 0; at < text.size();) {
    const size_t end = std::min(text.find_first_of(separators, at), text.size());
    if (end > at) parts.push_back(text.substr(at, end - at));
    at = end + 1;
  }
  return parts;
}

Call parse_call(std::string_view name) {
  const bool clears_rest = name.ends_with(clearing);
  if (clears_rest) name.remove_suffix(clearing.size());
  for (size_t i = 0; i < stage_count; i++) {
    if (name_of(Stage(i)) == name) return {Stage(i), clears_rest};
  }
  throw std::invalid_argument(fmt::format("no stage is named '{}'", name));
}

std::vector<Call> parse_calls(std::string_view text) {
  std::vector<Call> calls;
  for (const std::string_view name : parts_of(text, ",()")) calls.push_back(parse_call(name));
  if (calls.empty()) throw std::invalid_argument("a step, or a side of a branch, has no stage");
  return calls;
}

std::string text_of(const std::vector<Call>& calls, bool in_branch) {
  std::string text;
  for (const Call& call : calls) {
    text += fmt::format("{}{}{}", text.empty() ? "" : ",", name_of(call.stage), call.clears_rest ? clearing : "");
  }
  return in_branch && calls.size() > 1 ? fmt::format("({})", text) : text;
}

}  // namespace

Plan parse_steps(std::string_view text, u8 mask) {
  Plan plan;
  for (const std::string_view word : parts_of(text, " ")) {
    const size_t slash = word.find('/');
    Step& step = plan.emplace_back(Step{.calls = parse_calls(word.substr(0, slash))});
    if (slash == std::string_view::npos) continue;
    if (mask == 0) throw std::invalid_argument(fmt::format("the branch '{}' needs a mask", word));
    step.otherwise = parse_calls(word.substr(slash + 1));
    step.mask = mask;
  }
  return plan;
}

Plan parse_plan(std::string_view text, u8 mask) {
  Plan plan = parse_steps(text, mask);
  if (plan.empty() || plan[0].mask != 0 || !can_come_first(plan[0].calls[0].stage)) {
    throw std::invalid_argument(fmt::format("'{}' does not start with a stage that takes a header", text));
  }
  return plan;
}

std::string to_string(const Plan& plan) {
  std::string text;
  for (const Step& step : plan) {
    if (!text.empty()) text += ' ';
    text += text_of(step.calls, step.mask != 0);
    if (step.mask != 0) text += fmt::format("/{}", text_of(step.otherwise, true));
  }
  return text;
}

}  // namespace warpminer::stages
