// The Keccak family's kernel.
//
// Layout: a warp hashes 32 consecutive nonces, bit-sliced (see keccak_sliced.cuh). Nothing is transposed but for a
// likely hit: the nonces' low five bits are fixed patterns, and the target's leading zeros are tested in sliced form.
// The linear part of the first round is done once for a block, and only corrected for each group of nonces.
// Bound: the ALU, at 120 instructions a round, closely followed by the shuffle path, at 52 that take twice as long.
#pragma once

#include "algos/primitives/keccak_sliced.cuh"
#include "cuda/hit_queue.hpp"

namespace warpminer::keccak {

// Adds to start_256() of a header what a change to its last lane, at (4, 1), makes of it: that lane changes, and so do
// the two columns whose parity it enters.
WARPMINER_DEVICE void change_last_lane(State<Slice>& started, Slice change) {
  const auto add_at = [&](int x, int y, int turn) {
    started[pi(x, y)] = started[pi(x, y)] ^ rotl(change, rho(x, y) + turn);
  };
  add_at(4, 1, 0);
  WARPMINER_UNROLL
  for (int y = 0; y < 5; y++) {
    add_at(0, y, 0);
    add_at(3, y, 1);
  }
}

// The nonces 0 to 31, as the upper half of a lane.
WARPMINER_DEVICE Slice counter_slice() {
  const u32 thread = threadIdx.x % 32;
  if (thread == 16) return {0xaaaaaaaa, 0xcccccccc};
  if (thread == 17) return {0xf0f0f0f0, 0xff00ff00};
  return {thread == 18 ? 0xffff0000 : 0, 0};
}

// A bit for each state whose lane has none of the `forbidden` bits.
WARPMINER_DEVICE u32 states_without(Slice lane, Slice forbidden) {
  u32 found = (lane.even & forbidden.even) | (lane.odd & forbidden.odd);
#if __CUDA_ARCH__ >= 800
  return ~__reduce_or_sync(~0U, found);
#else
  WARPMINER_UNROLL
  for (int distance = 1; distance < 32; distance *= 2) found |= __shfl_xor_sync(~0U, found, distance);
  return ~found;
#endif
}

// Gives thread t the upper half of state t's lane.
WARPMINER_DEVICE u32 upper_half_of_own_state(Slice lane) {
  const u32 state = threadIdx.x % 32;
  u32 word = 0;
  WARPMINER_ROLLED
  for (int owner = 31; owner >= 16; owner--) {
    word = word << 2 | (__shfl_sync(~0U, lane.odd, owner) >> state & 1) << 1 |
           (__shfl_sync(~0U, lane.even, owner) >> state & 1);
  }
  return word;
}

constexpr u32 sliced_threads = 512;

template <class Chain>
__global__ void __launch_bounds__(sliced_threads, 1)
    search_sliced(const __grid_constant__ Chain chain, u32 first, u32 count, u32 target, HitQueue* hits) {
  __shared__ std::array<Slice, sliced_constants.size()> constants;
  __shared__ State<std::array<Slice, 32>> started;  // for the nonces 0 to 31
  const u32 thread = threadIdx.x % 32;
  for (u32 i = threadIdx.x; i < constants.size(); i += sliced_threads) constants[i] = sliced_constants[i];
  std::array<Slice, 10> header{};
  WARPMINER_UNROLL
  for (int lane = 0; lane < 10; lane++) header[lane] = Slice::of(chain.header[lane]);
  header[9] = header[9] ^ counter_slice();
  State<Slice> state = start_256(header, Chain::suffix);
  WARPMINER_UNROLL
  for (int lane = 0; lane < 25; lane++) {
    if (threadIdx.x < 32) started[lane][thread] = state[lane];
  }
  __syncthreads();

  const Slice leading_zeros = Slice::of(~(~u64{0} >> __clz(int(target))));
  const u32 skipped = first % 32;
  // The loop is the same for the whole block, or the compiler would guard every shuffle against divergence.
  WARPMINER_ROLLED
  for (u32 start = blockIdx.x * sliced_threads; start < count + skipped; start += gridDim.x * sliced_threads) {
    const u32 group = start + threadIdx.x - thread;
    WARPMINER_UNROLL
    for (int lane = 0; lane < 25; lane++) state[lane] = started[lane][thread];
    change_last_lane(state, Slice::of(u64{first - skipped + group} << 32));
    auto digest = finish_256(state, constants.data());
    WARPMINER_UNROLL
    for (int i = 1; i < Chain::times; i++) digest = finish_256(start_256(digest, Chain::suffix), constants.data());

    if (__all_sync(~0U, states_without(digest[3], leading_zeros) == 0)) continue;
    const u32 offset = group + thread - skipped;
    if (upper_half_of_own_state(digest[3]) <= target && offset < count) hits->push(offset);
    __syncwarp();
  }
}

}  // namespace warpminer::keccak
