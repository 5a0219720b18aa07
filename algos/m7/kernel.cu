// M7 on the GPU: one kernel and a thread for each nonce, with the product in registers and no device memory.
//
// The ALU bounds it, with the wide products, which hold up its instructions. The code is larger than the instruction
// cache, so warps that drift apart wait for it, and warps that stay together all look up Whirlpool's table at once. So
// a block is two crews, half a hash apart: each fetches its code once, and one computes while the other looks up.
#include <map>

#include "algos/m7/chain.hpp"
#include "algos/primitives/tiger.cuh"
#include "algos/search/cuda_pipeline.hpp"

namespace warpminer::m7 {
namespace {

constexpr u32 threads = 512;

// Before CUDA 12.1 a kernel's parameters end at 4 kB, which a chain exceeds. It is then read from device memory.
#if CUDART_VERSION < 12010
struct ChainParameter {
  const Chain* copy;

  template <class... Arguments>
  [[nodiscard]] WARPMINER_DEVICE u32 top_word(const Arguments&... arguments) const {
    return copy->top_word(arguments...);
  }
};

class ChainSender {
 public:
  // Each stream has its own copy, which changes only after that stream's earlier kernel has ended.
  ChainParameter operator()(const Chain& chain, cudaStream_t stream) {
    DeviceArray<Chain>& copy = copies_[stream];
    if (!copy) copy = device_array<Chain>(1);
    check(cudaMemcpyAsync(copy.get(), &chain, sizeof chain, cudaMemcpyHostToDevice, stream), "copying the header");
    return {copy.get()};
  }

 private:
  std::map<cudaStream_t, DeviceArray<Chain>> copies_;
};
#else
using ChainParameter = Chain;

struct ChainSender {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): the launch copies it at once
  const Chain& operator()(const Chain& chain, cudaStream_t /*stream*/) const { return chain; }
};
#endif

template <class WhirlpoolTables>
__global__ __launch_bounds__(threads, 1) void search_m7(const WARPMINER_IN_PLACE ChainParameter chain,
                                                        const tiger::HostTables* tiger_boxes, u64 first, u32 count,
                                                        u32 target, HitQueue* hits) {
  extern __shared__ u64 memory[];
  const DeviceTigerTables tiger_tables(memory, *tiger_boxes);
  const WhirlpoolTables whirlpool_tables(memory + sheet::words, whirlpool::table);
  // Each scheduler has two warps of each crew. The shuffle tells the compiler that a warp does not branch apart.
  const bool is_ahead = __shfl_sync(~0U, threadIdx.x / 128 % 2, 0) == 0;
  // Every thread meets the others once a turn, so all take the same turns, past the end of the batch if need be.
  for (u32 start = blockIdx.x * threads; start < count; start += gridDim.x * threads) {
    const u32 offset = start + threadIdx.x;
    if (!is_ahead) __barrier_sync(0);
    const u32 top_word = chain.top_word(whirlpool_tables, tiger_tables, first + offset, [&] {
      if (is_ahead) __barrier_sync(0);
    });
    if (top_word <= target && offset < count) hits->push(offset);
  }
}

struct Kernel {
  void (*function)(ChainParameter, const tiger::HostTables*, u64, u32, u32, HitQueue*);
  u32 shared_bytes;
};

// With as many sheets of Whirlpool's table as the card has room for.
template <int sheets = 4>
Kernel kernel_for(const Card& card) {
  constexpr u32 shared_bytes = DeviceTigerTables::shared_bytes + SharedCirculant<sheets>::shared_bytes;
  if constexpr (sheets > 1) {
    if (shared_bytes > card.shared_bytes) return kernel_for<sheets / 2>(card);
  }
  return {search_m7<SharedCirculant<sheets>>, shared_bytes};
}

class Pipeline final : public CudaPipeline {
 public:
  explicit Pipeline(const Card& card)
      : kernel_(kernel_for(card)), blocks_(resident_blocks(card, kernel_.function, threads, kernel_.shared_bytes)) {
    check(cudaMemcpy(tiger_boxes_.get(), &tiger::host_tables(), sizeof(tiger::HostTables), cudaMemcpyHostToDevice),
          "copying Tiger's tables");
    check(cudaStreamSynchronize(nullptr), "copying Tiger's tables");  // the batches' streams do not wait for this one
  }

  [[nodiscard]] BatchShape shape() const override { return {.granularity = u64{blocks_} * threads}; }

  void launch(const CudaBatch& batch) override {
    kernel_.function<<<blocks_, threads, kernel_.shared_bytes, batch.stream>>>(
        send_(Chain(batch.work), batch.stream), tiger_boxes_.get(), batch.first, batch.count,
        std::get<Target>(batch.work.goal).top_word(), batch.hits);
  }

 private:
  Kernel kernel_;
  u32 blocks_;
  ChainSender send_;
  DeviceArray<tiger::HostTables> tiger_boxes_ = device_array<tiger::HostTables>(1);
};

}  // namespace

std::unique_ptr<Searcher> cuda_searcher(const CudaSetup& setup) { return make_cuda_searcher<Pipeline>(setup); }

}  // namespace warpminer::m7
