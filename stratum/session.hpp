// One conversation with one server, from dialling to its end. Sessions never block: one thread steps them all.
// `now` is always a reading of monotonic_seconds().
#pragma once

#include <stdexcept>

#include "stratum/pool_memory.hpp"
#include "stratum/work_source.hpp"

namespace warpminer {

// "warpminer/VERSION"
std::string_view user_agent();

// Thrown to end a session. what() is one printable line, with cause and cure.
struct SessionEnd : std::runtime_error {
  enum class Kind : u8 {
    dropped,        // the link broke, which may not happen again
    busy,           // an HTTP server, or a gateway before it, cannot answer just now
    silent,         // the server stopped talking
    stuck,          // it talks, but has no new work
    misunderstood,  // it does not speak this protocol or dialect, but may speak another
    failed,         // trying again at once would not help
    bad_settings,   // trying again would never help
  };

  SessionEnd(Kind how, const std::string& cause) : std::runtime_error(cause), kind(how) {}

  Kind kind;
  std::string provoked_by;  // the optional method on which the server seems to have hung up
  double ban_seconds = 0;   // for which the server will not have the miner back
};

// Thrown to end a session whose server sends the miner elsewhere.
struct Redirect {
  PoolAddress address;
  double wait_seconds = 0;
};

// One way to talk to a pool.
struct Route {
  PoolAddress address;  // its protocol is decided
  std::string_view dialect;
  bool tentative = false;  // others are yet to be tried, so a greeting that is not understood should fail soon
  bool guessed = false;    // it is one of several dialects, and has yet to bring a job
  bool follow_stratum_offer = false;
};

// A session's settings, and its way to the outside.
class SessionContext {
 public:
  using Level = SourceMessage::Level;

  SessionContext(PoolSettings pool_settings, PoolId pool_id, SourceListener listener);

  PoolSettings settings;
  const PoolId id;
  PoolMemory memory;

  void announce(JobPtr job) const { listener_(NewJob{std::move(job)}); }
  void announce_no_work() const { listener_(NoWork{}); }
  void judge(Verdict verdict) const { listener_(std::move(verdict)); }
  void say(Level level, std::string text) const { listener_(SourceMessage{level, std::move(text)}); }

  // Logs traffic, if that was asked for. The direction is '>' to the server and '<' from it.
  void dump(char direction, std::string_view text) const;

  // A server's text, printable and without our secrets, which servers do repeat.
  [[nodiscard]] std::string quote(std::string_view text, size_t max_bytes = 200) const;

 private:
  SourceListener listener_;
};

// For a share whose session is gone.
Verdict orphaned(Share share);

// A number that no other session has.
u64 new_session_number();

class Session {
 public:
  virtual ~Session() = default;

  // Does whatever can be done now. Throws SessionEnd or Redirect.
  virtual void step(double now) = 0;

  // Any share of this pool, even of an earlier session. Each gets one verdict, at the latest from the destructor.
  virtual void submit(Share share, double now) = 0;

  [[nodiscard]] virtual size_t shares_in_flight() const = 0;

  virtual void want_more_work() {}

  // Call it whenever the rate is known anew. A pool that has a use for it is told now and then.
  virtual void report_rate(double /*hashes_per_second*/, double /*now*/) {}

  // False if there is no way to ask.
  virtual bool suggest_difficulty(double /*difficulty*/, double /*now*/) { return false; }
};

}  // namespace warpminer
