// The leaf kernel alone, for data that is already on the card.
#pragma once

#include "cuda/runtime.hpp"

namespace warpminer::keccak_tree {

// Queues the hashing of `count` whole leaves. Both pointers are aligned as CUDA allocates them.
void launch_leaves(const u32* leaves, u32 count, u32* values, cudaStream_t stream);

}  // namespace warpminer::keccak_tree
