// The addresses of pools and proxies, as users type them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace warpminer {

struct PoolAddress {
  enum class Protocol : std::uint8_t { stratum, http };

  Protocol protocol = Protocol::stratum;
  bool tls = false;
  std::string host;  // an IPv6 address keeps its brackets
  std::uint16_t port = 0;
  std::string path;  // HTTP only: empty, or from its first slash on

  bool operator==(const PoolAddress&) const = default;

  [[nodiscard]] std::string host_and_port() const;
  [[nodiscard]] std::string url() const;  // never holds a login
};

struct PoolUrl {
  PoolAddress address;
  std::optional<std::string> user;
  std::optional<std::string> password;
};

// [scheme://][user[:password]@]host[:port][/path], where no scheme means http. The last @ ends the login, and nothing
// is percent-decoded. Throws std::invalid_argument with cause and cure; the message never quotes the login.
PoolUrl parse_pool_url(std::string_view text);

struct Proxy {
  std::string scheme;  // http, https, socks4, socks4a, socks5 or socks5h
  std::string host;
  std::uint16_t port = 0;
  std::optional<std::string> user;
  std::optional<std::string> password;

  bool operator==(const Proxy&) const = default;

  [[nodiscard]] std::string url() const;  // never holds a login
};

// Like parse_pool_url. The default port is 1080.
Proxy parse_proxy(std::string_view text);

}  // namespace warpminer
