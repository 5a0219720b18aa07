// Autolykos v2 on the GPU.
//
// Building: a thread computes one element, in 65 compressions. Bound: the two integer pipes, which share the work.
// Searching: a thread does the three compressions of its own nonce. Between them two threads fetch each element in one
// request, and each adds up one half of both their sums. Bound: the number of random reads that the memory serves,
// which leaves more than half of the arithmetic to a build of the next table.
#include <limits>

#include "algos/autolykos/kernels.hpp"
#include "algos/dag/quarters.cuh"
#include "algos/dag/search.hpp"

namespace warpminer::autolykos {
namespace {

using dag::whole_warp;

constexpr u32 threads = 128;
constexpr u32 chunk_elements = 2 * dag::CheckedTable::chunk_items;

// Blocks that start beside a search land wherever its blocks end, and so in heaps. Therefore a whole card of them
// starts, and the first few on each multiprocessor stay. The others wait while the search makes room everywhere.
WARPMINER_DEVICE bool wins_seat(BuildClaims& claims, u32 seats) {
  constexpr long long search_block_clocks = 200'000;  // on an H200
  u32 multiprocessor = 0;
  asm("mov.u32 %0, %%smid;" : "=r"(multiprocessor));
  u32& taken = claims.seats[multiprocessor % claims.seats.size()];
  if (__syncthreads_or(threadIdx.x == 0 && atomicAdd(&taken, 1) < seats) != 0) return true;
  for (const long long start = clock64(); clock64() - start < search_block_clocks;) {
  }
  return false;
}

// With no more registers than the search has, so that its block fits wherever one of those ends.
__global__ __launch_bounds__(threads, 8) void build_table(const TableBuild build, u32 seats) {
  if (!wins_seat(*build.claims, seats)) return;
  auto* const halves = reinterpret_cast<ulonglong2*>(build.table);
  const u32 first = 2 * build.run.first_item;
  const u32 end = 2 * build.run.end_item;
  const auto next_index = [&] { return first + dag::claim_for_warp(&build.claims->elements) + threadIdx.x % 32; };
  for (u32 index = next_index(); index < end; index = next_index()) {
    const Number value = element<Pipe::multiplier>(index, build.height);
    halves[2 * index] = {value[0], value[1]};
    halves[2 * index + 1] = {value[2], value[3]};
    u64 sum = 0;
    WARPMINER_UNROLL
    for (u32 i = 0; i < 4; i++) sum += dag::checksum_term(value[i], 4 * (index % chunk_elements) + i);
    dag::add_to(&build.run.sums[(index - first) / chunk_elements], sum);
  }
}

WARPMINER_DEVICE ulonglong2 read_half(const TableSearch& search, u32 index, u32 half) {
  return __ldg(reinterpret_cast<const ulonglong2*>(search.table) + (2 * index + half));
}

struct HalfSum {
  u64 low = 0;
  u64 high = 0;
  u32 carry = 0;

  WARPMINER_DEVICE void add(ulonglong2 term) {
    asm("add.cc.u64 %0, %0, %3; addc.cc.u64 %1, %1, %4; addc.u32 %2, %2, 0;"
        : "+l"(low), "+l"(high), "+r"(carry)
        : "l"(term.x), "l"(term.y));
  }

  [[nodiscard]] WARPMINER_DEVICE HalfSum swapped_with_neighbour() const {
    return {__shfl_xor_sync(whole_warp, low, 1), __shfl_xor_sync(whole_warp, high, 1),
            __shfl_xor_sync(whole_warp, carry, 1)};
  }
};

WARPMINER_DEVICE Number sum_of_terms(const TableSearch& search, Seed seed) {
  const bool is_odd = threadIdx.x % 2 != 0;
  HalfSum of_even;  // an even thread has the lower half of each
  HalfSum of_odd;
  WARPMINER_ROLLED
  for (int done = 0; done < terms; done += 4) {
    WARPMINER_UNROLL
    for (int k = 0; k < 4; k++) {
      const u32 index = search.places.remainder(window(seed, k));
      of_even.add(read_half(search, __shfl_sync(whole_warp, index, 0, 2), is_odd));
      of_odd.add(read_half(search, __shfl_sync(whole_warp, index, 1, 2), is_odd));
    }
    seed = join_words(first_words<7, 1>(seed), first_words<1>(seed));
  }
  HalfSum given = of_odd;
  if (is_odd) given = of_even;
  const HalfSum taken = given.swapped_with_neighbour();
  HalfSum lower = of_even;
  HalfSum upper = of_odd;
  if (is_odd) lower = taken;
  if (!is_odd) upper = taken;
  upper.add({lower.carry, 0});
  return {lower.low, lower.high, upper.low, upper.high};
}

__global__ __launch_bounds__(threads, 8) void search_table(const TableSearch search) {
  const u32 offset = blockIdx.x * threads + threadIdx.x;
  const u64 nonce = search.first + offset;
  const u32 first = first_index(search.message, nonce, search.elements);
  const ulonglong2 lower = read_half(search, first, 0);
  const ulonglong2 upper = read_half(search, first, 1);
  const Seed seed = seed_of({lower.x, lower.y, upper.x, upper.y}, search.message, nonce);
  const auto top_word = u32(digest_of(sum_of_terms(search, seed))[3] >> 32);
  if (top_word <= search.target && offset < search.count) search.hits->push(offset);
}

}  // namespace

void launch_build(const TableBuild& build, Building how, const Card& card, cudaStream_t stream) {
  // A build slows the search by about a tenth, with one block a multiprocessor or with two, and two end sooner.
  const u32 seats = how == Building::beside_search ? 2 : std::numeric_limits<u32>::max();
  check(cudaMemsetAsync(build.claims, 0, sizeof(BuildClaims), stream), "building the table");
  build_table<<<resident_blocks(card, build_table, threads), threads, 0, stream>>>(build, seats);
}

void launch_search(const TableSearch& search, cudaStream_t stream) {
  search_table<<<blocks_for(search.count, threads), threads, 0, stream>>>(search);
}

u32 resident_searches(const Card& card) { return resident_blocks(card, search_table, threads) * threads; }

}  // namespace warpminer::autolykos
