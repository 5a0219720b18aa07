// Takes events to every receiver and to the hook, all at the same time and on the caller's thread.
#pragma once

#include <span>

#include "config/alert_settings.hpp"
#include "src/alerts/outlet.hpp"
#include "src/alerts/times.hpp"
#include "stratum/transport/network.hpp"

namespace warpminer {

class Courier {
 public:
  struct Receipt {
    std::string name;     // as "--notify 2". Even a URL's host may be its key
    std::string failure;  // empty if all was delivered
  };

  // Throws std::runtime_error if libcurl cannot start.
  Courier(const AlertSettings& settings, const AlertTimes& times);
  Courier(const Courier&) = delete;
  Courier& operator=(const Courier&) = delete;

  // A receiver that stays keeps what waits for it, and a new one is told of the troubles that are open.
  void apply(const AlertSettings& settings, std::span<const Event> open_troubles);

  void send(const Event& event);
  void beat();

  // With every event so far. Also true if there is none to reach.
  [[nodiscard]] bool has_reached_a_receiver() const;

  // Sleeps for a twentieth of a second at most, and logs when an outlet begins to fail or works again.
  void turn();

  // Gives all that waits one more try, within so long. There is a receipt for each outlet that ever had something.
  std::vector<Receipt> finish(double seconds);

 private:
  enum class Role : u8 { receiver, hook, heartbeat };

  struct Route {
    Role role;
    Secret target;
    Outlet outlet;
    bool was_failing = false;
    bool is_new = true;
  };

  void add_route(Role role, const Secret& target, Outlet::Setup setup, std::vector<Route>& earlier);
  void step();

  AlertTimes times_;
  std::string host_;
  AlertSettings settings_;
  Network network_;
  std::vector<Route> routes_;
};

}  // namespace warpminer
