// Ethash on the GPU.
//
// Layout: a thread does the two Keccak hashes of its own nonce. Between them, eight threads share their eight
// nonces, so that each read is one whole page, and each thread has eight in flight.
// Bound: the device's memory, which Hopper saturates only with 64 kB in flight on each multiprocessor.
#include <algorithm>

#include "algos/dag/quarters.cuh"
#include "algos/ethash/pipeline.hpp"
#include "algos/primitives/pace.hpp"

namespace warpminer::ethash {
namespace {

constexpr u32 threads = 128;
constexpr u32 group = 8;

struct Launch {
  Search search;
  Words8 header;
};

WARPMINER_DEVICE void mix_pages(const Search& search, Stash* stashes) {
  const u32 lane = threadIdx.x % group;
  std::array<Quarter, group> states;
  std::array<u32, group> heads;
  WARPMINER_UNROLL
  for (u32 k = 0; k < group; k++) {
    states[k] = stashes[k].start[lane % 4];
    heads[k] = stashes[k].start[0].words[0];
  }
  WARPMINER_ROLLED
  for (u32 done = 0; done < page_reads; done += 4) {
    WARPMINER_UNROLL
    for (u32 word = 0; word < 4; word++) {
      std::array<Quarter, group> pages;
      WARPMINER_UNROLL
      for (u32 k = 0; k < group; k++) {
        const u32 key =
            __shfl_sync(whole_warp, fold((done + word) ^ heads[k], states[k].words[word]), int(done / 4), group);
        pages[k] = read_quarter(search.dataset, search.places.remainder(key) * group + lane);
      }
      end_step(Pace::gentle);  // or the assembler staggers the reads
      WARPMINER_UNROLL
      for (u32 k = 0; k < group; k++) states[k] = fold(states[k], pages[k]);
    }
  }
  WARPMINER_UNROLL
  for (u32 k = 0; k < group; k++) {
    stashes[k].mix[lane / 4].words[lane % 4] = fold(states[k]);
  }
}

__global__ __launch_bounds__(threads, 4) void search_ethash(const WARPMINER_IN_PLACE Launch launch) {
  const auto& [search, header] = launch;
  __shared__ Stash stashes[threads];
  Stash& own = stashes[threadIdx.x];
  for (u32 base = search.claim(); base < search.count; base = search.claim()) {
    const u32 offset = base + threadIdx.x % 32;
    store_words(own.start, keccak_item(with_nonce(header, search.first + offset)));
    __syncwarp();
    mix_pages(search, &stashes[threadIdx.x / group * group]);
    __syncwarp();
    search.report(offset, final_digest(load_words<16>(own.start), load_words<8>(own.mix)));
  }
}

class EthashPipeline final : public DatasetPipeline {
 public:
  EthashPipeline(const Card& card, const Coin& coin)
      : DatasetPipeline(card, shapes_of(coin)), blocks_(resident_blocks(card, search_ethash, threads)) {}

  [[nodiscard]] BatchShape shape() const override { return {.granularity = u64{blocks_} * threads}; }

  void launch(const CudaBatch& batch) override {
    const Launch launch{begin_search(batch, 2), header_of(batch.work)};
    search_ethash<<<std::min(blocks_, blocks_for(batch.count, threads)), threads, 0, batch.stream>>>(launch);
  }

 private:
  u32 blocks_;
};

}  // namespace

std::unique_ptr<DatasetPipeline> ethash_pipeline(const Card& card, const Coin& coin) {
  return std::make_unique<EthashPipeline>(card, coin);
}

}  // namespace warpminer::ethash
