// One reload: it reads the settings again, hands them to the engine, and tells what has changed.
#pragma once

#include "src/commands/commands.hpp"
#include "src/engine/mailbox.hpp"
#include "src/rig/devices.hpp"
#include "src/status/reload.hpp"

namespace warpminer {

class Reload {
 public:
  // It runs on the engine's thread, and all else on the caller's. If it throws, nothing has changed.
  using Apply = std::function<void(const Settings&, const std::vector<Device>&)>;

  Reload(const CommandContext& context, std::shared_ptr<Mailbox> engine, Apply apply);

  ReloadResult operator()(const std::optional<std::string>& config);

 private:
  std::vector<std::string> take(const std::optional<std::string>& config);

  std::vector<std::string> arguments_;
  Platform platform_;
  Settings running_;
  std::shared_ptr<Mailbox> engine_;
  Apply apply_;
};

}  // namespace warpminer
