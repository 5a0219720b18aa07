// Autolykos v2 over a table of any size, since tests use small ones.
#pragma once

#include "algos/autolykos/stages.hpp"
#include "algos/searcher.hpp"

namespace warpminer::autolykos {

// The table's size by the block's height.
using Growth = u32 (*)(u64 height);
u32 elements_on_ergo(u64 height);

// Once, and not inline: it is 65 compressions.
Number plain_element(u32 index, u32 height);

// It computes the 33 elements that it needs.
Hit light_hash(const Work& work, u64 nonce, u32 elements);

// A card's table has whole warps of elements, two to an item.
constexpr u32 items_for(u32 elements) { return (elements + 31) / 32 * 16; }

std::unique_ptr<Searcher> cuda_searcher(const CudaSetup& setup, Growth growth);

}  // namespace warpminer::autolykos
