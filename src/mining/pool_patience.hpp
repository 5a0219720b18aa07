// Decides what becomes of a pool whose datasets keep the rig from mining: they fit no card, or change all the time.
#pragma once

#include <functional>
#include <map>

#include "src/channel/platform.hpp"
#include "stratum/job.hpp"

namespace warpminer {

class PoolPatience {
 public:
  // The rig, as it stands with the present job.
  struct Sight {
    PoolId pool = 0;
    u64 epoch = 0;
    double part_building = 0;  // of its devices
    bool fits_none = false;
    bool is_for_each_block = false;  // so the next epochs come by themselves
  };

  struct Verdict {
    std::string warning;
    bool ends_run = false;
  };

  explicit PoolPatience(const FaultPolicy& policy) : policy_(policy) {}

  // Call it several times a second. `has_other_pool` tells whether one is left that is not set aside.
  Verdict watch(const std::optional<Sight>& sight, const std::function<bool()>& has_other_pool, double now);

  // Each with how long and why, to follow the words "is set aside".
  [[nodiscard]] std::map<PoolId, std::string> set_aside(double now) const;

  // For an operator's order, or new settings.
  void forgive() { rests_.clear(); }

  // For when no other pool gives work.
  void cut_rests_short(double now);

 private:
  struct Rest {
    double seconds = 0;
    double until = 0;
    std::string why;
  };

  // What a pool's epochs have cost since `began`.
  struct Cost {
    double began = 0;
    int changes = 0;
    int blocks = 0;  // new ones, each with its table, which are no changes
    double lost_seconds = 0;
  };

  Verdict weigh_changes(PoolId pool, const std::function<bool()>& has_other_pool, double now);
  void rest(PoolId pool, std::string_view why, double now);

  FaultPolicy policy_;
  std::map<PoolId, Rest> rests_;
  std::optional<Sight> last_;
  u64 first_epoch_ = 0;  // of the present pool
  double watched_at_ = 0;
  double unfit_seconds_ = 0;
  Cost cost_;
};

}  // namespace warpminer
