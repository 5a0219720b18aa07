#include "algos/search/cuda_pipeline.hpp"

#include <algorithm>

#include "algos/search/variant_tuner.hpp"

namespace warpminer {
namespace {

static_assert(Hits::capacity == HitQueue::capacity);

class CudaSearcher final : public Searcher {
 public:
  CudaSearcher(std::unique_ptr<CudaPipeline> pipeline, const CudaSetup& setup)
      : device_(setup.device),
        pipeline_(std::move(pipeline)),
        tuners_(VariantTuner(pipeline_->variants().size(), setup.variant, pipeline_->trial_seconds())) {
    if (const auto tuner = tuners_.of(std::nullopt); tuner->settled()) pipeline_->settle_on(tuner->next());
    const BatchShape shape = pipeline_->shape();
    limits_ = fit_batch(shape, setup.batch, free_device_memory());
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
  [[nodiscard]] std::vector<std::string> variants() const override { return pipeline_->variants(); }
  [[nodiscard]] bool ready_for(const Work& work) const override { return pipeline_->ready_for(work); }

  Preparation prepare(const Work& work, ByteView cache) override {
    select_device(device_);
    return pipeline_->prepare(work, cache);
  }

  bool is_intact() override {
    select_device(device_);
    return pipeline_->is_intact();
  }

  void submit(const Work& work, NonceRange range) override {
    select_device(device_);
    Slot& slot = slots_[submitted_++ % slots_.size()];
    slot.program = pipeline_->program_of(work);
    slot.tuner = tuners_.of(slot.program);
    const bool is_trial = !slot.tuner->settled();
    // On a stream of its own a batch fills the card while the one before drains. But scratch memory is shared, and a
    // trial must have the card to itself.
    cudaStream_t stream = (scratch_ || is_trial ? slots_[0] : slot).stream.get();
    slot.range = range;
    slot.variant = slot.tuner->next();
    if (is_trial) {
      // The batch before may be another program's, on the other stream.
      for (const Slot& any : slots_) check(cudaStreamWaitEvent(stream, any.done.get()), "waiting for a batch");
      check(cudaEventRecord(slot.started.get(), stream), "marking the start of a batch");
    }
    check(cudaMemsetAsync(slot.on_device.get(), 0, sizeof(HitQueue::count), stream), "clearing the hit queue");
    pipeline_->launch(
        {work, range.first, u32(range.count), slot.on_device.get(), scratch_.get(), stream, slot.variant});
    check(cudaGetLastError(), "launching a kernel");
    check(cudaMemcpyAsync(slot.on_host.get(), slot.on_device.get(), sizeof(HitQueue), cudaMemcpyDeviceToHost, stream),
          "reading the hit queue");
    check(cudaEventRecord(slot.done.get(), stream), "marking the end of a batch");
  }

  Hits collect() override {
    const Slot& slot = slots_[collected_++ % slots_.size()];
    check(cudaEventSynchronize(slot.done.get()), "searching a batch");
    if (VariantTuner& tuner = *slot.tuner; !tuner.settled()) {
      tuner.record(slot.variant, slot.range.count, seconds_between(slot.started, slot.done));
      if (tuner.settled() && !slot.program) pipeline_->settle_on(tuner.next());
    }
    return hits_in(slot.on_host[0], slot.range.first);
  }

 private:
  struct Slot {
    Stream stream = make_stream();
    Event started = make_sleeping_event();
    Event done = make_sleeping_event();
    DeviceArray<HitQueue> on_device = device_array<HitQueue>(1);
    PinnedArray<HitQueue> on_host = pinned_array<HitQueue>(1);
    NonceRange range;
    std::optional<u64> program;
    std::shared_ptr<VariantTuner> tuner;
    size_t variant = 0;
  };

  int device_;
  std::unique_ptr<CudaPipeline> pipeline_;
  TunerOfEachProgram tuners_;
  BatchLimits limits_;
  DeviceArray<u8> scratch_;
  std::array<Slot, most_in_flight> slots_;
  size_t submitted_ = 0;
  size_t collected_ = 0;
};

}  // namespace

Hits hits_in(const HitQueue& queue, u64 first_nonce) {
  Hits hits{.overflowed = queue.count > HitQueue::capacity};
  for (u32 i = 0; i < std::min(queue.count, HitQueue::capacity); i++) hits.add(first_nonce + queue.offsets[i]);
  return hits;
}

std::unique_ptr<Searcher> drive_pipeline(std::unique_ptr<CudaPipeline> pipeline, const CudaSetup& setup) {
  return std::make_unique<CudaSearcher>(std::move(pipeline), setup);
}

}  // namespace warpminer
