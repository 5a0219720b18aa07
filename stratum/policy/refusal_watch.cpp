#include "stratum/policy/refusal_watch.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "stratum/refusal.hpp"

namespace warpminer {
namespace {

using Outcome = Verdict::Outcome;

// Pools let a share fall a little short.
constexpr double tolerance = 1.02;

// NOMP says "low difficulty share of 1.8e-7". Zero if the reason has no such number.
double stated_difficulty(std::string_view reason) {
  constexpr std::string_view lead = "share of ";
  const size_t at = reason.find(lead);
  double difficulty = 0;
  if (at != std::string_view::npos) {
    std::from_chars(reason.data() + at + lead.size(), reason.data() + reason.size(), difficulty);
  }
  return std::isnormal(difficulty) ? difficulty : 0;
}

std::string scale_cure(double multiplier) {
  return fmt::format("it probably counts difficulty on another scale, so add -m {:.5g}", multiplier);
}

}  // namespace

void RefusalWatch::record(const Verdict& verdict, bool excused) {
  const bool was_sent = verdict.from_pool || verdict.seconds > 0;
  if (!was_sent || excused) return;
  const double margin = verdict.share.difficulty() / verdict.share.job->difficulty;
  if (verdict.outcome == Outcome::accepted) {
    streak_ = 0;
    accepted_++;
    least_accepted_margin_ = std::min(least_accepted_margin_, margin);
    return;
  }
  streak_++;
  last_outcome_ = verdict.outcome;
  last_reason_ = verdict.reason;
  if (verdict.outcome == Outcome::refused) record_refusal(verdict, margin);
}

void RefusalWatch::record_refusal(const Verdict& verdict, double margin) {
  const Refusal refusal = classify_refusal(verdict.reason);
  if (refusal != Refusal::too_easy && refusal != Refusal::other) return;
  too_easy_++;
  most_refused_margin_ = std::max(most_refused_margin_, margin);
  if (const double stated = stated_difficulty(verdict.reason); stated > 0) {
    least_disagreement_ = std::min(least_disagreement_, verdict.share.difficulty() / stated);
    most_disagreement_ = std::max(most_disagreement_, verdict.share.difficulty() / stated);
  }
}

// With a wrong scale there is a line: every share below it is refused, and every one above it accepted.
std::optional<double> RefusalWatch::better_multiplier() const {
  const bool has_line = accepted_ > 0 && too_easy_ >= 4 && most_refused_margin_ <= least_accepted_margin_ * tolerance;
  if (!has_line || settings_.address.protocol != PoolAddress::Protocol::stratum) return std::nullopt;
  return std::exp2(std::ceil(std::log2(most_refused_margin_)));
}

std::optional<std::string> RefusalWatch::take_hint() {
  const std::optional<double> multiplier = better_multiplier();
  if (hinted_ || !multiplier || accepted_ + too_easy_ < 20) return std::nullopt;
  hinted_ = true;
  return fmt::format("The pool refused the easiest {} of {} shares: {}", too_easy_, accepted_ + too_easy_,
                     scale_cure(*multiplier));
}

std::optional<std::string> RefusalWatch::take_failure() {
  if (streak_ < fatal_streak) return std::nullopt;
  streak_ = 0;
  if (last_outcome_ == Outcome::unanswered) {
    return fmt::format("{} shares in a row got no answer: the pool may be overloaded, so add a second one with -o",
                       fatal_streak);
  }
  return fmt::format("{} shares in a row were refused ({}): {}", fatal_streak,
                     last_reason_.empty() ? "no reason given" : last_reason_, cure());
}

std::string RefusalWatch::cure() const {
  switch (classify_refusal(last_reason_)) {
    case Refusal::stale:
      return "the pool does not know its own latest job, so try another server";
    case Refusal::duplicate:
      return "the pool may be giving several miners the same work, so try another server";
    case Refusal::bad_time:
      return "the pool does not accept its own job's time, so try another server";
    case Refusal::not_logged_in:
      return "check the wallet or user after -u, and the password after -p";
    case Refusal::too_easy:
    case Refusal::other:
      break;
  }
  const bool stated = most_disagreement_ > 0;
  if (stated && most_disagreement_ <= least_disagreement_ * tolerance && least_disagreement_ > tolerance) {
    return scale_cure(most_disagreement_);
  }
  if (const std::optional<double> multiplier = better_multiplier()) return scale_cure(*multiplier);
  if (accepted_ > 0 && classify_refusal(last_reason_) == Refusal::other) {
    return "it took earlier ones, so see its notices, and add a second pool with -o";
  }
  const bool may_be_scale = !stated && settings_.address.protocol == PoolAddress::Protocol::stratum;
  return fmt::format("its algorithm is probably not {}, so check -a and the port{}", settings_.algorithm->name,
                     may_be_scale ? "; if they are right, its difficulty has another scale, such as -m 256" : "");
}

}  // namespace warpminer
