// The settings that apply to the process as a whole.
#pragma once

#include "config/settings.hpp"

namespace warpminer {

// Throws UsageError if the log file cannot be opened, and then changes nothing.
void configure_log(const Settings& settings);

// --cpu-affinity and --cpu-priority, which threads and workers started later inherit.
void configure_scheduling(const Settings& settings);

// -B: the process exits with status 0, and a copy of it returns without a terminal. No thread may have been started.
void go_to_background();

// Throws std::system_error if anything written to stdout was lost.
void flush_output();

}  // namespace warpminer
