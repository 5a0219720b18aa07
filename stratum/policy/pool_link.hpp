// Keeps one pool connected for as long as it is wanted, and knows how it stands. It touches no socket and reads no
// clock.
#pragma once

#include "stratum/policy/dialer.hpp"
#include "stratum/policy/difficulty_advisor.hpp"
#include "stratum/policy/pool_health.hpp"
#include "stratum/policy/redial.hpp"
#include "stratum/policy/routes.hpp"
#include "stratum/policy/scale_learner.hpp"
#include "stratum/rpc/block_outbox.hpp"

namespace warpminer {

class PoolLink {
 public:
  // What the list of pools asks of this one.
  struct Role {
    bool wanted = false;  // an unwanted pool is closed once its last shares are answered
    bool mined = false;
    bool alone = false;  // there is no other pool
  };

  // The listener gets verdicts and messages, but no jobs.
  PoolLink(PoolSettings settings, PoolId id, Dialer& dialer, SourceListener listener, double now);
  PoolLink(const PoolLink&) = delete;
  PoolLink& operator=(const PoolLink&) = delete;
  ~PoolLink();

  [[nodiscard]] PoolId id() const { return context_.id; }
  [[nodiscard]] const PoolSettings& settings() const { return context_.settings; }

  // They must be able to share the connection.
  void set_settings(PoolSettings settings) { context_.settings = std::move(settings); }
  void set_role(Role role, double now);
  void set_pace(const RigPace& pace);

  void step(double now);
  void submit(Share share, double now);
  void want_more_work();

  [[nodiscard]] Standing standing(double now) const;
  [[nodiscard]] double relapsed_at() const { return health_.relapsed_at(); }

  // It is not trusted, and it would be unwise to wait until it is.
  [[nodiscard]] bool in_trouble(double now) const;

  // Forgets its failures, and tries again at once. One that has given up needs revive() too.
  void pardon(double now);
  void revive() { gave_up_.reset(); }

  [[nodiscard]] std::optional<GaveUp> gave_up() const { return gave_up_; }
  [[nodiscard]] size_t shares_in_flight() const;
  [[nodiscard]] u64 shares_answered() const { return answered_; }
  [[nodiscard]] const JobPtr& job() const { return job_; }
  [[nodiscard]] bool speaks_stratum() const {
    return routes_.current().address.protocol == PoolAddress::Protocol::stratum;
  }

  [[nodiscard]] PoolStatus status(double now) const;

 private:
  void dial(double now);
  void step_outbox(double now);
  void step_session(double now);
  [[nodiscard]] std::string describe(const PoolHealth::Trouble& trouble) const;
  void complain(const std::string& cause, bool is_news);

  bool hang_up(double now);  // true if the session was fruitful
  void follow(const Redirect& redirect, double now);
  void end_session(SessionEnd end, double now);
  void fail(const SessionEnd& end, bool redials_soon, double now);

  void handle(SourceEvent event);
  void take_job(JobPtr job);
  void apply_network_limits(const Job& job);
  void judge(const Verdict& verdict);
  void count(const Verdict& verdict);

  Dialer& dialer_;
  SourceListener listener_;
  SessionContext context_;
  Routes routes_{context_.settings};
  Redial redial_{context_.settings};
  PoolHealth health_;
  ScaleLearner scale_{context_};
  DifficultyAdvisor advisor_{context_};

  PoolStatus status_;
  u64 answered_ = 0;
  std::optional<double> last_share_time_;
  std::optional<double> last_error_time_;
  Verdict last_unpaid_;
  double now_;

  Role role_;
  double unwanted_since_ = 0;
  double waiting_since_ = 0;  // for a job
  bool failed_ = false;       // since it last had a job
  bool was_stuck_ = false;    // and has sent no second job since
  std::optional<GaveUp> gave_up_;

  // Of the current session.
  JobPtr job_;
  double last_new_job_ = 0;
  bool over_limit_ = false;
  bool hides_difficulty_ = false;

  // Last, since they report to the members above when they are destroyed.
  std::optional<BlockOutbox> outbox_;  // a found block outlives any session
  std::unique_ptr<Session> session_;
};

}  // namespace warpminer
