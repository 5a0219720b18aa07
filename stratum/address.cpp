#include "stratum/address.hpp"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <fmt/core.h>
#include <libpsl.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <memory>
#include <stdexcept>

#include "base/text.hpp"

namespace warpminer {
namespace {

using Protocol = PoolAddress::Protocol;

struct Scheme {
  std::string_view name;
  Protocol protocol;
  bool tls;
  std::string_view dialect;
};

constexpr Scheme whole_schemes[]{
    {"http", Protocol::http, false},        {"https", Protocol::http, true},
    {"getwork", Protocol::http, false},     {"stratum+http", Protocol::http, false},
    {"tcp", Protocol::stratum, false},      {"ssl", Protocol::stratum, true},
    {"stratum", Protocol::stratum, false},  {"stratums", Protocol::stratum, true},
    {"stratumss", Protocol::stratum, true},
};

// Any other scheme is one of these, a plus and a transport. The first of each dialect is the one that is shown.
struct Family {
  std::string_view name;
  std::string_view dialect;
};

constexpr Family families[]{
    {"stratum", ""},
    {"ethproxy", "ethproxy"},
    {"stratum1", "ethproxy"},
    {"ethstratum", "ethereumstratum"},
    {"stratum2", "ethereumstratum"},
    {"nicehash", "ethereumstratum"},
};

constexpr std::array<std::string_view, 4> tls_transports{"ssl", "tls", "tls12", "tcps"};

Scheme scheme_named(std::string_view name) {
  if (const auto* whole = std::ranges::find(whole_schemes, name, &Scheme::name); whole != std::end(whole_schemes)) {
    return *whole;
  }
  const std::string_view head = name.substr(0, name.find('+'));
  const std::string_view transport = name.substr(std::min(head.size() + 1, name.size()));
  const auto* family = std::ranges::find(families, head, &Family::name);
  if (family != std::end(families) && (transport == "tcp" || std::ranges::count(tls_transports, transport) != 0)) {
    return {name, Protocol::stratum, transport != "tcp", family->dialect};
  }
  if (name == "ws" || name == "wss") {
    throw std::invalid_argument(
        "getwork over a WebSocket is left out: use a pool's Stratum port, or a Stratum proxy before the node, with "
        "stratum+tcp://");
  }
  if (head == "stratum3" || head == "ethstratum2") {
    throw std::invalid_argument(
        "EthereumStratum/2.0.0 is not supported: write stratum+tcp:// or stratum+ssl://, which find another dialect");
  }
  throw std::invalid_argument(
      fmt::format("unknown scheme '{}://': use stratum+tcp://, stratum+ssl://, stratum+tls://, http:// or https://",
                  printable(name, 40)));
}

constexpr std::array<std::string_view, 6> proxy_schemes{"http", "https", "socks4", "socks4a", "socks5", "socks5h"};

struct UrlParts {
  std::string scheme;  // empty if none was typed
  std::optional<std::string> user;
  std::optional<Secret> password;
  std::string host;
  std::optional<std::uint16_t> port;
  std::string path;
};

bool consists_of(std::string_view text, std::string_view punctuation) {
  return std::ranges::all_of(text,
                             [&](unsigned char c) { return std::isalnum(c) || punctuation.find(char(c)) != npos; });
}

// Whether the text has a colon, digits and a slash in a row, as where a path follows a port.
bool has_port_and_path(std::string_view text) {
  for (size_t colon = text.find(':'); colon != npos; colon = text.find(':', colon + 1)) {
    const size_t end = text.find_first_not_of("0123456789", colon + 1);
    if (end != npos && end > colon + 1 && text[end] == '/') return true;
  }
  return false;
}

class CurlUrl {
 public:
  // A relative URL is resolved against the one that was set before. Throws std::invalid_argument.
  void set(const std::string& text) {
    const CURLUcode result = curl_url_set(url_.get(), CURLUPART_URL, text.c_str(), CURLU_PATH_AS_IS);
    if (result == CURLUE_BAD_PORT_NUMBER || get(CURLUPART_PORT) == "0") {
      throw std::invalid_argument(
          "the URL's port is not a number from 1 to 65535: write SCHEME://HOST:PORT, with an IPv6 address in brackets");
    }
    if (result != CURLUE_OK || text.find('\0') != npos) {
      throw std::invalid_argument(
          "the URL has no host, or what it has is not a host name or an IP address: write SCHEME://HOST:PORT, and "
          "percent-encode any space in a path");
    }
  }

  [[nodiscard]] std::optional<std::string> get(CURLUPart part) const {
    char* text = nullptr;
    curl_url_get(url_.get(), part, &text, 0);
    const std::unique_ptr<char, decltype(&curl_free)> owner(text, curl_free);
    return text != nullptr ? std::optional<std::string>(text) : std::nullopt;
  }

