// A chain's stages as chains.txt writes them, and the plan that a header makes of those.
//
// To the notation of a plan, a recipe adds runs, which have names in capitals; `mask:HEX`, for the branches after it;
// and lists of steps in an order that the header chooses. That never depends on the nonce:
//
//   pick{LIST}                Each of the last 16 hex digits of the previous block's hash picks a step
//   pick_by_time{LIST}        The same, with the digits from a hash of the time, which changes every 128 s
//   shuffle{LIST}             Each of the previous block's digits moves the step at its position to the front
//   permute:START{LIST}       The next arrangement in lexicographic order for each second since the time START
//   permute_daily:START{LIST} The same for each day
#pragma once

#include <map>

#include "algos/stages/stage.hpp"

namespace warpminer::chains {

using Runs = std::map<std::string_view, std::string_view>;

class Recipe {
 public:
  // Throws std::invalid_argument, with the cause.
  Recipe(std::string_view text, const Runs& runs);

  [[nodiscard]] stages::Plan plan_for(ByteView header) const;

  // The positions that the header takes from each list, as hex digits. Empty if it has no choice.
  [[nodiscard]] std::string order_for(ByteView header) const;

  // The header, changed so that it runs each step of a list once.
  [[nodiscard]] Bytes in_usual_order(Bytes header) const;

  // Whether one hash may leave some of the steps out.
  [[nodiscard]] bool has_many_paths() const;

  // In a few words.
  [[nodiscard]] std::string description(ByteView usual_header) const;

 private:
  enum class Rule : u8 { fixed, pick, pick_by_time, shuffle, permute, permute_daily };

  struct Part {
    stages::Plan steps;
    Rule rule = Rule::fixed;
    u32 start = 0;

    [[nodiscard]] std::vector<size_t> positions_for(ByteView header) const;
  };

  [[nodiscard]] bool has(Rule rule) const;
  [[nodiscard]] bool has_branches() const;

  std::vector<Part> parts_;
};

// What a hash takes of a multiprocessor, roughly.
double clocks_of(const stages::Plan& plan);

}  // namespace warpminer::chains
