// Signals as events of the engine's loop.
#pragma once

#include <optional>
#include <string_view>

#include "base/descriptor.hpp"

namespace warpminer {

// Blocks SIGINT, SIGTERM, SIGHUP and SIGPIPE for good, so make it before any thread starts.
class Signals {
 public:
  struct Request {
    bool reload = false;  // or else stop
    std::string_view cause;
    bool is_mishap = false;  // nobody asked for the stop
  };

  // For the seconds before one is made. Without a terminal, SIGHUP can only be a reload, and must not kill.
  static void defer_reloads();

  Signals();

  // Readable while a signal waits.
  [[nodiscard]] int fd() const { return queue_.get(); }

  // Call it every second or more often. SIGHUP asks for a reload, unless the terminal goes with it.
  std::optional<Request> take();

 private:
  bool has_hung_up(bool is_signalled);

  Descriptor queue_;
  bool minds_terminal_;
  double next_look_ = 0;
  std::optional<double> terminal_lost_at_;
  std::optional<double> signalled_at_;
};

}  // namespace warpminer
