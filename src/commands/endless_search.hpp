// Work without end and without hits: the usual message, with its first word changed whenever its nonces are used up.
#pragma once

#include "src/rig/rig.hpp"

namespace warpminer {

Search endless_search(const Algorithm& algorithm);

}  // namespace warpminer
