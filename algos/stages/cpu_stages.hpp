// The stages on a CPU, each over many buffers.
#pragma once

#include "algos/stages/form.hpp"
#include "algos/stages/stage.hpp"

namespace warpminer::stages {

struct CpuStageJob {
  std::span<Words<u32>* const> buffers;
  bool clears_rest = false;
  ByteView header;      // if not empty, this is hashed in the place of each buffer
  u32 first_nonce = 0;  // for the first buffer, and the others count on
};

void run_on_cpu(Stage stage, InstructionSet set, const CpuStageJob& job);

// With one buffer in each lane. simd.cpp defines it, and is compiled once for each instruction set.
template <InstructionSet set, class Form>
void run_in_lanes(const Form& form, const CpuStageJob& job);

}  // namespace warpminer::stages
