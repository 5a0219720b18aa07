// What the pipelines of all these hashes share: the dataset, and the description of a batch.
#pragma once

#include <functional>

#include "algos/dag/device_dataset.hpp"
#include "algos/dag/search.hpp"
#include "algos/search/cuda_pipeline.hpp"

namespace warpminer::dag {

class DatasetPipeline : public CudaPipeline {
 public:
  using ShapeOf = std::function<Shape(u64 epoch)>;

  DatasetPipeline(const Card& card, ShapeOf shape_of) : shape_of_(std::move(shape_of)), dataset_(card) {}

  [[nodiscard]] bool ready_for(const Work& work) const override { return dataset_.holds(work.epoch); }
  Preparation prepare(const Work& work, ByteView cache) override;
  bool is_intact() override { return dataset_.is_intact(); }

  [[nodiscard]] const DeviceDataset& dataset() const { return dataset_; }

 protected:
  // For a kernel that reads this many items at a time, and is launched next on the batch's stream.
  Search begin_search(const CudaBatch& batch, u32 items_a_read);

 private:
  ShapeOf shape_of_;
  DeviceDataset dataset_;
  DeviceArray<u32> counters_ = device_array<u32>(Searcher::most_in_flight);
  size_t searches_ = 0;
};

}  // namespace warpminer::dag
