// A listening TCP socket, and who is at the other end of a connection.
#pragma once

#include <optional>
#include <string>

#include "base/bytes.hpp"

namespace warpminer {

// It does not block, and child processes do not inherit it.
class Listener {
 public:
  // The address is numeric, IPv4 or IPv6; port 0 takes any free one. Throws std::system_error, which names both.
  Listener(const std::string& address, int port);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  [[nodiscard]] int socket() const { return socket_; }
  [[nodiscard]] int port() const { return port_; }

  // The caller now closes the socket.
  int release();

 private:
  int socket_ = -1;
  int port_ = 0;
};

struct Peer {
  bool loopback = false;
  std::optional<u32> ipv4;  // first byte on top
};

Peer peer_of(int socket);

// "127.0.0.1:4068" or "[::1]:4068".
std::string host_and_port(const std::string& address, int port);

}  // namespace warpminer
