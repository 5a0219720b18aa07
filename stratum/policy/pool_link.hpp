// Keeps one pool connected for as long as it is wanted: sessions, retries, redirects, health and counts.
#pragma once

#include "stratum/policy/refusal_watch.hpp"
#include "stratum/session.hpp"

namespace warpminer {

class BlockOutbox;

class PoolLink {
 public:
  // The listener gets verdicts and messages, but no jobs. `alone`: there is no other pool.
  PoolLink(PoolSettings settings, size_t index, bool alone, SourceListener listener);
  PoolLink(const PoolLink&) = delete;
  PoolLink& operator=(const PoolLink&) = delete;
  ~PoolLink();

  [[nodiscard]] const PoolSettings& settings() const { return context_.settings; }

  // An unwanted pool is closed once its last shares are answered.
  void set_wanted(bool wanted, double now);

  void step(double now);
  void watch(Waiter& waiter) const;
  void submit(Share share, double now);
  void want_more_work();

  // It has a job to mine.
  [[nodiscard]] bool usable() const { return job_ && !over_limit_; }

  // It is not usable, and it would be unwise to wait for it.
  [[nodiscard]] bool in_trouble(double now) const;

  // It is usable, and any failure is long enough ago to leave a working pool for it.
  [[nodiscard]] bool trusted(double now) const;

  // Forgets its failures, and tries again at once.
  void pardon(double now);

  [[nodiscard]] std::optional<GaveUp> gave_up() const { return gave_up_; }
  [[nodiscard]] size_t shares_in_flight() const;
  [[nodiscard]] u64 shares_answered() const { return answered_; }
  [[nodiscard]] const JobPtr& job() const { return job_; }

  [[nodiscard]] PoolStatus status(double now) const;

 private:
  [[nodiscard]] bool needs_dialling() const { return wanted_ && !session_ && !gave_up_; }
  void dial(double now);
  void check_health(double now);
  void hang_up(double now);
  void follow(const Redirect& redirect, double now);
  void fail(const SessionEnd& end, double now);

  void handle(SourceEvent event);
  void take_job(JobPtr job);
  void count(const Verdict& verdict);
  void apply_network_limits(const Job& job);

  SourceListener listener_;
  SessionContext context_;
  const bool alone_;
  RefusalWatch refusals_;
  PoolStatus status_;
  u64 answered_ = 0;
  std::optional<double> last_share_time_;
  double now_ = 0;

  bool wanted_ = false;
  double wanted_changed_ = 0;
  double waiting_since_ = 0;  // for a job
  double next_dial_ = 0;
  std::optional<PoolAddress> redirect_;  // for the next session only
  int redirects_ = 0;                    // in a row, with no mining between them
  int failures_ = 0;                     // in a row
  bool failed_ = false;                  // since it last had a job
  int relapses_ = 0;                     // times that it had work and then failed, since its last accepted share
  bool on_probation_ = false;
  bool was_stuck_ = false;
  std::optional<GaveUp> gave_up_;

  // Of the current session.
  double dialled_ = 0;
  bool redirected_ = false;
  JobPtr job_;
  double usable_since_ = 0;
  double last_new_job_ = 0;
  bool over_limit_ = false;

  // Last, since they report to the members above when they are destroyed.
  std::unique_ptr<BlockOutbox> outbox_;  // solo mining only: a found block outlives any session
  std::unique_ptr<Session> session_;
};

}  // namespace warpminer
