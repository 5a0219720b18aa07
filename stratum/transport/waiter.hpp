// Puts the network's thread to sleep until a socket is ready, some time has passed, or another thread calls.
#pragma once

#include <poll.h>

#include <vector>

namespace warpminer {

class Waiter {
 public:
  Waiter();
  Waiter(const Waiter&) = delete;
  Waiter& operator=(const Waiter&) = delete;
  ~Waiter();

  // Both hold for the next wait only.
  void watch(int socket, short events) { sockets_.push_back({.fd = socket, .events = events}); }
  void at_most(long milliseconds);

  void wait();

  // The only call that other threads may make.
  void wake() const;

 private:
  // Deadlines are not registered: they are looked at this often.
  static constexpr long tick_milliseconds = 50;

  int bell_;
  std::vector<pollfd> sockets_;
  long milliseconds_ = tick_milliseconds;
};

}  // namespace warpminer
