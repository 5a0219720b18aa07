#pragma once

#include "cuda/runtime.hpp"

namespace warpminer::keccak_tree {

// As launch_leaves(), but with a warp for each leaf.
void launch_leaves_by_warp(const u32* leaves, u32 count, u32* values, cudaStream_t stream);

}  // namespace warpminer::keccak_tree
