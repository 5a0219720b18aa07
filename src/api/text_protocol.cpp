#include "src/api/text_protocol.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace warpminer {
namespace {

constexpr std::string_view get = "GET /";

// Less than any network carries in one piece, so the start of a browser's long request is never taken for a whole one.
constexpr size_t longest_unended_line = 500;

// `name` is in lower case.
std::string_view header(std::string_view head, std::string_view name) {
  const size_t start = lower_case(head).find(fmt::format("\n{}:", name));
  if (start == npos) return "";
  const std::string_view rest = head.substr(start + name.size() + 2);
  return trimmed(rest.substr(0, rest.find('\n')));
}

// RFC 6455: the handshake, the reply as one text frame, and a close frame.
std::string websocket_reply(std::string_view key, const std::string& text) {
  const std::string challenge = fmt::format("{}258EAFA5-E914-47DA-95CA-C5AB0DC85B11", key);
  std::array<u8, SHA_DIGEST_LENGTH> digest{};
  std::array<u8, 29> accept{};
  SHA1(reinterpret_cast<const u8*>(challenge.data()), challenge.size(), digest.data());
  EVP_EncodeBlock(accept.data(), digest.data(), digest.size());

  std::string reply = fmt::format("Sec-WebSocket-Accept: {}\r\n\r\n\x81", reinterpret_cast<char*>(accept.data()));
  const int length_bytes = text.size() < 126 ? 0 : text.size() < 65536 ? 2 : 8;
  reply += char(length_bytes == 0 ? text.size() : length_bytes == 2 ? 126 : 127);
  for (int i = length_bytes - 1; i >= 0; i--) reply += char(text.size() >> 8 * i);
  return reply + text + std::string("\x88\x00", 2);
}

// Any web page can make a browser send these, so they never control.
std::string web_reply(TextCommands& commands, std::string_view head, const TextClient& client) {
  const WebCaller caller{.loopback = client.loopback,
                         .host = header(head, "host"),
                         .origin = header(head, "origin"),
                         .fetch_site = header(head, "sec-fetch-site")};
  if (caller.is_foreign_page() || !(caller.loopback ? caller.names_loopback() : caller.names_no_site())) {
    return "HTTP/1.0 403 Forbidden\r\n\r\nPages of other sites get nothing. Other clients: ask by IP address.\n";
  }
  std::string command(head.substr(get.size(), head.find(' ', get.size()) - get.size()));
  std::ranges::replace(command, '/', '|');
  const std::optional<std::string> answer = commands.answer(command, false);
  if (!answer) return "HTTP/1.0 404 Not Found\r\n\r\n";
  if (const std::string_view key = header(head, "sec-websocket-key"); !key.empty()) {
    // Clients that were written for ccminer ask for this subprotocol.
    const char* protocol = header(head, "sec-websocket-protocol") == "text" ? "Sec-WebSocket-Protocol: text\r\n" : "";
    return fmt::format("HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n{}{}",
                       protocol, websocket_reply(key, *answer));
  }
  return fmt::format(
      "HTTP/1.0 200 OK\r\nContent-Type: text/plain; charset=utf-8\r\nX-Content-Type-Options: nosniff\r\n"
      "Content-Length: {}\r\n\r\n{}",
      answer->size(), *answer);
}

}  // namespace

std::optional<std::string> text_reply(TextCommands& commands, std::string_view received, const TextClient& client) {
  const size_t line_end = received.find_first_of(std::string_view("\n\0", 2));
  std::string line(received.substr(0, line_end));
  if (line.starts_with(get) && line.find(' ', get.size()) != npos) {
    if (received.find("\n\r\n") == npos && received.find("\n\n") == npos) return std::nullopt;
    return web_reply(commands, received, client);
  }
  // Clients need not end the line, so a request is whole as soon as it can be.
  if (line_end == npos && (get.starts_with(line) || line.size() > longest_unended_line)) return std::nullopt;
  const bool bare = !line.starts_with(get);
  if (bare && line.find(" /") != npos) return "";  // a page may give its request any method, such as `quit|`
  if (!bare) {
    line.erase(0, get.size());
    std::ranges::replace(line, '/', '|');
  }
  if (line_end == npos && TextCommands::is_unfinished(line)) return std::nullopt;
  const std::optional<std::string> answer = commands.answer(line, bare && client.access == Access::control);
  if (!answer && !bare && line_end == npos) return std::nullopt;
  return answer ? *answer + '\0' : "";
}

}  // namespace warpminer