 private:
  std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url_{curl_url(), curl_url_cleanup};
};

// A fragment is passed over: NiceHash publishes #xnsub, which asks for what is always requested.
void read_location(std::string_view text, UrlParts& parts) {
  if (text.starts_with('/')) throw std::invalid_argument("the URL has no host: write SCHEME://HOST:PORT");
  CurlUrl url;
  url.set(fmt::format("http://{}", text));
  parts.host = url.get(CURLUPART_HOST).value_or("");
  if (parts.host.size() > 253 || !consists_of(parts.host, parts.host.starts_with('[') ? "[:.]" : ".-_")) {
    throw std::invalid_argument(fmt::format("'{}' is not a host name or an IP address", printable(parts.host, 80)));
  }
  if (const auto port = url.get(CURLUPART_PORT)) parts.port = std::uint16_t(std::stoi(*port));
  parts.path = url.get(CURLUPART_PATH).value_or("/");
  if (const auto query = url.get(CURLUPART_QUERY)) parts.path += '?' + *query;
  if (parts.path == "/") parts.path.clear();
}

// Empty for an IP address, and for a name that has no owner, such as a bare suffix.
std::string domain_of(const std::string& host) {
  static const psl_ctx_t* const suffixes = psl_latest(nullptr);
  in_addr ignored{};
  if (host.starts_with('[') || inet_aton(host.c_str(), &ignored) != 0) return "";
  const char* domain = psl_registrable_domain(suffixes, host.c_str());
  return domain != nullptr ? domain : "";
}

std::string plain_host(const PoolAddress& address) {
  return lower_case(std::string_view(address.host).substr(0, address.host.find_last_not_of('.') + 1));
}

UrlParts split_url(std::string_view text) {
  UrlParts parts;
  text = trimmed(text);
  if (const size_t end = text.find("://"); end != npos && consists_of(text.substr(0, end), "+-._")) {
    parts.scheme = lower_case(text.substr(0, end));
    text.remove_prefix(end + 3);
  } else if (lower_case(text).starts_with("stratum+")) {
    throw std::invalid_argument("the URL's scheme is not followed by ://: write stratum+tcp://HOST:PORT");
  }
  std::string_view login;
  if (const size_t at = text.rfind('@'); at != npos) {
    login = text.substr(0, at);
    text.remove_prefix(at + 1);
    const size_t colon = login.find(':');
    parts.user = login.substr(0, colon);
    if (colon != npos) parts.password = Secret(login.substr(colon + 1));
  }
  read_location(text, parts);

  // Some miners take a worker and a mail address as the path. Its domain must not be mistaken for the host.
  if (has_port_and_path(login) || (login.find('/') != npos && !parts.port)) {
    throw std::invalid_argument(
        "the URL has an @ after a slash, so its host is unclear: give the login with -u and -p, and only "
        "SCHEME://HOST:PORT here");
  }
  if (!std::ranges::all_of(parts.path, [](unsigned char c) { return std::isgraph(c); })) {
    throw std::invalid_argument("the URL's path has a space or a special character: percent-encode it");
  }
  return parts;
}

}  // namespace

std::string PoolAddress::host_and_port() const { return fmt::format("{}:{}", host, port); }

std::string PoolAddress::url() const {
  if (protocol == Protocol::either) return host_and_port();
  if (protocol == Protocol::stratum) {
    return fmt::format("{}+{}://{}", std::ranges::find(families, dialect, &Family::dialect)->name, tls ? "ssl" : "tcp",
                       host_and_port());
  }
  return fmt::format("{}://{}{}{}", tls ? "https" : "http", host_and_port(), path.empty() ? "" : "/",
                     path.empty() ? "" : Secret::mask);
}

Secret PoolAddress::http_url() const {
  return Secret(fmt::format("{}://{}{}", tls ? "https" : "http", host_and_port(), path.reveal()));
}

bool PoolAddress::is_same_server(const PoolAddress& other) const {
  return plain_host(*this) == plain_host(other) && port == other.port;
}

bool PoolAddress::is_same_domain(const PoolAddress& other) const {
  const std::string domain = domain_of(plain_host(*this));
  return plain_host(*this) == plain_host(other) || (!domain.empty() && domain == domain_of(plain_host(other)));
}

PoolUrl PoolAddress::resolve(std::string_view reference) const {
  CurlUrl url;
  url.set(http_url().reveal());
  url.set(std::string(reference));
  return parse_pool_url(url.get(CURLUPART_URL).value_or(""));
}

PoolUrl parse_pool_url(std::string_view text) {
  UrlParts parts = split_url(text);
  if (parts.scheme.empty() && parts.port && parts.path.empty()) {
    return {{Protocol::either, false, parts.host, *parts.port}, parts.user, parts.password};
  }
  if (parts.scheme.empty()) parts.scheme = "http";
  const Scheme scheme = scheme_named(parts.scheme);
  if (scheme.protocol == Protocol::stratum) {
    if (!parts.port) throw std::invalid_argument(fmt::format("the URL has no port: write {}://HOST:PORT", scheme.name));
    if (!parts.path.empty()) {
      throw std::invalid_argument("a Stratum URL ends with its port: give the wallet and the worker's name with -u");
    }
  }
  return {{scheme.protocol, scheme.tls, parts.host, parts.port.value_or(scheme.tls ? 443 : 80), Secret(parts.path),
           scheme.dialect},
          parts.user,
          parts.password};
}

std::string Proxy::url() const { return fmt::format("{}://{}:{}", scheme, host, port); }

Proxy parse_proxy(std::string_view text) {
  UrlParts parts = split_url(text);
  if (parts.scheme.empty()) parts.scheme = "http";
  if (std::ranges::find(proxy_schemes, parts.scheme) == proxy_schemes.end()) {
    throw std::invalid_argument(fmt::format(
        "unknown proxy scheme '{}://': use http://, https://, socks4://, socks4a://, socks5:// or socks5h://",
        printable(parts.scheme, 40)));
  }
  return {parts.scheme, parts.host, parts.port.value_or(1080), parts.user, parts.password};
}

}  // namespace warpminer
