// The devices of `pow` and `serve`. They are driven from this process, as a search lasts only a millisecond or two.
#pragma once

#include "config/settings.hpp"
#include "src/iota/scheduler.hpp"

namespace warpminer {

// Those of -d, or else every GPU and the CPU; -t counts CPU threads. Logs each, and later any that fails.
iota::Scheduler start_iota_devices(const Settings& settings);

}  // namespace warpminer
