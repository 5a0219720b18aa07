// What mining, the demo and the benchmark have in common.
#pragma once

#include "src/commands/commands.hpp"
#include "src/engine/groups.hpp"

namespace warpminer {

// What the alerts say of a run that has failed.
std::string news_of_end(ExitStatus status, std::string_view reason);

// Runs a task for each group under the engine, with signals, sensors, the APIs and the alerts.
ExitStatus run_task(const CommandContext& context, const TaskFactory& make_task);

}  // namespace warpminer
