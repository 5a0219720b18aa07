#include "src/alerts/courier.hpp"

#include <algorithm>
#include <csignal>
#include <utility>

#include "base/clock.hpp"
#include "base/machine.hpp"
#include "src/alerts/hook.hpp"
#include "src/alerts/web_call.hpp"
#include "src/console/log.hpp"

namespace warpminer {

Courier::Courier(const AlertSettings& settings, const AlertTimes& times) : times_(times), host_(host_name()) {
  // A TLS library may write to a connection that is closed.
  sigset_t broken_pipe;
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);
  apply(settings, {});
}

void Courier::apply(const AlertSettings& settings, std::span<const Event> open_troubles) {
  settings_ = settings;
  std::vector<Route> earlier = std::exchange(routes_, {});
  for (const Secret& url : settings.receivers) {
    const auto post = [this, url](const Event& event) {
      return call_receiver(network_, settings_, url, webhook_body(event, host_), times_.request);
    };
    add_route(Role::receiver, url, {fmt::format("--notify {}", routes_.size() + 1), post, times_.first_retry}, earlier);
  }
  // A hook that has failed may have acted all the same, and a late heartbeat would lie. So neither is tried again.
  if (!settings.hook.empty()) {
    const auto run = [this](const Event& event) {
      return run_hook(settings_.hook, hook_variables(event, host_), times_.hook);
    };
    add_route(Role::hook, Secret(settings.hook), {"--on-event", run}, earlier);
  }
  if (!settings.heartbeat.empty()) {
    const auto get = [this](const Event&) {
      return call_receiver(network_, settings_, settings_.heartbeat, std::nullopt, times_.request);
    };
    add_route(Role::heartbeat, settings.heartbeat, {"--heartbeat", get}, earlier);
  }
  for (Route& route : routes_) {
    if (!std::exchange(route.is_new, false) || route.role == Role::heartbeat) continue;
    for (const Event& trouble : open_troubles) route.outlet.add(trouble);
  }
}

void Courier::add_route(Role role, const Secret& target, Outlet::Setup setup, std::vector<Route>& earlier) {
  const auto same = std::ranges::find_if(earlier, [&](const Route& r) { return r.role == role && r.target == target; });
  if (same == earlier.end()) return routes_.push_back({role, target, Outlet(std::move(setup))});
  same->outlet.set_up(std::move(setup));
  routes_.push_back(std::move(*same));
  earlier.erase(same);
}

void Courier::send(const Event& event) {
  for (Route& route : routes_) {
    if (route.role == Role::receiver || (route.role == Role::hook && !event.is_retold)) route.outlet.add(event);
  }
}

void Courier::beat() {
  for (Route& route : routes_) {
    if (route.role == Role::heartbeat && route.outlet.is_idle()) route.outlet.add({});
  }
}

bool Courier::has_reached_a_receiver() const {
  return settings_.receivers.empty() || std::ranges::any_of(routes_, [](const Route& route) {
           return route.role == Role::receiver && route.outlet.has_delivered_all();
         });
}

void Courier::step() {
  for (Route& route : routes_) route.outlet.step(monotonic_seconds());
  network_.turn();
}

void Courier::turn() {
  step();
  for (Route& route : routes_) {
    const std::optional<Delivery>& last = route.outlet.last_delivery();
    const bool is_failing = last && !last->failure.empty();
    if (std::exchange(route.was_failing, is_failing) == is_failing) continue;
    if (is_failing) {
      log::warning("{} failed: {}", route.outlet.name(), last->failure);
    } else {
      log::info("{} works again", route.outlet.name());
    }
  }
}

std::vector<Courier::Receipt> Courier::finish(double seconds) {
  for (Route& route : routes_) route.outlet.hurry();
  const double deadline = monotonic_seconds() + seconds;
  const auto is_idle = [](const Route& route) { return route.outlet.is_idle(); };
  while (!std::ranges::all_of(routes_, is_idle) && monotonic_seconds() < deadline) step();

  std::vector<Receipt> receipts;
  for (const Route& route : routes_) {
    if (!is_idle(route)) {
      receipts.push_back({route.outlet.name(), fmt::format("it was not done after {:g} s", seconds)});
    } else if (route.outlet.last_delivery()) {
      receipts.push_back({route.outlet.name(), route.outlet.last_delivery()->failure});
    }
  }
  return receipts;
}

}  // namespace warpminer
