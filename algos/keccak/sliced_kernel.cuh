// The Keccak family's kernel.
//
// Layout: a warp hashes 32 consecutive nonces, bit-sliced (see keccak_sliced.cuh). Nothing is transposed but for a
// likely hit: the nonces' low five bits are fixed patterns, and the target's leading zeros are tested in sliced form.
// Bound: the ALU, at 120 instructions a round, closely followed by the shuffle path, at 52 that take twice as long.
#pragma once

#include "algos/primitives/keccak_sliced.cuh"
#include "cuda/hit_queue.hpp"

namespace warpminer::keccak {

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
  __shared__ std::array<std::array<Slice, 32>, 10> header;
  const u32 thread = threadIdx.x % 32;
  for (u32 i = threadIdx.x; i < constants.size(); i += sliced_threads) constants[i] = sliced_constants[i];
  if (const u32 lane = threadIdx.x / 32; lane < header.size()) header[lane][thread] = Slice::of(chain.header[lane]);
  __syncthreads();

  const Slice counter = counter_slice();
  const Slice leading_zeros = Slice::of(~(~u64{0} >> __clz(int(target))));
  const u32 skipped = first % 32;
  // The loop is the same for the whole block, or the compiler would guard every shuffle against divergence.
  WARPMINER_ROLLED
  for (u32 start = blockIdx.x * sliced_threads; start < count + skipped; start += gridDim.x * sliced_threads) {
    const u32 group = start + threadIdx.x - thread;
    std::array<Slice, 10> message{};
    WARPMINER_UNROLL
    for (int lane = 0; lane < 10; lane++) message[lane] = header[lane][thread];
    message[9] = message[9] ^ counter ^ Slice::of(u64{first - skipped + group} << 32);
    auto digest = hash_256(message, Chain::suffix, constants.data());
    WARPMINER_UNROLL
    for (int i = 1; i < Chain::times; i++) digest = hash_256(digest, Chain::suffix, constants.data());

    if (__all_sync(~0U, states_without(digest[3], leading_zeros) == 0)) continue;
    const u32 offset = group + thread - skipped;
    if (upper_half_of_own_state(digest[3]) <= target && offset < count) hits->push(offset);
    __syncwarp();
  }
}

}  // namespace warpminer::keccak
