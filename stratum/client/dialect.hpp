// The words in which one connection to a pool is spoken. A dialect has no socket and no clock.
#pragma once

#include "stratum/client/conversation.hpp"

namespace warpminer {

class Dialect {
 public:
  virtual ~Dialect() = default;

  // Starts the login, whose last step is Conversation::logged_in().
  virtual void greet(Conversation& talk) = 0;

  // For a protocol whose calls and replies have another form. All that follows sees only the result.
  [[nodiscard]] virtual Json as_json_rpc(const Json& message) const { return message; }

  // Any message, before it is taken for a reply. False if it is not known. Throws Malformed to have it skipped.
  virtual bool hear(const Json& message, Conversation& talk) = 0;

  // The share's job is one that this dialect gave to the feed.
  [[nodiscard]] virtual Request submit(const Share& share, const Conversation& talk) const = 0;

  // Whether the reply to a share accepts it.
  [[nodiscard]] virtual bool approves(const Json& reply) const { return reply["result"].boolean() == true; }

  // Whether a sound pool may answer no share at all.
  [[nodiscard]] virtual bool may_give_no_verdicts() const { return false; }

  // Called many times a second once logged in, to send whatever keeps the connection open.
  virtual void keep_alive(Conversation& /*talk*/) {}

  // Called once a minute.
  virtual void report_rate(double /*hashes_per_second*/, Conversation& /*talk*/) {}

  // False if the dialect has no such request.
  virtual bool suggest_difficulty(double /*difficulty*/, Conversation& /*talk*/) { return false; }
};

using DialectFactory = std::unique_ptr<Dialect> (*)();

template <std::derived_from<Dialect> SomeDialect, auto... arguments>
std::unique_ptr<Dialect> open_dialect() {
  return std::make_unique<SomeDialect>(arguments...);
}

// A call's method, in lower case. Empty for a reply.
std::string method_of(const Json& message);

}  // namespace warpminer
