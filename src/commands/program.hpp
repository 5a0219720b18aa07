// The whole program, but for the algorithms and the GPUs that it is given.
#pragma once

#include "src/engine/platform.hpp"

namespace warpminer {

// Returns the exit status.
int run_program(int argc, char** argv, const Platform& platform);

}  // namespace warpminer
