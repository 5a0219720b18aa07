// The jobs and the difficulty that a pool has set on one connection, and what they mean for its shares.
#pragma once

#include "stratum/session.hpp"

namespace warpminer {

class JobFeed {
 public:
  explicit JobFeed(SessionContext& context);

  // For the jobs that arrive after it, and for the running one if it is higher and the pool is known to want that.
  void set_difficulty(double difficulty);
  void set_target(const Target& target);

  // The feed fills in the pool, the session and the targets.
  template <std::derived_from<Job> SomeJob>
  void add(SomeJob job) {
    const bool clean = job.clean;
    take([job = std::move(job)] { return std::make_shared<SomeJob>(job); }, clean);
  }

  // The pool has no work until its next job.
  void withdraw();

  // Jobs are held back until the login has succeeded.
  void open() { open_ = true; }

  // Announces the latest job, if it or its target is news. Of jobs that arrive together, only the last is worth
  // starting.
  void flush();

  [[nodiscard]] bool has_announced() const { return announced_ != nullptr; }

  // Empty until the pool has set one.
  [[nodiscard]] std::optional<double> difficulty() const { return is_set_ ? std::optional(next_.value) : std::nullopt; }

  // Why the share should not be sent. Empty if it should, and then its job is one of this feed's.
  [[nodiscard]] std::string_view objection_to(const Share& share) const;

  // Completes the pool's verdict with what has changed since the share's job. Call flush() first.
  void review(Verdict& verdict);

 private:
  struct Difficulty {
    double value = 0;
    Target target;
  };
  using JobMaker = std::function<std::shared_ptr<Job>()>;

  void take(JobMaker maker, bool clean);
  void set(const Difficulty& difficulty);
  [[nodiscard]] Target unit() const { return context_.settings.algorithm->pool.unit(); }
  [[nodiscard]] Target target_of(const Difficulty& difficulty, double multiplier) const;
  [[nodiscard]] bool misses(const Share& share, const Difficulty& difficulty) const;

  SessionContext& context_;
  const u64 session_ = new_session_number();
  u64 generation_ = 0;

  Difficulty next_;
  Difficulty running_;
  std::optional<Difficulty> before_;  // the job's before the running one, which ckpool holds to for one job more
  bool is_set_ = false;

  JobMaker make_latest_;
  JobPtr announced_;
  bool open_ = false;
  bool is_news_ = false;
  bool voids_earlier_ = true;

  int jobs_overtaken_ = 0;  // whose shares came too late, since one was accepted
  std::string last_overtaken_;
};

}  // namespace warpminer
