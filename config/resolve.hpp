// How the command line and the config file combine into the settings for mining, and what must hold of the result.
#pragma once

#include "config/options.hpp"

namespace warpminer::config {

// Applies the file and then the flags to `settings`, to which their options are bound. Returns the notices. Throws
// UsageError.
std::vector<std::string> resolve(const Request& file, const Request& flags, Settings& settings);

// Where a run of mining would have sent its alerts, whatever else is wrong. Throws UsageError if that is in doubt.
AlertSettings alerts_despite_mistake(const Request& file, const Request& flags, Settings& settings);

}  // namespace warpminer::config
