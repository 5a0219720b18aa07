#include "stratum/refusal.hpp"

#include "base/text.hpp"

namespace warpminer {

bool is_approval(const Json& reply) { return reply["result"].boolean() == true && reply["error"].is_null(); }

std::string refusal_text(const Json& reply) {
  const Json error = reply["error"];
  for (const Json& place : {error[1], error["message"], error, reply["reject-reason"]}) {
    if (const auto text = place.string()) return std::string(*text);
  }
  return error.is_null() ? "" : error.dump();
}

Refusal classify_refusal(std::string_view text) {
  static constexpr std::pair<std::string_view, Refusal> phrases[]{
      {"stale", Refusal::stale},
      {"job not found", Refusal::stale},
      {"invalid job", Refusal::stale},
      {"unknown-work", Refusal::stale},
      {"duplicate", Refusal::duplicate},
      {"low diff", Refusal::too_easy},
      {"above target", Refusal::too_easy},
      {"invalid share", Refusal::too_easy},
      {"high-hash", Refusal::too_easy},
      {"time", Refusal::bad_time},
      {"unauthorized", Refusal::not_logged_in},
      {"not subscribed", Refusal::not_logged_in},
  };
  const std::string lower = lower_case(text);
  for (const auto& [phrase, refusal] : phrases) {
    if (lower.find(phrase) != std::string::npos) return refusal;
  }
  return Refusal::other;
}

}  // namespace warpminer
