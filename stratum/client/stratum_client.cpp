#include "stratum/client/stratum_client.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "stratum/fields.hpp"

namespace warpminer {
namespace {

using Kind = SessionEnd::Kind;
using Level = SourceMessage::Level;
using Phase = Conversation::Phase;

constexpr double longest_reply_seconds = 30;
constexpr double tentative_reply_seconds = 5;
constexpr double seconds_between_rate_reports = 60;
constexpr double longest_redirect_wait = 60;
constexpr size_t max_output_bytes = 4 << 20;

u64 id_of(const Json& reply) {
  const double id = lenient_number(reply["id"]).value_or(0);
  return id >= 1 && id <= 0x1p53 && std::trunc(id) == id ? u64(id) : 0;
}

// Only the host and the port can change, so TLS is never dropped.
Redirect read_redirect(const Json& params, const PoolAddress& from) {
  Redirect redirect{from};
  if (!params[0].is_null() && params[0].string() != "") {
    std::string host(params[0].string().value_or("/"));
    if (host.find(':') != std::string::npos && !host.starts_with('[')) host = fmt::format("[{}]", host);
    try {
      redirect.address.host = parse_pool_url(fmt::format("stratum+tcp://{}:1", host)).address.host;
    } catch (const std::invalid_argument&) {
      redirect.address.host.clear();
    }
    if (redirect.address.host != host) throw Malformed("the host is not a name or an IP address");
  }
  if (!params[1].is_null() && params[1].string() != "") {
    redirect.address.port = std::uint16_t(integer_field(lenient_number(params[1]), "the port", 1, 65535));
  }
  const double wait = lenient_number(params[2]).value_or(0);
  if (wait > 0) redirect.wait_seconds = std::min(wait, longest_redirect_wait);
  return redirect;
}

}  // namespace

std::string method_of(const Json& message) { return lower_case(message["method"].string().value_or("")); }

StratumClient::StratumClient(SessionContext& context, Route route, std::unique_ptr<Dialect> dialect, double now)
    : context_(context),
      started_(now),
      now_(now),
      last_heard_(now),
      dialect_(std::move(dialect)),
      talk_(context, std::move(route)),
      shares_(talk_, *dialect_) {
  set_time(now);
  dialect_->greet(talk_);
}

void StratumClient::set_time(double now) {
  now_ = now;
  talk_.set_time(now);
}

bool StratumClient::suggest_difficulty(double difficulty, double now) {
  set_time(now);
  return dialect_->suggest_difficulty(difficulty, talk_);
}

void StratumClient::report_rate(double hashes_per_second, double now) {
  if (!context_.settings.report_rate || !talk_.feed.has_announced() || now < next_rate_report_) return;
  next_rate_report_ = now + seconds_between_rate_reports;
  set_time(now);
  dialect_->report_rate(hashes_per_second, talk_);
}

void StratumClient::check_greeting() const {
  const bool logged_in = talk_.phase() == Phase::mining;
  const bool hurried = logged_in ? !first_flaw_.empty() : talk_.route.tentative && talk_.phase() == Phase::greeting;
  const double seconds = std::min(context_.settings.timeout, hurried ? tentative_reply_seconds : longest_reply_seconds);
  if (now_ - started_ <= seconds) return;
  if (!logged_in) throw talk_.explain_silence(seconds);
  if (talk_.is_on_trial()) throw talk_.unminable(hurried ? first_flaw_ : "it sends no job after the login");
}

void StratumClient::step(double now) {
  set_time(now);
  check_greeting();
  const double timeout = context_.settings.timeout;
  const double reply_seconds = std::min(timeout, longest_reply_seconds);

  const std::string server = talk_.route.address.host_and_port();
  if (now - last_heard_ > timeout) {
    throw SessionEnd(Kind::silent,
                     fmt::format("Stratum connection timed out: {} was silent for {:g} s (-T)", server, timeout));
  }
  if (talk_.unsent_bytes() > max_output_bytes) {
    throw SessionEnd(Kind::silent, "Stratum connection interrupted: the pool does not read what is sent");
  }
  if (shares_.expire(now - reply_seconds, now) > last_heard_) {
    throw SessionEnd(Kind::silent, fmt::format("Stratum connection timed out: {} was silent for {:g} s after a share",
                                               server, reply_seconds));
  }
  if (skipped_job_ && now > skipped_job_->time + longest_reply_seconds) {
    if (!talk_.feed.has_announced()) throw talk_.unminable(skipped_job_->flaw);
    // It may have been one stray job, and a new connection's first shows that at once.
    throw SessionEnd(Kind::dropped, fmt::format("No job that can be mined has come from {} for {:g} s, as {}", server,
                                                longest_reply_seconds, skipped_job_->flaw));
  }
  if (talk_.phase() == Phase::mining) dialect_->keep_alive(talk_);
  talk_.feed.flush();
  shares_.settle(now);
}

void StratumClient::receive(std::string_view bytes, double now) {
  set_time(now);
  if (!lines_.feed(bytes, [this](std::string_view line) { handle_line(line); })) {
    throw SessionEnd(Kind::dropped, "Stratum connection interrupted: the pool sent a line longer than 1 MB");
  }
  talk_.feed.flush();
  shares_.settle(now);
}

void StratumClient::handle_line(std::string_view line) {
  const double cost = 1 + double(line.size()) / 4096;
  line = trimmed(line);
  if (line.starts_with("HTTP/")) {
    throw SessionEnd(Kind::misunderstood,
                     fmt::format("{0} speaks HTTP, not Stratum: for a node or getwork, write http://{0}",
                                 talk_.route.address.host_and_port()));
  }
  bool was_verdict = false;
  if (!line.empty()) {
    last_heard_ = now_;
    context_.dump('<', line);
    try {
      was_verdict = handle_message(dialect_->as_json_rpc(Json::parse_exactly(line)));
    } catch (const JsonError& error) {
      skip("a line", fmt::format("it is not valid JSON ({})", context_.quote(error.what())));
    }
    report_difficulty();
  }
  if (!was_verdict && !input_.take(cost, now_)) {
    throw SessionEnd(Kind::dropped, "Stratum connection interrupted: the pool floods it with messages");
  }
}

bool StratumClient::handle_message(const Json& message) {
  const std::string method = method_of(message);
  bool is_job = method == "mining.notify" || method == "job";
  try {
    if (!message.is_object()) throw Malformed("it is not a JSON object");
    if (!method.empty()) {
      // Some pools number their announcements, and yiimp hangs up on a reply that it did not ask for.
      if (!dialect_->hear(message, talk_)) handle_call(method, message);
      if (is_job) skipped_job_.reset();
      return false;
    }
    const u64 id = id_of(message);
    is_job = true;  // nothing else that a dialect hears lacks a method
    const bool heard = dialect_->hear(message, talk_);
    is_job = false;
    if (heard) skipped_job_.reset();  // though it may only repeat the job that is being mined
    if (talk_.take_reply(id, message) || heard) return false;
    if (shares_.take_reply(id, message, now_)) return true;
    const bool has_error = !message["error"].is_null();
    if ((has_error || message.contains("result")) && talk_.take_reply_to_login(message)) return false;
    if (id == 0 && has_error) {
      talk_.say_sparingly(Level::warning, "The pool reports an error: " + context_.quote(refusal_text(message)));
    }
  } catch (const Malformed& error) {
    if (is_job && !skipped_job_) {
      skipped_job_ = {now_, fmt::format("in {}, {}", method.empty() ? "a job" : method, error.what())};
    }
    skip(method.empty() ? "a line" : context_.quote(method), error.what());
  }
  return false;
}

void StratumClient::handle_call(const std::string& method, const Json& call) {
  const std::optional<Json> result = obey(method, call["params"]);
  if (!call["id"].is_null()) talk_.answer(call, result);
}

// Returns the call's result, or nothing for an unknown method.
std::optional<Json> StratumClient::obey(std::string_view method, const Json& params) {
  if (method == "mining.ping") return "pong";
  if (method == "client.get_version") return user_agent();
  if (method == "client.get_algo") return context_.settings.algorithm->name;
  if (method == "client.reconnect") {
    follow(params);
    return false;
  }
  if (method != "client.show_message") return std::nullopt;
  talk_.show_message(Level::notice, params[0]);
  return true;
}

void StratumClient::follow(const Json& params) {
  const Redirect redirect = read_redirect(params, talk_.route.address);
  const std::string objection = context_.settings.objection_to_moving(redirect.address);
  if (objection.empty()) throw Redirect(redirect);
  context_.memory.redirects++;
  context_.memory.last_redirect =
      fmt::format("to {}, where it does not go: {}", context_.quote(redirect.address.url()), objection);
  talk_.say_sparingly(Level::warning,
                      fmt::format("Not moving to {}: {}", context_.quote(redirect.address.url()), objection));
}

void StratumClient::report_difficulty() {
  const double difficulty = talk_.feed.difficulty().value_or(0);
  if (std::exchange(reported_difficulty_, difficulty) == difficulty) return;
  const PoolRules& rules = context_.settings.algorithm->pool;
  const double scaled = difficulty * context_.memory.multiplier / rules.difficulty_scale;
  talk_.say_sparingly(Level::notice,
                      fmt::format("Stratum difficulty set to {}{}", difficulty_text(difficulty, rules.unit()),
                                  scaled == difficulty ? "" : fmt::format(" ({:.5f})", scaled)));
}

void StratumClient::skip(std::string_view what, std::string_view why) {
  if (first_flaw_.empty()) first_flaw_ = fmt::format("in {}, {}", what, why);
  // Among dialects, only the lack of a job decides: the line may have been a mere banner.
  if (talk_.route.tentative && !talk_.route.guessed && talk_.phase() != Phase::mining)
    throw talk_.unminable(first_flaw_);
  if (!mistakes_.take(1, now_)) {
    throw SessionEnd(Kind::dropped,
                     fmt::format("{} keeps sending malformed messages: check that this port is for {}",
                                 talk_.route.address.host_and_port(), context_.settings.algorithm->name));
  }
  context_.say(Level::warning, fmt::format("Ignoring {} from the pool: {}", what, why));
}

}  // namespace warpminer
