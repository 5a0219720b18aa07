#include "stratum/transport/waiter.hpp"

#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

namespace warpminer {

Waiter::Waiter() : bell_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  if (bell_ < 0) throw std::system_error(errno, std::generic_category(), "eventfd");
}

Waiter::~Waiter() { close(bell_); }

void Waiter::at_most(long milliseconds) { milliseconds_ = std::min(milliseconds_, milliseconds); }

void Waiter::wait() {
  watch(bell_, POLLIN);
  poll(sockets_.data(), sockets_.size(), int(milliseconds_));
  eventfd_t rings = 0;
  if (sockets_.back().revents != 0) eventfd_read(bell_, &rings);
  sockets_.clear();
  milliseconds_ = tick_milliseconds;
}

void Waiter::wake() const { eventfd_write(bell_, 1); }

}  // namespace warpminer
