#include "stratum/rpc/work_poller.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace warpminer {
namespace {

using Level = SourceMessage::Level;

constexpr double renewal_seconds = 60;  // even with long polling
constexpr double long_poll_timeout = 900;
constexpr double long_poll_spacing = 1;  // for a server that answers at once with nothing new
constexpr double least_spacing = 0.02;

constexpr const char* tells_no_rate = "The server does not tell the network's hash rate, so --max-rate has no effect";

// Throws std::invalid_argument.
PoolAddress resolve(const PoolAddress& base, std::string_view where) {
  if (where.empty()) return base;
  const PoolUrl parsed = base.resolve(where);
  if (parsed.address.protocol != PoolAddress::Protocol::http || parsed.user)
    throw std::invalid_argument("it is no plain HTTP URL");
  if (base.tls && !parsed.address.tls) throw std::invalid_argument("it would drop TLS");
  return parsed.address;
}

}  // namespace

WorkPoller::WorkPoller(Network& network, const SessionContext& context, std::string method, Json params,
                       size_t max_reply_bytes)
    : network_(network),
      context_(context),
      method_(std::move(method)),
      params_(std::move(params)),
      max_reply_bytes_(max_reply_bytes),
      fetcher_(network, context, context.settings.address, max_reply_bytes) {
  if (context.settings.network_rate.max <= 0) return;
  if (RpcClient::is_route(method_)) {
    context.say(Level::warning, tells_no_rate);
  } else {
    rate_fetcher_.emplace(network, context, context.settings.address);
  }
}

void WorkPoller::long_poll(std::string_view where, Json params) {
  long_poll_params_ = std::move(params);
  if (!context_.settings.long_polling || long_poll_place_ == where) return;
  const bool first = !long_poll_place_;
  long_poll_place_ = where;
  long_poller_.reset();
  try {
    long_poller_.emplace(network_, context_, resolve(context_.settings.address, where), max_reply_bytes_);
    long_poll_works_ = true;
    if (first) context_.say(Level::info, "Long polling on " + context_.quote(long_poller_->address().url()));
  } catch (const std::invalid_argument& error) {
    long_poll_works_ = false;
    if (first) {
      context_.say(Level::warning, fmt::format("Not long polling on {}: {}", context_.quote(where), error.what()));
    }
  }
}

void WorkPoller::restart_long_poll() {
  if (long_poller_) long_poller_->cancel();
  long_poll_due_ = long_poll_started_ + least_spacing;
}

std::optional<RpcReply> WorkPoller::step_long_poll(double now) {
  if (!long_poller_) return std::nullopt;
  try {
    if (!long_poller_->running() && now >= long_poll_due_) {
      long_poll_started_ = now;
      long_poller_->start(method_, long_poll_params_, long_poll_timeout);
    }
    std::optional<RpcReply> reply = long_poller_->finish();
    if (!reply) return std::nullopt;
    if (!reply->result().is_object()) throw SessionEnd(SessionEnd::Kind::failed, "its answer holds no work");
    long_poll_works_ = true;
    long_poll_due_ = long_poll_started_ + long_poll_spacing;
    return reply;
  } catch (const SessionEnd& end) {
    context_.say(Level::debug, fmt::format("The long poll ended: {}", end.what()));
    long_poll_works_ = false;
    long_poll_due_ = long_poll_started_ + context_.settings.scantime;
    fetch_within(0, now);  // which shows whether the server is gone
    return std::nullopt;
  }
}

void WorkPoller::step_network_rate(double now) {
  if (!rate_fetcher_) return;
  if (!rate_fetcher_->running() && now >= rate_due_) {
    rate_due_ = now + context_.settings.scantime;
    rate_fetcher_->start("getmininginfo", Json::array());
  }
  const std::optional<RpcReply> reply = rate_fetcher_->finish();
  if (!reply) return;
  const std::optional<double> rate = reply->result()["networkhashps"].number();
  if (rate != network_rate_) fetch_within(0, now);  // it travels with a job
  network_rate_ = rate;
  if (rate) return;
  context_.say(Level::warning, tells_no_rate);
  rate_fetcher_.reset();
}

std::optional<WorkPoller::Fetched> WorkPoller::step(double now) {
  step_network_rate(now);
  if (std::optional<RpcReply> reply = step_long_poll(now)) {
    if (fetcher_.running()) fetcher_.cancel();
    last_fetch_ = now;
    return Fetched{std::move(*reply), true};
  }
  const double interval = long_poll_works_ ? renewal_seconds : context_.settings.scantime;
  if (!fetcher_.running() &&
      now >= std::clamp(due_, last_fetch_ + least_spacing, last_fetch_ + least_spacing + interval)) {
    last_fetch_ = now;
    due_ = std::numeric_limits<double>::infinity();
    fetcher_.start(method_, params_);
  }
  if (std::optional<RpcReply> reply = fetcher_.finish()) return Fetched{std::move(*reply)};
  return std::nullopt;
}

}  // namespace warpminer
