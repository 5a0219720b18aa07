// The miner's requests on one connection, the replies that it awaits, and how far the login has come.
#pragma once

#include <deque>
#include <map>

#include "stratum/allowance.hpp"
#include "stratum/client/job_feed.hpp"

namespace warpminer {

struct Request {
  std::string_view method;
  Json params;
  Json shown_params;  // for the log, if `params` hold the password
  Json members;       // any others that the message has beside its params
  std::string_view params_key = "params";
};

class Conversation {
 public:
  using OnReply = std::function<void(const Json& reply)>;
  enum class Phase : u8 { greeting, logging_in, mining };

  Conversation(SessionContext& pool, Route by_route);

  SessionContext& context;
  const Route route;
  JobFeed feed;

  // For dialects.

  // A step of the login. Its reply is taken even if its id is wrong.
  void request(const Request& request, OnReply on_reply);

  // A request that the pool need not know or answer. False if it has hung up on it before, and then nothing is sent.
  bool offer(const Request& request, OnReply on_reply = {});

  u64 send(const Request& request);  // returns its id
  void tell(const Json& message);    // as it is

  // For the log lines that a pool can cause at will. Some are dropped if they come too fast.
  void say_sparingly(SourceMessage::Level level, std::string text);
  void show_message(SourceMessage::Level level, const Json& text);  // throws Malformed

  [[nodiscard]] double now() const { return now_; }
  [[nodiscard]] double seconds_since_sending() const { return now_ - last_written_; }
  [[nodiscard]] std::string password() const;
  [[nodiscard]] std::string reason_in(const Json& reply) const;
  void understood();  // the server speaks this dialect
  void logged_in();
  [[nodiscard]] SessionEnd refusal_of_greeting(const Json& reply);
  [[nodiscard]] SessionEnd refusal_of_login(const Json& reply) const;
  [[nodiscard]] SessionEnd unminable(std::string_view cause) const;

  // For the client.

  void set_time(double now) { now_ = now; }
  [[nodiscard]] Phase phase() const { return phase_; }
  [[nodiscard]] bool is_on_trial() const { return route.guessed && !feed.has_announced(); }
  void answer(const Json& call, const std::optional<Json>& result);

  // Each is false if no such request waits. An id of 0 is none.
  bool take_reply(u64 id, const Json& reply);
  bool take_reply_to_login(const Json& reply);

  [[nodiscard]] SessionEnd explain_hang_up() const;
  [[nodiscard]] SessionEnd explain_silence(double seconds) const;

  // What is left to send of the oldest line; empty if all is sent.
  [[nodiscard]] std::string_view output() const { return output_.empty() ? std::string_view() : output_.front(); }
  void sent(size_t bytes);
  [[nodiscard]] size_t unsent_bytes() const { return unsent_bytes_; }
  [[nodiscard]] u64 total_bytes() const { return total_bytes_; }

 private:
  struct Awaited {
    std::string_view method;
    OnReply on_reply;
    bool optional = false;
    double time = 0;
  };

  struct RefusedOffer {
    u64 id;
    std::string_view method;
    double time;
  };

  void write(const Json& message);
  [[nodiscard]] std::string server() const { return route.address.host_and_port(); }

  double now_ = 0;
  double last_written_ = 0;
  Allowance log_lines_{20, 0.5};
  Phase phase_ = Phase::greeting;
  std::optional<SessionEnd> refused_greeting_;
  std::optional<RefusedOffer> refused_offer_;
  u64 next_id_ = 1;
  u64 last_answered_ = 0;
  std::map<u64, Awaited> awaited_;
  std::deque<std::string> output_;
  size_t unsent_bytes_ = 0;
  u64 total_bytes_ = 0;
};

}  // namespace warpminer
