// FishHash and KarlsenHash v2 on the GPU.
//
// Layout: a thread does the BLAKE3 hashes of its own nonce. Between them, eight threads share their eight nonces, a few
// at a time, so that each read is one whole page.
// Bound: the device's memory.
#include <algorithm>

#include "algos/dag/pipeline.hpp"
#include "algos/dag/quarters.cuh"
#include "algos/fishhash/fishhash.hpp"
#include "algos/primitives/pace.hpp"

namespace warpminer::fishhash {
namespace {

constexpr u32 threads = 128;
constexpr u32 group = 8;

struct Launch {
  Search search;
  Midstate midstate;
};

WARPMINER_DEVICE Quarter mix_quarter(const Quarter& state, const std::array<Quarter, pages_a_round>& pages) {
  const auto half = [](const Quarter& quarter, int at) { return Pair{quarter.words[at], quarter.words[at + 1]}; };
  const auto mixed = [&](int at) {
    return mix_pair(half(state, at), half(pages[0], at), half(pages[1], at), half(pages[2], at));
  };
  return {join_words(mixed(0), mixed(2))};
}

template <class Coin, u32 together>
WARPMINER_DEVICE void mix_pages(const Search& search, Stash* stashes) {
  const u32 lane = threadIdx.x % group;
  std::array<Quarter, together> states;
  WARPMINER_UNROLL
  for (u32 k = 0; k < together; k++) states[k] = stashes[k].start[lane % 4];
  WARPMINER_ROLLED
  for (u32 round = 0; round < rounds; round++) {
    std::array<std::array<Quarter, pages_a_round>, together> pages;
    WARPMINER_UNROLL
    for (u32 k = 0; k < together; k++) {
      const u32 share = Coin::share_of_key(states[k].words);
      const auto after = [=](u32 lanes) {
        return lanes == 0 ? share : __shfl_down_sync(whole_warp, share, lanes, group);
      };
      const u32 chosen = search.places.remainder(Coin::key(after, lane, round));
      WARPMINER_UNROLL
      for (u32 page = 0; page < pages_a_round; page++) {
        pages[k][page] = read_quarter(search.dataset, __shfl_sync(whole_warp, chosen, int(page), group) * group + lane);
      }
    }
    end_step(Pace::gentle);  // or the assembler staggers the reads
    WARPMINER_UNROLL
    for (u32 k = 0; k < together; k++) states[k] = mix_quarter(states[k], pages[k]);
  }
  WARPMINER_UNROLL
  for (u32 k = 0; k < together; k++) stashes[k].mix[lane / 4].words[lane % 4] = fold(states[k]);
}

template <class Coin, u32 together>
__global__ __launch_bounds__(threads) void search_fishhash(const WARPMINER_IN_PLACE Launch launch) {
  const auto& [search, midstate] = launch;
  __shared__ Stash stashes[threads];
  Stash& own = stashes[threadIdx.x];
  for (u32 base = search.claim(); base < search.count; base = search.claim()) {
    const u32 offset = base + threadIdx.x % 32;
    store_words(own.start, Coin::seed(midstate, search.first + offset));
    __syncwarp();
    WARPMINER_ROLLED
    for (u32 done = 0; done < group; done += together) {
      mix_pages<Coin, together>(search, &stashes[threadIdx.x / group * group + done]);
    }
    __syncwarp();
    search.report(offset, Coin::digest(load_words<16>(own.start), load_words<8>(own.mix)));
  }
}

template <class Coin>
class FishPipeline final : public DatasetPipeline {
 public:
  FishPipeline(const Card& card, const Shape& shape)
      : DatasetPipeline(card, [shape](u64 /*epoch*/) { return shape; }),
        blocks_(resident_blocks(card, kernel, threads)) {}

  [[nodiscard]] BatchShape shape() const override { return {.granularity = u64{blocks_} * threads}; }

  void launch(const CudaBatch& batch) override {
    const Launch launch{begin_search(batch, 2), Coin::midstate(batch.work.message)};
    kernel<<<std::min(blocks_, blocks_for(batch.count, threads)), threads, 0, batch.stream>>>(launch);
  }

 private:
  static constexpr auto kernel = search_fishhash<Coin, 2>;

  u32 blocks_;
};

}  // namespace

template <class Coin>
std::unique_ptr<Searcher> cuda_searcher(const Shape& shape, const CudaSetup& setup) {
  return make_cuda_searcher<FishPipeline<Coin>>(setup, shape);
}

template std::unique_ptr<Searcher> cuda_searcher<IronFish>(const Shape&, const CudaSetup&);
template std::unique_ptr<Searcher> cuda_searcher<Karlsen>(const Shape&, const CudaSetup&);

}  // namespace warpminer::fishhash
