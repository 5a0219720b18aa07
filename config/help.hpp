// The text of --help.
#pragma once

#include "config/options.hpp"

namespace warpminer::config {

// For a subcommand, or for mining if there is none. The options' present values are shown as their defaults.
std::string help_text(const Subcommand* subcommand, const Options& options, Algorithms algorithms);

}  // namespace warpminer::config
