// A turn's sums on their way from the tensor cores' columns to the thread whose hash they belong to.
//
// A warp's 32 hashes are two tiles of 16 rows, and four lanes share a row's columns. They meet in the warp's tray.
#pragma once

#include "algos/quantus/tensor_instructions.cuh"
#include "algos/quantus/turn.hpp"

namespace warpminer::quantus {

// Two shelves of 16 bytes a hash. The gap between them spreads a store over all banks.
constexpr u32 second_shelf = 32 * 16 + 64;
// The way back has shelves of its own, so each way's barrier also ends the other's loads. To go one way twice in a row,
// call sync_warp() between.
constexpr u32 return_shelves = 2 * second_shelf;
constexpr u32 return_shelf_bytes = 32 * sizeof(Pair);
constexpr u32 tray_bytes = return_shelves + 2 * return_shelf_bytes;

// Returns the two terms of each of the lane's two sums.
WARPMINER_DEVICE std::array<Pair, 2> collect(const std::array<Columns, 2>& tiles, Shared tray, u32 lane) {
  const Shared place = tray + lane / 2 % 2 * second_shelf + lane / 4 * 16 + lane % 2 * 8;
  WARPMINER_UNROLL
  for (int eighth = 0; eighth < 4; eighth++) {
    const u32* const columns = &tiles[eighth / 2][eighth % 2 * 2];
    at<u64>(place + eighth * 8 * 16) = join_halves(columns[0] + (columns[1] << 8), columns[4] + (columns[5] << 8));
  }
  sync_warp();
  return {two_terms(at<Pair>(tray + 16 * lane)), two_terms(at<Pair>(tray + second_shelf + 16 * lane))};
}

// The other way, for one or two pairs. A missing second pair is whatever the tray holds, and has weights of 0.
template <class... Pairs>
WARPMINER_DEVICE std::array<Fragment, 2> hand_over(Shared tray, u32 lane, Pairs... pairs) {
  int shelf = 0;
  ((at<Pair>(tray + return_shelves + shelf++ * return_shelf_bytes + 16 * lane) = pairs), ...);
  sync_warp();
  const Shared row = tray + return_shelves + lane / 16 * return_shelf_bytes + lane % 16 * 16;
  return {load_blocks(row), load_blocks(row + 16 * 16)};
}

}  // namespace warpminer::quantus
