// The part of a CUDA searcher that an algorithm writes, and the driver that makes a Searcher of it.
#pragma once

#include "algos/search/batch_memory.hpp"
#include "algos/searcher.hpp"
#include "cuda/hit_queue.hpp"
#include "cuda/runtime.hpp"

namespace warpminer {

struct CudaBatch {
  const Work& work;
  u64 first;
  u32 count;
  HitQueue* hits;  // on the device, and empty
  void* scratch;   // for `count` nonces, rounded up to a multiple of BatchShape::fewest
  cudaStream_t stream;
  size_t variant;
};

// Constructed from the Card, which is then the current device, and any further arguments of make_cuda_searcher().
class CudaPipeline {
 public:
  virtual ~CudaPipeline() = default;
  [[nodiscard]] virtual BatchShape shape() const = 0;
  [[nodiscard]] virtual std::vector<std::string> variants() const { return {"default"}; }

  // For how long each variant must run to show the rate that it sustains, if they draw different power.
  [[nodiscard]] virtual double trial_seconds() const { return 0; }

  // Where the kernels change with the work: which they are. Each program then has trials of its own.
  [[nodiscard]] virtual std::optional<u64> program_of(const Work& /*work*/) const { return std::nullopt; }

  // No later batch is of another variant. A pipeline with programs is told so only if the variant is fixed.
  virtual void settle_on(size_t /*variant*/) {}

  // As a Searcher's.
  [[nodiscard]] virtual bool ready_for(const Work& /*work*/) const { return true; }
  virtual Preparation prepare(const Work& /*work*/, ByteView /*cache*/) { return {}; }
  virtual bool is_intact() { return true; }

  // Queues the kernels that search one batch. Two batches may run at once, unless the pipeline uses scratch memory.
  virtual void launch(const CudaBatch& batch) = 0;
};

Hits hits_in(const HitQueue& queue, u64 first_nonce);

std::unique_ptr<Searcher> drive_pipeline(std::unique_ptr<CudaPipeline> pipeline, const CudaSetup& setup);

template <class Pipeline>
std::unique_ptr<Searcher> make_cuda_searcher(const CudaSetup& setup, const auto&... arguments) {
  return drive_pipeline(std::make_unique<Pipeline>(open_card(setup.device, setup.shared_memory_limit), arguments...),
                        setup);
}

}  // namespace warpminer
