#include "stratum/refusal.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/text.hpp"

namespace warpminer {
namespace {

using enum Refusal;

struct Phrase {
  Refusal refusal;
  std::string_view words;
  std::string_view and_words;
};

// The first that matches counts.
constexpr Phrase phrases[]{
    {banned, "banned"},
    {pool_full, "server full"},
    {pool_full, "proxy full"},
    {pool_full, "pool", "full"},
    {pool_full, "limit reached"},
    {pool_trouble, "initiali"},
    {pool_trouble, "no workbase"},
    {pool_trouble, "reporting to admin"},
    {pool_trouble, "algorithm properties"},
    {pool_trouble, "not ready"},
    {pool_trouble, "internal"},
    {stale, "stale"},
    {stale, "job", "not found"},
    {stale, "job", "expired"},
    {stale, "invalid job"},
    {stale, "unknown job"},
    {stale, "unknown-work"},
    {stale, "hash not found"},
    {stale, "already solved"},
    {duplicate, "duplicate"},
    {too_easy, "low diff"},
    {too_easy, "above target"},
    {too_easy, "not below target"},
    {too_easy, "does not solve"},
    {wrong_hash, "mix", "hash"},
    {wrong_hash, "invalid share"},
    {wrong_hash, "invalid solution"},
    {wrong_hash, "high-hash"},
    {bad_form, "size"},
    {bad_form, "param"},
    {wrong_hash, "incorrect nonce"},
    {bad_form, "nonce"},
    {bad_form, "version", "mask"},
    {bad_form, "no job_id"},
    {bad_form, "no ntime"},
    {bad_form, "no username"},
    {bad_form, "request"},
    {bad_form, "hexadecimal"},
    {bad_time, "ntime"},
    {bad_time, "time roll"},
    {bad_time, "time-"},
    {bad_login, "authoriz"},
    {bad_login, "not subscribed"},
    {bad_login, "worker"},
    {bad_login, "address"},
    {bad_login, "wallet"},
    {bad_login, "user"},
    {bad_login, "login"},
};

// Stratum's own, which most servers follow.
Refusal by_code(const Json& error) {
  switch ((error.is_array() ? error[0] : error["code"]).integer().value_or(0)) {
    case 21:
      return stale;
    case 22:
      return duplicate;
    case 23:
      return too_easy;
    case 24:
    case 25:
      return bad_login;
    case -32600:
    case -32602:
      return bad_form;
    default:
      return unknown;
  }
}

}  // namespace

std::string refusal_text(const Json& reply) {
  const Json error = reply["error"];
  for (const Json& place : {error[1], error["message"], error, reply["reject-reason"], reply["result"],
                            reply["result"]["status"], reply["result"][1]}) {
    if (const auto text = place.string()) return std::string(*text);
  }
  return error.is_null() ? "" : error.dump();
}

Refusal classify_refusal(std::string_view text, const Json& reply) {
  const std::string lower = lower_case(text);
  const auto* phrase = std::ranges::find_if(phrases, [&](const Phrase& candidate) {
    return lower.find(candidate.words) != std::string::npos && lower.find(candidate.and_words) != std::string::npos;
  });
  return phrase != std::end(phrases) ? phrase->refusal : by_code(reply["error"]);
}

std::string_view cure_for(Refusal refusal) {
  switch (refusal) {
    case stale:
      return "the pool does not know its own latest job, so try another server";
    case duplicate:
      return "the pool may be giving several miners the same work, so try another server";
    case bad_time:
      return "the pool does not accept its own job's time, so try another server";
    case bad_form:
      return "the pool objects to the form of what is sent, so try another server, and report what -P shows";
    case bad_login:
      return "check the wallet or user after -u, and the password after -p";
    case banned:
      return "the pool has banned this miner for a while, so wait, or add a second pool with -o";
    case pool_full:
      return "the pool is full, so wait, or add a second pool with -o";
    case pool_trouble:
      return "the trouble is the pool's own, so wait, or add a second pool with -o";
    case too_easy:
    case wrong_hash:
    case unknown:
      break;
  }
  return "see the pool's notices or ask its operator, and add a second pool with -o";
}

// NOMP says "low difficulty share of 1.8e-7", and miningcore "low difficulty share (1.8E-07)".
double stated_difficulty(std::string_view text) {
  double difficulty = 0;
  for (const std::string_view lead : {"share of ", "share ("}) {
    const size_t at = text.find(lead);
    if (at == std::string_view::npos) continue;
    std::from_chars(text.data() + at + lead.size(), text.data() + text.size(), difficulty);
  }
  return std::isnormal(difficulty) ? std::max(difficulty, 0.0) : 0;
}

}  // namespace warpminer
