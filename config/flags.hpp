// The command line's grammar, which is getopt_long's.
#pragma once

#include "config/options.hpp"

namespace warpminer::config {

// Throws UsageError. Words that are no options are kept if `takes_words`, and else get a notice.
Request read_flags(std::span<const std::string> arguments, const Options& options, bool takes_words);

}  // namespace warpminer::config
