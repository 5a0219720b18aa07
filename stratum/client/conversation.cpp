#include "stratum/client/conversation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "stratum/fields.hpp"

namespace warpminer {
namespace {

using Kind = SessionEnd::Kind;

}  // namespace

Conversation::Conversation(SessionContext& pool, Route by_route)
    : context(pool), route(std::move(by_route)), feed(pool) {}

void Conversation::write(const Json& message) {
  output_.push_back(message.dump() + '\n');
  unsent_bytes_ += output_.back().size();
  total_bytes_ += output_.back().size();
  last_written_ = now_;
}

void Conversation::sent(size_t bytes) {
  unsent_bytes_ -= bytes;
  if (output_.front().erase(0, bytes).empty()) output_.pop_front();
}

u64 Conversation::send(const Request& request) {
  Json message = Json::object({{"id", next_id_}, {"method", request.method}, {request.params_key, request.params}});
  for (const auto& [key, value] : request.members.members()) message.set(key, value);
  write(message);
  if (context.settings.protocol_dump) {
    if (!request.shown_params.is_null()) message.set(request.params_key, request.shown_params);
    context.dump('>', message.dump());
  }
  return next_id_++;
}

void Conversation::tell(const Json& message) {
  write(message);
  context.dump('>', message.dump());
}

void Conversation::answer(const Json& call, const std::optional<Json>& result) {
  tell(Json::object({{"id", call["id"]},
                     {"result", result},
                     {"error", result ? Json() : Json::array({20, "Not supported", nullptr})}}));
}

void Conversation::request(const Request& request, OnReply on_reply) {
  awaited_[send(request)] = {request.method, std::move(on_reply)};
}

bool Conversation::offer(const Request& request, OnReply on_reply) {
  if (context.memory.unwelcome.contains(request.method)) return false;
  std::erase_if(awaited_, [&](const auto& entry) { return entry.second.method == request.method; });
  awaited_[send(request)] = {request.method, std::move(on_reply), true, now_};
  return true;
}

bool Conversation::take_reply(u64 id, const Json& reply) {
  if (id < next_id_) last_answered_ = std::max(last_answered_, id);
  const auto awaited = awaited_.extract(id);
  if (!awaited) return false;
  const Awaited& request = awaited.mapped();
  if (request.optional && reply["result"].boolean() != true) refused_offer_ = {id, request.method, now_};
  if (request.on_reply) request.on_reply(reply);
  return true;
}

bool Conversation::take_reply_to_login(const Json& reply) {
  const auto step = std::ranges::find_if(awaited_, [](const auto& entry) { return !entry.second.optional; });
  return step != awaited_.end() && take_reply(step->first, reply);
}

void Conversation::say_sparingly(SourceMessage::Level level, std::string text) {
  if (log_lines_.take(1, now_)) context.say(level, std::move(text));
}

void Conversation::show_message(SourceMessage::Level level, const Json& text) {
  const auto words = text.string();
  if (!words) throw Malformed("the message is not a string");
  say_sparingly(level, "Message from the pool: " + context.quote(*words, 500));
}

std::string Conversation::password() const {
  return context.settings.may_log_in_to(route.address) ? context.settings.password.reveal() : "";
}

void Conversation::understood() { phase_ = std::max(phase_, Phase::logging_in); }

void Conversation::logged_in() {
  phase_ = Phase::mining;
  feed.open();
}

std::string Conversation::reason_in(const Json& reply) const {
  const std::string reason = context.quote(refusal_text(reply));
  return reason.empty() ? "no reason given" : reason;
}

SessionEnd Conversation::refusal_of_greeting(const Json& reply) {
  const Refusal refusal = classify_refusal(refusal_text(reply));
  const bool passing = is_the_pools_state(refusal);
  const std::string cure = passing ? std::string(cure_for(refusal))
                                   : fmt::format("check that this port is for {}", context.settings.algorithm->name);
  return refused_greeting_.emplace(
      passing ? Kind::failed : Kind::misunderstood,
      fmt::format("{} refused the subscription ({}): {}", server(), reason_in(reply), cure));
}

SessionEnd Conversation::refusal_of_login(const Json& reply) const {
  const Refusal refusal = classify_refusal(refusal_text(reply));
  return {Kind::failed,
          fmt::format("Stratum authentication failed: {} refused the login ({}): {}", server(), reason_in(reply),
                      cure_for(is_the_pools_state(refusal) ? refusal : Refusal::bad_login))};
}

SessionEnd Conversation::unminable(std::string_view cause) const {
  return {phase_ == Phase::mining && !is_on_trial() ? Kind::failed : Kind::misunderstood,
          fmt::format("cannot mine on {}, as {}: check that this port is for {}", server(), cause,
                      context.settings.algorithm->name)};
}

SessionEnd Conversation::explain_silence(double seconds) const {
  if (phase_ == Phase::greeting && refused_greeting_) return *refused_greeting_;
  return {
      phase_ == Phase::greeting ? Kind::misunderstood : Kind::failed,
      fmt::format("{} did not answer the login within {:g} s: check that this is its Stratum port", server(), seconds)};
}

SessionEnd Conversation::explain_hang_up() const {
  if (phase_ == Phase::greeting) {
    if (refused_greeting_) return *refused_greeting_;
    return {Kind::misunderstood,
            fmt::format("{} hung up without an answer: {}", server(),
                        route.address.tls ? "check that this is its Stratum port"
                                          : fmt::format("if this is a TLS port, write stratum+ssl://{}", server()))};
  }
  SessionEnd end(Kind::dropped, fmt::format("Stratum connection interrupted: {} hung up", server()));
  if (phase_ == Phase::logging_in) {
    end = {Kind::failed, fmt::format("Stratum authentication failed: {} hung up at the login: {}", server(),
                                     cure_for(Refusal::bad_login))};
  }
  constexpr double soon_after_seconds = 3;
  constexpr double right_after_seconds = 1;
  if (refused_offer_ && refused_offer_->id == last_answered_ && now_ < refused_offer_->time + right_after_seconds) {
    end.provoked_by = refused_offer_->method;
    return end;
  }
  for (const auto& [id, awaited] : awaited_) {
    if (awaited.optional && id > last_answered_ && now_ < awaited.time + soon_after_seconds) {
      end.provoked_by = awaited.method;
      break;
    }
  }
  return end;
}

}  // namespace warpminer
