// The events that wait for one receiver or hook. It takes them one at a time and in order, and reads no clock.
#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "src/alerts/attempt.hpp"
#include "src/alerts/event.hpp"

namespace warpminer {

class Outlet {
 public:
  static constexpr size_t most_waiting = 100;
  static constexpr int most_tries = 8;

  struct Setup {
    std::string name;  // for the log, as "--notify 2"
    std::function<std::unique_ptr<Attempt>(const Event&)> begin;
    std::optional<double> first_retry;  // without it, each event has one try
  };

  explicit Outlet(Setup setup) : setup_(std::move(setup)) {}

  // For the next try. The events stay.
  void set_up(Setup setup) { setup_ = std::move(setup); }

  void add(Event event);
  void step(double now);

  // From here on nothing waits for a retry, and a failure is final.
  void hurry();

  [[nodiscard]] const std::string& name() const { return setup_.name; }
  [[nodiscard]] bool is_idle() const { return waiting_.empty(); }

  [[nodiscard]] bool has_delivered_all() const { return is_idle() && !has_lost_any_; }

  // Of the latest try that has ended.
  [[nodiscard]] const std::optional<Delivery>& last_delivery() const { return last_; }

 private:
  void settle(Delivery delivery, double now);

  Setup setup_;
  std::deque<Event> waiting_;
  std::unique_ptr<Attempt> attempt_;  // for the first of them
  int tries_ = 0;
  double next_try_ = 0;
  u64 lost_ = 0;  // and in no event's count yet
  bool has_lost_any_ = false;
  std::optional<Delivery> last_;
};

}  // namespace warpminer
