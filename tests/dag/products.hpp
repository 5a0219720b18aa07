// Octopus's products by each instruction, so that a new card can try those of the older ones.
#pragma once

#include <vector>

#include "algos/octopus/tiles.hpp"

namespace warpminer::octopus {

// One lane's.
struct Operands {
  Rows rows;
  Column column;
};

// By dp4a, m8n8k16 and m16n8k32, or by the newest that the kernel is built for in place of those after it.
std::vector<std::array<Sums, 3>> products_on_device(const std::vector<Operands>& lanes);

}  // namespace warpminer::octopus
