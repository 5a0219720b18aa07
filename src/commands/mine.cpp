// Mining, against the user's pools or the demo's own.
#include "src/commands/run_task.hpp"
#include "src/engine/mining.hpp"

namespace warpminer {

ExitStatus run_mine(const CommandContext& context) {
  return run_task(context, [&](Rig& rig) { return std::make_unique<Mining>(rig, context.settings); });
}

}  // namespace warpminer
