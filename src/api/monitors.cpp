#include "src/api/monitors.hpp"

#include "src/api/control_socket.hpp"
#include "src/api/http_api.hpp"
#include "src/api/text_server.hpp"
#include "src/console/log.hpp"
#include "src/console/table.hpp"

namespace warpminer {
namespace {

// 0 for no table. Rig managers take every rate in a benchmark's output for a result.
int table_seconds_of(const Settings& settings) {
  return settings.command == Command::benchmark ? 0 : settings.log.table_interval_seconds;
}

// No mistake of usage: the port may be free, or the address there, at the next start.
std::runtime_error cannot_listen(const CannotListen& error) {
  return std::runtime_error(fmt::format("--http {}. Choose another port or address", error.what()));
}

}  // namespace

Monitors::Monitors(const Settings& settings, Served served)
    : served_(std::move(served)), api_(settings.api), control_(open_control_socket(settings, served_)) {
  start_http_api(api_);
  start_text_api(api_);
  thread_ =
      std::jthread([this, seconds = table_seconds_of(settings)](const std::stop_token& stop) { run(stop, seconds); });
}

Monitors::~Monitors() = default;

void Monitors::check(const Settings& settings) {
  if (!settings.api.http) return;
  try {
    const Listener trial(settings.api.http->address, settings.api.http->port);
  } catch (const CannotListen& error) {
    throw cannot_listen(error);
  }
}

void Monitors::apply(const Settings& settings) {
  const std::lock_guard lock(mutex_);
  new_settings_ = settings;
  reloaded_.notify_one();
}

void Monitors::run(const std::stop_token& stop, int table_seconds) {
  while (true) {
    std::unique_lock lock(mutex_);
    const std::chrono::seconds pause(table_seconds != 0 ? table_seconds : 3600);
    reloaded_.wait_for(lock, stop, pause, [&] { return new_settings_.has_value(); });
    const std::optional<Settings> settings = std::exchange(new_settings_, std::nullopt);
    lock.unlock();

    if (stop.stop_requested()) return;
    if (settings) {
      restart_changed(settings->api);
      table_seconds = table_seconds_of(*settings);
    } else if (table_seconds != 0) {
      log::table(device_table(served_.miner.status()));
    }
  }
}

void Monitors::restart_changed(ApiSettings api) {
  const auto attempt = [&](void (Monitors::*start)(const ApiSettings&)) {
    try {
      (this->*start)(api);
      return true;
    } catch (const std::runtime_error& error) {
      log::error("{}", error.what());
      return false;
    }
  };
  if (api.text != api_.text || api.allow != api_.allow || api.remote != api_.remote) attempt(&Monitors::start_text_api);
  if (std::exchange(api.control, api_.control) != api_.control)
    log::warning("--control changes only at the next start");
  const bool has_new_token = !api.has_tokens_of(api_);
  if ((api.http != api_.http || has_new_token) && !attempt(&Monitors::start_http_api)) {
    // The old address comes back with the new token, which may be meant to lock someone out.
    api.http = api_.http;
    if (!attempt(&Monitors::start_http_api)) api.http.reset();
  }
  api_ = api;
}

void Monitors::start_text_api(const ApiSettings& api) {
  text_.reset();
  if (api.text.port != 0) text_ = std::make_unique<TextServer>(api, served_.miner);
}

void Monitors::start_http_api(const ApiSettings& api) {
  http_.reset();
  if (!api.http) return;
  try {
    http_ = serve_http_api(api, served_);
  } catch (const CannotListen& error) {
    throw cannot_listen(error);
  }
  log::info("The dashboard is at http://{}/", host_and_port(api.http->address, http_->port()));
}

}  // namespace warpminer
