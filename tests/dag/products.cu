#include <algorithm>

#include "algos/octopus/products.cuh"
#include "tests/dag/products.hpp"
#include "tests/each_on_device.cuh"

namespace warpminer::octopus {

struct ByEachInstruction {
  template <Instruction instruction>
  __device__ static Sums by(const Operands& own) {
    Sums sums{};
    Multiply<std::min(instruction, newest_instruction)>{}(sums, own.rows, own.column);
    return sums;
  }

  __device__ std::array<Sums, 3> operator()(const Operands& own) const {
    return {by<Instruction::dp4a>(own), by<Instruction::m8n8k16>(own), by<Instruction::m16n8k32>(own)};
  }
};

std::vector<std::array<Sums, 3>> products_on_device(const std::vector<Operands>& lanes) {
  return each_on_device<ByEachInstruction, std::array<Sums, 3>>(lanes);
}

}  // namespace warpminer::octopus
