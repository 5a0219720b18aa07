// Building a dataset, and summing one.
//
// Layout: a thread does the two Keccak hashes of one item. Between them, four threads share their four items, a quarter
// of each, so that a parent is one 64-byte read and costs one shuffle.
// Bound: random reads of the cache, of which only a part fits the card's L2.
#include "algos/dag/device_dataset.hpp"
#include "algos/dag/quarters.cuh"

namespace warpminer::dag {
namespace {

constexpr u32 threads = 256;

template <size_t words>
WARPMINER_DEVICE u64 checksum_at(const std::array<u32, words>& values, u64 index) {
  u64 sum = 0;
  WARPMINER_UNROLL
  for (size_t i = 0; i < words / 2; i++) {
    sum += checksum_term(join_halves(values[2 * i], values[2 * i + 1]), index * (words / 2) + i);
  }
  return sum;
}

WARPMINER_DEVICE Item compute_item(const BuildStep& step, u32 index) {
  __shared__ Quarter stash[threads][4];
  const u32 part = threadIdx.x % 4;
  const u32 leader = threadIdx.x - part;

  Item item = load_words<16>(quarters_of(step.cache + step.cache_items.remainder(index)));
  item[0] ^= index;
  store_words(stash[threadIdx.x], keccak_item(item));
  __syncwarp();

  std::array<Quarter, 4> mixes;
  WARPMINER_UNROLL
  for (u32 k = 0; k < 4; k++) mixes[k] = stash[leader + k][part];
  WARPMINER_ROLLED
  for (u32 done = 0; done < step.parents; done += 4) {
    WARPMINER_UNROLL
    for (u32 word = 0; word < 4; word++) {
      std::array<Quarter, 4> parents;
      WARPMINER_UNROLL
      for (u32 k = 0; k < 4; k++) {
        const u32 key = __shfl_sync(whole_warp, mixes[k].words[word], int(done / 4), 4);
        parents[k] = read_quarter(step.cache,
                                  4 * step.cache_items.remainder(fold((index - part + k) ^ (done + word), key)) + part);
      }
      WARPMINER_UNROLL
      for (u32 k = 0; k < 4; k++) mixes[k] = fold(mixes[k], parents[k]);
    }
  }
  WARPMINER_UNROLL
  for (u32 k = 0; k < 4; k++) stash[leader + k][part] = mixes[k];
  __syncwarp();
  return keccak_item(load_words<16>(stash[threadIdx.x]));
}

// A warp whose items all come out as they are stored has settled. Any other stores them, and is tried again in the next
// pass: by then a wrong line has left the L2.
__global__ __launch_bounds__(threads, 3) void build_items(const WARPMINER_IN_PLACE BuildStep step) {
  const u32 index = step.first + blockIdx.x * threads + threadIdx.x;
  const bool exists = index < step.end;
  const bool compares = step.settled != nullptr;
  if (__all_sync(whole_warp, !exists || (compares && step.settled[index / 32]))) return;

  const Item item = compute_item(step, index);
  auto* const place = reinterpret_cast<Quarter*>(step.items + index);
  u32 difference = exists && !compares;
  if (exists && compares) {
    const Item stored = load_words<16>(place);
    WARPMINER_UNROLL
    for (size_t i = 0; i < item.size(); i++) difference |= item[i] ^ stored[i];
  }
  if (difference != 0) store_words(place, item);
  if (!compares) return;

  if (__any_sync(whole_warp, difference != 0)) {
    add_to(&step.tally->differing_items, difference != 0);
  } else {
    add_to(&step.tally->checksum, exists ? checksum_at(item, index) : 0);
    if (threadIdx.x % 32 == 0) step.settled[index / 32] = true;
  }
}

__global__ __launch_bounds__(threads) void sum_items(const Item* items, u32 count, u64* total) {
  u64 sum = 0;
  WARPMINER_UNROLL_BY(4)
  for (u64 i = blockIdx.x * threads + threadIdx.x; i < 4 * u64{count}; i += gridDim.x * threads) {
    sum += checksum_at(load_words<4>(quarters_of(items) + i), i);
  }
  add_to(total, sum);
}

}  // namespace

void launch_build(const BuildStep& step, cudaStream_t stream) {
  build_items<<<blocks_for(step.end - step.first, threads), threads, 0, stream>>>(step);
}

void launch_checksum(const Item* items, u32 count, u64* sum, u32 multiprocessors, cudaStream_t stream) {
  sum_items<<<16 * multiprocessors, threads, 0, stream>>>(items, count, sum);
}

}  // namespace warpminer::dag
