// Where jobs come from and shares go. A source runs on a thread of its own, prints nothing and knows no device.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "stratum/job.hpp"
#include "stratum/pool_settings.hpp"
#include "stratum/refusal.hpp"

namespace warpminer {

// Replaces the job being searched. Its pool and its algorithm may differ from the last one's.
struct NewJob {
  JobPtr job;
};

// Stop searching until the next job.
struct NoWork {};

// Every submitted share gets exactly one, at the latest when the source is destroyed.
struct Verdict {
  enum class Outcome : u8 { accepted, refused, stale, unanswered };

  Share share;
  Outcome outcome = Outcome::unanswered;
  bool from_pool = false;  // false if the share was never sent, or no answer came
  std::string reason;      // printable; may be empty
  double seconds = 0;      // from sending to the answer
  Refusal refusal = Refusal::unknown;

  // Whether it tells anything of the pool. It does not if the share was never sent, or a change overtook it.
  bool counts = false;

  std::string pool = "(removed)";  // its name, unless a reload has long since removed it

  [[nodiscard]] bool may_be_too_easy() const {
    return outcome == Outcome::refused &&
           (refusal == Refusal::too_easy || refusal == Refusal::wrong_hash || refusal == Refusal::unknown);
  }
};

// One finished, printable line for the log: connections, difficulty, failures with their cure, the pool's messages.
// Shares and jobs get none. `protocol` lines come only with PoolSettings::protocol_dump.
struct SourceMessage {
  enum class Level : u8 { protocol, debug, info, notice, warning, error };

  Level level = Level::info;
  std::string text;
};

// The only pool has used up its retries, or no pool can work as it is set up. The cause has been given as a message.
struct GaveUp {
  bool bad_settings = false;  // such as a coinbase address that the node refuses
};

using SourceEvent = std::variant<NewJob, NoWork, Verdict, SourceMessage, GaveUp>;

// Called from the source's thread. It should queue the event and return.
using SourceListener = std::function<void(SourceEvent)>;

// What the rig does on the job's algorithm.
struct RigPace {
  const Algorithm* algorithm = nullptr;
  double hashes_per_second = 0;
  double most_shares_per_second = 0;  // of more, it looks only for the better ones
};

struct PoolStatus {
  enum class State : u8 { disabled, idle, connecting, ready, failed };

  PoolId id = 0;
  std::string name;
  std::string url;
  std::string user;
  const Algorithm* algorithm = nullptr;
  State state = State::idle;
  bool active = false;  // its jobs are the ones announced; true of one pool, if any is enabled
  std::string last_error;
  std::optional<double> seconds_since_error;  // empty once a new connection has brought work
  JobPtr job;                                 // the latest, while ready
  std::string_view dialect;                   // of Stratum, likewise
  double login_seconds = 0;                   // from the last dial to its first job

  u64 accepted = 0;
  u64 refused = 0;
  u64 stale = 0;
  u64 unanswered = 0;
  u64 blocks = 0;
  u64 disconnects = 0;
  double best_difficulty = 0;
  double ping_seconds = 0;     // of the last answered share
  double mining_seconds = 0;   // active, with work
  double waiting_seconds = 0;  // active, without
  std::optional<double> seconds_since_share;
  std::string extranonce2;  // of the last answered share, in hex
  size_t extranonce2_size = 0;

  size_t group = 0;
  size_t group_id = 0;      // unlike its number, it outlasts a reload. With `id`, it names the pool for the whole run
  bool preferred = false;   // the first pool, or the one that the operator or a rotation chose; the others are backups
  std::string set_aside;    // why the rig cannot mine it just now, if so
  bool over_limit = false;  // not mined, under --max-diff or --max-rate
  u64 unpaid = 0;           // shares that it refused or left unanswered, and that no change had overtaken
  u64 lost_blocks = 0;      // found, and not accepted
  std::string last_loss;    // why the latest of either was not paid for
  u64 redirects = 0;        // to another server, followed or not
  std::string last_redirect;  // "to URL", and why the miner stayed, if it did
};

// Any thread may call these, and none of them waits for the network. Destroying a source gives the shares in flight
// up to a second to be answered; the listener is called until the destructor returns.
class WorkSource {
 public:
  virtual ~WorkSource() = default;

  // Goes only to the connection that issued the share's job.
  virtual void submit(Share share) = 0;

  // A hint that the latest job's last roll is being searched. Only getwork can act on it.
  virtual void want_more_work() {}

  // Call it every second or so, once the rate is steady.
  virtual void report_pace(const RigPace& pace) = 0;

  // The pools of these algorithms are not mined, until a later call leaves theirs out.
  virtual void set_aside(std::vector<const Algorithm*> algorithms) = 0;

  // The same for single pools, each with the words that follow "is set aside" in the log.
  virtual void set_pools_aside(std::map<PoolId, std::string> pools) = 0;

  // Unchanged pools keep their connections and counts. Throws as open_work_source(), and then changes nothing.
  virtual void reconfigure(std::vector<PoolSettings> pools) = 0;

  // In the order of the settings.
  [[nodiscard]] virtual std::vector<PoolStatus> pools() const = 0;

  // Makes this pool the preferred one. False if there is none such, or it is disabled.
  virtual bool switch_pool(size_t index) = 0;
};

// Starts on the first enabled pool, and fails over in order. Throws std::invalid_argument, with cause and cure, for
// settings that cannot work.
std::unique_ptr<WorkSource> open_work_source(std::vector<PoolSettings> pools, SourceListener listener);

}  // namespace warpminer
