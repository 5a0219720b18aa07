#include "algos/dag/pipeline.hpp"

namespace warpminer::dag {

Preparation DatasetPipeline::prepare(const Work& work, ByteView cache) {
  return dataset_.build(work.epoch, shape_of_(work.epoch), cache);
}

Search DatasetPipeline::begin_search(const CudaBatch& batch, u32 items_a_read) {
  if (!dataset_.holds(batch.work.epoch)) throw std::logic_error("the dataset is of another epoch");
  u32* const taken = &counters_[searches_++ % Searcher::most_in_flight];
  check(cudaMemsetAsync(taken, 0, sizeof *taken, batch.stream), "starting a batch");
  return {
      .dataset = dataset_.items(),
      .places = Divisor(dataset_.shape().items / items_a_read),
      .first = batch.first,
      .count = batch.count,
      .target = std::get<Target>(batch.work.goal).top_word(),
      .taken = taken,
      .hits = batch.hits,
  };
}

}  // namespace warpminer::dag
