#include "src/engine/signals.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/signalfd.h>

#include <csignal>

namespace warpminer {
namespace {

// Under a service manager, -B or nohup, SIGHUP cannot mean that the user has gone.
bool is_detached() {
  struct sigaction action{};
  sigaction(SIGHUP, nullptr, &action);
  return action.sa_handler == SIG_IGN || Descriptor(open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC)).get() < 0;
}

bool output_is_closed() {
  pollfd output{.fd = STDOUT_FILENO};
  return poll(&output, 1, 0) > 0;
}

}  // namespace

Signals::Signals() : detached_(is_detached()) {
  sigset_t set;
  sigemptyset(&set);
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) sigaddset(&set, number);
  pthread_sigmask(SIG_BLOCK, &set, nullptr);
  queue_ = Descriptor(checked(signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC), "watching for signals"));
}

std::optional<Signals::Request> Signals::take() {
  signalfd_siginfo signal{};
  if (read(fd(), &signal, sizeof signal) != sizeof signal) return std::nullopt;
  switch (signal.ssi_signo) {
    case SIGINT:
      return Request{.cause = "SIGINT received"};
    case SIGTERM:
      return Request{.cause = "SIGTERM received"};
    case SIGHUP:
      return Request{.reload = detached_, .cause = detached_ ? "SIGHUP received" : "The terminal was closed"};
    default:
      if (output_is_closed()) return Request{.cause = "The output was closed"};
      return std::nullopt;
  }
}

}  // namespace warpminer
