#include "stratum/rpc/rpc_client.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <utility>

#include "base/text.hpp"
#include "stratum/refusal.hpp"

namespace warpminer {
namespace {

using Kind = SessionEnd::Kind;

constexpr double longest_call_seconds = 120;

// The largest template allowed has fewer than this.
constexpr size_t most_template_values = 2'000'000;

constexpr std::array<std::string_view, 4> extension_headers{"x-long-polling", "x-reject-reason", "x-stratum",
                                                            "x-roll-ntime"};

// The node writes a new one at each start, so it is read for each call.
std::pair<std::string, std::string> read_cookie(const std::string& path) {
  std::array<char, 1024> buffer{};
  size_t size = 0;
  std::error_code ignored;
  // Opening a pipe could hold up every pool.
  if (std::FILE* file = std::filesystem::is_regular_file(path, ignored) ? std::fopen(path.c_str(), "re") : nullptr) {
    size = std::fread(buffer.data(), 1, buffer.size(), file);
    std::fclose(file);
  }
  std::string_view text(buffer.data(), size);
  text = trimmed(without_byte_order_mark(text));
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos || size == buffer.size()) {
    throw SessionEnd(Kind::dropped, fmt::format("cannot read USER:PASSWORD from {}: check that the node is running, "
                                                "and that --cookie-file names its .cookie and may be read",
                                                printable(path)));
  }
  return {std::string(text.substr(0, colon)), std::string(text.substr(colon + 1))};
}

void check_status(long status, const std::string& server) {
  if (status == 401) {
    throw SessionEnd(Kind::failed,
                     fmt::format("{} refused the login (HTTP 401): check -u and -p, or --cookie-file", server));
  }
  if (status == 403) {
    throw SessionEnd(Kind::failed,
                     fmt::format("{} does not admit this machine (HTTP 403): check the node's rpcallowip", server));
  }
  if (status == 503) {
    throw SessionEnd(Kind::busy,
                     fmt::format("{} is too busy (HTTP 503): wait, or raise the node's rpcworkqueue", server));
  }
  if (status == 413) {
    throw SessionEnd(Kind::failed, fmt::format("{} takes no request of this size (HTTP 413): raise the limit of the "
                                               "gateway before the node",
                                               server));
  }
  if (status == 408 || status == 429 || status > 500) {
    throw SessionEnd(
        Kind::busy,
        fmt::format("{} cannot answer now (HTTP {}): wait, or check the gateway before the node", server, status));
  }
  if (status / 100 == 3) {
    throw SessionEnd(Kind::failed, fmt::format("{} redirects (HTTP {}), which is never followed: give -o the final URL",
                                               server, status));
  }
}

std::string_view unreadiness(const RpcReply& reply) {
  if (reply.has_error(-9)) return "has no peers: wait, or give it some with addnode";
  if (reply.has_error(-10)) return "is still syncing: wait until it has the whole chain";
  if (reply.has_error(-28)) return "is still starting: wait for it";
  return "";
}

}  // namespace

RpcClient::RpcClient(Network& network, const SessionContext& context, const PoolAddress& address,
                     size_t max_reply_bytes)
    : context_(context), max_reply_bytes_(max_reply_bytes), transfer_(network, context.settings, address) {
  const std::string extensions = fmt::format("X-Mining-Extensions: {}midstate reject-reason rollntime submitold",
                                             context.settings.long_polling ? "longpoll " : "");
  for (const char* header : {"Content-Type: application/json", "Expect:", extensions.c_str()}) {
    request_headers_.reset(curl_slist_append(request_headers_.release(), header));
  }
  CURL* easy = transfer_.handle();
  curl_easy_setopt(easy, CURLOPT_HTTPHEADER, request_headers_.get());
  curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, take_body);
  curl_easy_setopt(easy, CURLOPT_WRITEDATA, this);
  curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, take_header);
  curl_easy_setopt(easy, CURLOPT_HEADERDATA, this);
  curl_easy_setopt(easy, CURLOPT_BUFFERSIZE, 1L << 18);
}

size_t RpcClient::take_body(char* data, size_t /*size*/, size_t count, void* client) noexcept {
  auto& self = *static_cast<RpcClient*>(client);
  self.too_long_ = self.body_.size() + count > self.max_reply_bytes_;
  if (self.too_long_) return 0;
  self.body_.append(data, count);
  return count;
}

size_t RpcClient::take_header(char* data, size_t /*size*/, size_t count, void* client) noexcept {
  const std::string_view line(data, count);
  const size_t colon = line.find(':');
  const std::string name = lower_case(line.substr(0, colon));
  if (colon != std::string_view::npos && std::ranges::count(extension_headers, name) != 0) {
    static_cast<RpcClient*>(client)->headers_[name] = trimmed(line.substr(colon + 1));
  }
  return count;
}

