// JSON-RPC over HTTP, one call at a time. A method that starts with a slash is a route of a REST API instead, as Ergo's
// nodes have: it is fetched, or is posted its params if there are any, and its reply is given JSON-RPC's form.
#pragma once

#include "stratum/rpc/rpc_reply.hpp"
#include "stratum/transport/transfer.hpp"

namespace warpminer {

class RpcClient final : public RpcCall {
 public:
  static constexpr size_t small_reply_bytes = 1 << 20;
  static constexpr size_t template_reply_bytes = 128 << 20;

  // The login goes only to the server in the settings.
  RpcClient(Network& network, const SessionContext& context, const PoolAddress& address,
            size_t max_reply_bytes = small_reply_bytes);

  static bool is_route(std::string_view method) { return method.starts_with('/'); }

  // Throws SessionEnd if the cookie cannot be read.
  void start(std::string_view method, const Json& params, std::optional<double> timeout = std::nullopt);
  void cancel() { transfer_.cancel(); }
  [[nodiscard]] bool running() const { return transfer_.running(); }
  [[nodiscard]] const PoolAddress& address() const { return transfer_.address(); }

  std::optional<RpcReply> finish() override;

 private:
  // No exception may pass through libcurl.
  static size_t take_body(char* data, size_t size, size_t count, void* client) noexcept;
  static size_t take_header(char* data, size_t size, size_t count, void* client) noexcept;
  void set_login();
  [[nodiscard]] Json parse_body(long status) const;
  [[nodiscard]] Json parse_rest_body(long status) const;

  const SessionContext& context_;
  const size_t max_reply_bytes_;
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> request_headers_{nullptr, curl_slist_free_all};
  std::string request_;
  std::string body_;
  std::map<std::string, std::string> headers_;
  bool too_long_ = false;
  bool is_rest_ = false;
  Transfer transfer_;
};

}  // namespace warpminer
