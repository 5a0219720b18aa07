// The task of mining: jobs from a work source become pieces for the rig, and hits go back as shares.
#pragma once

#include "src/mining/epoch_outlook.hpp"
#include "src/mining/job_ledger.hpp"
#include "src/mining/pool_patience.hpp"
#include "src/mining/share_book.hpp"
#include "src/mining/source_inbox.hpp"
#include "src/rig/rig.hpp"
#include "src/rig/task.hpp"

namespace warpminer {

class Mining : public Task {
 public:
  // Throws std::invalid_argument for pools that cannot work.
  Mining(Rig& rig, const Settings& settings);

  std::optional<ExitStatus> step(double now) override;
  void say_why_it_ends() const override;
  void finish() override;
  [[nodiscard]] int fd() const override { return inbox_.fd(); }
  void describe(Status& status, double now) const override;
  bool switch_pool(std::optional<size_t> pool) override;

  void check(const Settings& settings) const override;

  // Settings without pools, which are a demo's, keep the present ones.
  void reload(const Settings& settings) override;

 private:
  void take_messages_and_verdicts(const SourceInbox::News& news, double now);
  void load(const Algorithm& algorithm);
  void count_waiting(double now);
  void start_job(JobPtr job, double now);
  std::optional<Piece> next_piece(u64 most);
  void announce_order(ByteView message);
  [[nodiscard]] bool reaches_shares_limit(u64 shares) const;
  void take_hit(Share share);
  void report_pace(double now);
  void set_algorithms_aside();
  [[nodiscard]] bool has_other_pool(bool counts_failed) const;
  bool watch_datasets(double now);  // false if the run must end
  void ask_for_more_work(double now);
  void log_rates(double now);
  void load_first_algorithm();

  enum class Ending : u8 { none, no_device, no_room, device_given_up, time_limit, shares_limit };
  [[nodiscard]] Ending reason_to_end(double now) const;

  Rig& rig_;
  Settings settings_;
  SourceInbox inbox_;
  std::unique_ptr<WorkSource> source_;  // null once the run has ended
  std::vector<PoolStatus> last_pools_;
  std::vector<const Algorithm*> set_aside_;
  std::map<PoolId, std::string> pools_aside_;
  PoolPatience patience_;
  EpochOutlook outlook_;
  std::optional<GaveUp> gave_up_;
  Ending ending_ = Ending::none;

  JobPtr job_;
  JobLedger ledger_;
  std::optional<double> used_up_at_;  // when the last of the job was handed out
  double next_work_request_ = 0;
  double started_;
  ShareBook shares_;
  double waiting_since_;
  double waited_seconds_ = 0;
  bool ever_had_work_ = false;

  double next_pace_report_ = 0;
  double next_trial_ = 0;
  double next_rate_lines_;
  std::optional<u64> announced_height_;
  std::string announced_order_;
  bool warned_of_exhaustion_ = false;
};

}  // namespace warpminer
