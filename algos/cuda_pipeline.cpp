#include "algos/cuda_pipeline.hpp"

#include <algorithm>

namespace warpminer {
namespace {

static_assert(Hits::capacity == HitQueue::capacity);

u64 usable_memory(const CudaSetup& setup) {
  return setup.memory_limit != 0 ? std::min(setup.memory_limit, free_device_memory()) : free_device_memory();
}

class CudaSearcher final : public Searcher {
 public:
  CudaSearcher(std::unique_ptr<CudaPipeline> pipeline, const CudaSetup& setup)
      : device_(setup.device), pipeline_(std::move(pipeline)) {
    const BatchShape shape = pipeline_->shape();
    limits_ = fit_batch(shape, setup.batch, usable_memory(setup));
    if (shape.scratch_bytes_per_nonce != 0) {
      scratch_ =
          device_array<u8>(blocks_for(limits_.most, shape.fewest) * shape.fewest * shape.scratch_bytes_per_nonce);
    }
  }

  // Kernels in flight still use the buffers. An error here was, or would have been, reported by collect().
  ~CudaSearcher() override {
    for (const Slot& slot : slots_) cudaStreamSynchronize(slot.stream.get());
  }

  [[nodiscard]] BatchLimits limits() const override { return limits_; }

  void submit(const Work& work, NonceRange range) override {
    check(cudaSetDevice(device_), "selecting the device");
    Slot& slot = slots_[submitted_++ % slots_.size()];
    // On a stream of its own a batch fills the card while the one before drains, but scratch memory is shared.
    cudaStream_t stream = (scratch_ ? slots_[0] : slot).stream.get();
    slot.first = range.first;
    check(cudaMemsetAsync(slot.on_device.get(), 0, sizeof(HitQueue::count), stream), "clearing the hit queue");
    pipeline_->launch({work, range.first, u32(range.count), slot.on_device.get(), scratch_.get(), stream});
    check(cudaGetLastError(), "launching a kernel");
    check(cudaMemcpyAsync(slot.on_host.get(), slot.on_device.get(), sizeof(HitQueue), cudaMemcpyDeviceToHost, stream),
          "reading the hit queue");
    check(cudaEventRecord(slot.done.get(), stream), "marking the end of a batch");
  }

  Hits collect() override {
    const Slot& slot = slots_[collected_++ % slots_.size()];
    check(cudaEventSynchronize(slot.done.get()), "searching a batch");
    const HitQueue& queue = slot.on_host[0];
    Hits hits{.overflowed = queue.count > HitQueue::capacity};
    for (u32 i = 0; i < std::min(queue.count, HitQueue::capacity); i++) hits.add(slot.first + queue.offsets[i]);
    return hits;
  }

 private:
  struct Slot {
    Stream stream = make_stream();
    Event done = make_sleeping_event();
    DeviceArray<HitQueue> on_device = device_array<HitQueue>(1);
    PinnedArray<HitQueue> on_host = pinned_array<HitQueue>(1);
    u64 first = 0;
  };

  int device_;
  std::unique_ptr<CudaPipeline> pipeline_;
  BatchLimits limits_;
  DeviceArray<u8> scratch_;
  std::array<Slot, most_in_flight> slots_;
  size_t submitted_ = 0;
  size_t collected_ = 0;
};

}  // namespace

std::unique_ptr<Searcher> drive_pipeline(std::unique_ptr<CudaPipeline> pipeline, const CudaSetup& setup) {
  return std::make_unique<CudaSearcher>(std::move(pipeline), setup);
}

}  // namespace warpminer
