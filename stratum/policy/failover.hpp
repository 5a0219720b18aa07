// Decides which pools are connected and whose jobs are mined.
//
// The pools form a ring that starts at the preferred one. Each is connected only while all before it are in trouble, so
// a failed pool is probed while a later one is mined, and the next is dialled the moment that one fails.
#pragma once

#include "stratum/policy/pool_link.hpp"

namespace warpminer {

class Failover {
 public:
  // At least one pool is enabled.
  Failover(std::vector<PoolSettings> pools, SourceListener listener, double now);

  void step(double now);
  void watch(Waiter& waiter) const;
  void submit(Share share, double now);
  void want_more_work() { pools_[active_].link->want_more_work(); }
  void prefer(size_t index, double now);

  // Dials no more and announces nothing, but lets the shares in flight be answered. False once there are none.
  bool wind_down(double now);

  [[nodiscard]] std::vector<PoolStatus> status(double now) const;

 private:
  struct Pool {
    std::unique_ptr<PoolLink> link;
    double mining_seconds = 0;
    double waiting_seconds = 0;
  };

  [[nodiscard]] std::vector<size_t> ring_from(size_t first) const;
  void rotate_if_due(double now);
  void choose_active(double now);
  void activate(size_t index);
  void connect_those_needed(double now);
  void announce();
  void give_up_if_hopeless();
  void start_turn();

  SourceListener listener_;
  std::vector<Pool> pools_;
  size_t preferred_ = 0;
  size_t active_ = 0;
  bool moving_to_preferred_ = false;
  JobPtr announced_;
  double last_step_;
  double turn_seconds_ = 0;
  u64 shares_before_turn_ = 0;
  bool gave_up_ = false;
};

}  // namespace warpminer
