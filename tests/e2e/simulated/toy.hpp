// An algorithm whose hits can be listed without trying every nonce, so a simulated card can have any speed.
#pragma once

#include "algos/algorithm.hpp"

namespace warpminer::simulated {

const Algorithm& toy();

// A lazy card swaps the digests of this nonce and its neighbour, as it does for one pair in four, and `toy` knows it.
constexpr bool toy_swaps(u64 nonce) { return (nonce / 2 * 0x9e3779b97f4a7c15) >> 62 == 0; }

// `toyset`, the same with a dataset. An epoch has 1000 blocks of a minute, and needs 1000 MB and 8 more for each
// before.
const Algorithm& toy_dataset();
constexpr u64 period_blocks = 3;

// `verthash` on the small file of its vectors.
const Algorithm& small_verthash();

// What both toys share.
Digest toy_digest(Hash256 seed, u64 nonce);
void list_toy_hits(const Hash256& seed, const Goal& goal, NonceRange range, Hits& hits);

}  // namespace warpminer::simulated
