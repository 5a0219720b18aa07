#include "src/engine/signals.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/signalfd.h>

#include <cmath>
#include <csignal>

#include "base/clock.hpp"

namespace warpminer {
namespace {

bool has_terminal() {
  return Descriptor(open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC)).get() >= 0 || errno == EMFILE;
}

bool is_under_nohup() {
  struct sigaction action{};
  sigaction(SIGHUP, nullptr, &action);
  return action.sa_handler == SIG_IGN;
}

bool output_is_closed() {
  pollfd output{.fd = STDOUT_FILENO};
  return poll(&output, 1, 0) > 0;
}

}  // namespace

void Signals::defer_reloads() {
  if (has_terminal()) return;
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &set, nullptr);
}

Signals::Signals() : minds_terminal_(has_terminal() && !is_under_nohup()) {
  sigset_t set;
  sigemptyset(&set);
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) sigaddset(&set, number);
  pthread_sigmask(SIG_BLOCK, &set, nullptr);
  queue_ = Descriptor(checked(signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC), "watching for signals"));
}

// A shell may pass SIGHUP on just before its terminal goes, or just after. A miner that was disowned loses its terminal
// without a signal, and goes on.
bool Signals::has_hung_up(bool is_signalled) {
  constexpr double together_seconds = 3;
  if (!minds_terminal_) return false;
  const double now = monotonic_seconds();
  if (is_signalled) signalled_at_ = now;
  if (!terminal_lost_at_ && (is_signalled || now >= next_look_)) {
    next_look_ = now + 0.5;
    if (!has_terminal()) terminal_lost_at_ = now;
  }
  return signalled_at_ && terminal_lost_at_ && std::abs(*signalled_at_ - *terminal_lost_at_) < together_seconds;
}

std::optional<Signals::Request> Signals::take() {
  signalfd_siginfo signal{};
  const bool has_signal = read(fd(), &signal, sizeof signal) == sizeof signal;
  if (has_hung_up(has_signal && signal.ssi_signo == SIGHUP)) {
    return Request{.cause = "The terminal was closed", .is_mishap = true};
  }
  if (!has_signal) return std::nullopt;
  switch (signal.ssi_signo) {
    case SIGINT:
      return Request{.cause = "SIGINT received"};
    case SIGTERM:
      return Request{.cause = "SIGTERM received"};
    case SIGHUP:
      return Request{.reload = true, .cause = "SIGHUP received"};
    default:
      if (output_is_closed()) return Request{.cause = "The output was closed", .is_mishap = true};
      return std::nullopt;
  }
}

}  // namespace warpminer