void RpcClient::set_login() {
  const PoolSettings& settings = context_.settings;
  if (!settings.may_log_in_to(address())) return;
  const auto [user, password] = settings.cookie_file.empty() ? std::pair(settings.user, settings.password.reveal())
                                                             : read_cookie(settings.cookie_file);
  curl_easy_setopt(transfer_.handle(), CURLOPT_USERNAME, user.c_str());
  curl_easy_setopt(transfer_.handle(), CURLOPT_PASSWORD, password.c_str());
}

void RpcClient::start(std::string_view method, const Json& params, std::optional<double> timeout) {
  cancel();
  set_login();
  Json call = Json::object({{"id", 1}, {"method", method}, {"params", params}});
  // Ethereum's nodes insist on version 2, while Bitcoin's would then report their errors in another way.
  if (method.starts_with("eth_") || method.starts_with("net_")) call.set("jsonrpc", "2.0");
  is_rest_ = is_route(method);
  request_ = !is_rest_ ? call.dump() : params.is_null() ? "" : params.dump();
  context_.dump('>', is_rest_ ? fmt::format("{} {}", method, request_) : request_);
  std::string url = address().http_url().reveal();
  if (is_rest_) url = url.substr(0, url.find_last_not_of('/') + 1).append(method);
  curl_easy_setopt(transfer_.handle(), CURLOPT_URL, url.c_str());
  body_.clear();
  headers_.clear();
  too_long_ = false;
  const double seconds = timeout.value_or(std::min(context_.settings.timeout, longest_call_seconds));
  curl_easy_setopt(transfer_.handle(), CURLOPT_TIMEOUT_MS, long(1000 * seconds));
  curl_easy_setopt(transfer_.handle(), CURLOPT_POSTFIELDSIZE_LARGE, curl_off_t(request_.size()));
  curl_easy_setopt(transfer_.handle(), CURLOPT_POSTFIELDS, request_.data());
  if (request_.empty()) curl_easy_setopt(transfer_.handle(), CURLOPT_HTTPGET, 1L);
  transfer_.start();
}

Json RpcClient::parse_body(long status) const {
  const std::string server = address().host_and_port();
  const size_t most_values = max_reply_bytes_ > small_reply_bytes ? most_template_values : Json::usual_most_values;
  std::string flaw = "it has no result";
  try {
    Json body = Json::parse(body_, most_values);
    if ((status == 200 && body.contains("result")) || !body["error"].is_null()) return body;
  } catch (const JsonTooLarge&) {
    throw SessionEnd(
        Kind::failed,
        fmt::format("{} sent a reply of more than {} values, which is refused: check the URL", server, most_values));
  } catch (const JsonError& error) {
    flaw = context_.quote(error.what());
  }
  throw SessionEnd(Kind::failed, fmt::format("the reply of {} is not JSON-RPC (HTTP {}; {}): check the URL's port and "
                                             "path; for a Stratum pool, write stratum+tcp://",
                                             server, status, flaw));
}

// An error is {"error": STATUS, "reason": ..., "detail": ...}, or plain text if it is not the API's own. A POST
// that succeeds may have no body.
Json RpcClient::parse_rest_body(long status) const {
  Json body;
  try {
    body = Json::parse_exactly(body_);
  } catch (const JsonError&) {  // NOLINT(bugprone-empty-catch): the status then says all
  }
  const bool is_answer = body.is_object() ? body["error"].is_null() : !request_.empty() && trimmed(body_).empty();
  if (status == 200 && is_answer) return Json::object({{"id", 1}, {"result", body}});
  const std::string_view words = body["detail"].string().value_or(body["reason"].string().value_or(""));
  const std::string message = words.empty() ? fmt::format("HTTP {}: {}", status, trimmed(body_)) : std::string(words);
  return Json::object({{"id", 1}, {"error", Json::object({{"code", status}, {"message", message}})}});
}

std::optional<RpcReply> RpcClient::finish() {
  try {
    if (!transfer_.finish()) return std::nullopt;
  } catch (const SessionEnd&) {
    if (!too_long_) throw;
    throw SessionEnd(Kind::failed, fmt::format("{} sent a reply larger than {} MB, which is refused: check the URL",
                                               address().host_and_port(), max_reply_bytes_ >> 20));
  }
  long status = 0;
  curl_easy_getinfo(transfer_.handle(), CURLINFO_RESPONSE_CODE, &status);
  context_.dump('<', trimmed(body_));
  check_status(status, address().host_and_port());
  // Nodes put their errors in the body of a 404 or a 500.
  RpcReply reply{is_rest_ ? parse_rest_body(status) : parse_body(status), std::move(headers_)};
  std::string().swap(body_);
  if (const std::string_view state = unreadiness(reply); !state.empty()) {
    throw SessionEnd(Kind::failed, fmt::format("the node at {} {} (it says: {})", address().host_and_port(), state,
                                               context_.quote(refusal_text(reply.body))));
  }
  return reply;
}

}  // namespace warpminer
