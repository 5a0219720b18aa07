// M7 on the GPU: one kernel and a thread for each nonce, with the product in registers and no device memory.
//
// The ALU bounds it. Warps drift apart, so the look-ups of Whirlpool and Tiger and the multiplications run beside the
// other hashes' logic.
#include <map>

#include "algos/m7/chain.hpp"
#include "algos/primitives/tiger.cuh"
#include "algos/search/cuda_pipeline.hpp"

namespace warpminer::m7 {
namespace {

constexpr u32 threads = 512;
constexpr u32 shared_bytes = DeviceTigerTables::shared_bytes + SharedCirculant::shared_bytes;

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

__global__ __launch_bounds__(threads, 1) void search_m7(const WARPMINER_IN_PLACE ChainParameter chain,
                                                        const tiger::HostTables* tiger_boxes, u64 first, u32 count,
                                                        u32 target, HitQueue* hits) {
  extern __shared__ u64 memory[];
  const DeviceTigerTables tiger_tables(memory, *tiger_boxes);
  const SharedCirculant whirlpool_tables(memory + sheet::words, whirlpool::table);
  for (u32 offset = blockIdx.x * threads + threadIdx.x; offset < count; offset += gridDim.x * threads) {
    if (chain.top_word(whirlpool_tables, tiger_tables, first + offset) <= target) hits->push(offset);
  }
}

class Pipeline final : public CudaPipeline {
 public:
  explicit Pipeline(const Card& card) : blocks_(resident_blocks(card, search_m7, threads, shared_bytes)) {
    check(cudaMemcpy(tiger_boxes_.get(), &tiger::host_tables(), sizeof(tiger::HostTables), cudaMemcpyHostToDevice),
          "copying Tiger's tables");
    check(cudaStreamSynchronize(nullptr), "copying Tiger's tables");  // the batches' streams do not wait for this one
  }

  [[nodiscard]] BatchShape shape() const override { return {.granularity = u64{blocks_} * threads}; }

  void launch(const CudaBatch& batch) override {
    search_m7<<<blocks_, threads, shared_bytes, batch.stream>>>(
        send_(Chain(batch.work), batch.stream), tiger_boxes_.get(), batch.first, batch.count,
        std::get<Target>(batch.work.goal).top_word(), batch.hits);
  }

 private:
  u32 blocks_;
  ChainSender send_;
  DeviceArray<tiger::HostTables> tiger_boxes_ = device_array<tiger::HostTables>(1);
};

}  // namespace

std::unique_ptr<Searcher> cuda_searcher(const CudaSetup& setup) { return make_cuda_searcher<Pipeline>(setup); }

}  // namespace warpminer::m7
