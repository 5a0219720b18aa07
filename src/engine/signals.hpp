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
  };

  Signals();

  // Readable while a signal waits.
  [[nodiscard]] int fd() const { return queue_.get(); }

  std::optional<Request> take();

 private:
  Descriptor queue_;
  bool detached_;
};

}  // namespace warpminer
