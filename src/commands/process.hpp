// The settings that apply to the process as a whole.
#pragma once

#include "base/descriptor.hpp"
#include "config/settings.hpp"

namespace warpminer {

// Throws UsageError if the log file cannot be opened, and then changes nothing.
void configure_log(const Settings& settings);

// --cpu-affinity and --cpu-priority, which threads and workers started later inherit.
void configure_scheduling(const Settings& settings);

// -B: a copy of the process goes on without a terminal. The original exits with status 0 once the copy has started, or
// else with the copy's status. No thread may be running.
class Background {
 public:
  Background();
  ~Background();  // unless started, gives stderr back for the reason

  void started();

 private:
  Descriptor to_original_;
  Descriptor original_stderr_;
};

// Or the next file to be opened would take the place of a closed stdin, stdout or stderr.
void reserve_standard_streams();

// Throws std::system_error if anything written to stdout was lost.
void flush_output();

}  // namespace warpminer
