// scrypt on the GPU.
//
// Layout: that of romix.cuh, with eight lanes to a row.
// Bound: device memory and the ALU together, and on an H100 the power limit.
#include "algos/scrypt/romix.cuh"
#include "algos/scrypt/stages.hpp"
#include "algos/search/cuda_pipeline.hpp"

namespace warpminer::scrypt {
namespace {

using namespace romix;
using Pad = Scratchpad<Mixer::row_words>;

constexpr u32 threads = 128;

__global__ __launch_bounds__(threads, 4) void search_scrypt(const WARPMINER_IN_PLACE Header header, u32 first,
                                                            u32 count, u32 target, HitQueue* hits, uint4* memory,
                                                            Thinning<Mixer::rows> thinning) {
  __shared__ std::array<Pad::Desk, threads / warp_size> desks;
  const u32 offset = blockIdx.x * threads + threadIdx.x;
  Pad scratchpad(memory + u64{offset / warp_size} * thinning.stored_rows() * Pad::pieces * warp_size,
                 desks[threadIdx.x / warp_size], threadIdx.x % warp_size);
  const Pbkdf2<u32> pbkdf2(header, first + offset);
  Row<u32> row = pbkdf2.first_row();
  fill<Mixer>(scratchpad, thinning, row);
  wander<Mixer>(scratchpad, thinning, row);
  if (pbkdf2.top_word(row) <= target && offset < count) hits->push(offset);
}

class Pipeline final : public CudaPipeline {
 public:
  explicit Pipeline(const Card& card)
      : resident_(u64{resident_blocks(card, search_scrypt, threads)} * threads), thinning_(thinning_for<Mixer>(card)) {}

  [[nodiscard]] BatchShape shape() const override {
    return {.granularity = resident_,
            .default_most = resident_,
            .scratch_bytes_per_nonce = thinning_.stored_rows() * sizeof(Row<u32>),
            .fewest = threads};
  }

  void launch(const CudaBatch& batch) override {
    search_scrypt<<<blocks_for(batch.count, threads), threads, 0, batch.stream>>>(
        be_words<u32, 20>(batch.work.message.data()), u32(batch.first), batch.count,
        std::get<Target>(batch.work.goal).top_word(), batch.hits, static_cast<uint4*>(batch.scratch), thinning_);
  }

 private:
  u64 resident_;
  Thinning<Mixer::rows> thinning_;
};

}  // namespace

std::unique_ptr<Searcher> cuda_searcher(const CudaSetup& setup) { return make_cuda_searcher<Pipeline>(setup); }

}  // namespace warpminer::scrypt
