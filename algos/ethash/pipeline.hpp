// The pipelines of the two kernels.
#pragma once

#include "algos/dag/pipeline.hpp"
#include "algos/ethash/coin.hpp"

namespace warpminer::ethash {

inline DatasetPipeline::ShapeOf shapes_of(const Coin& coin) {
  return [&coin](u64 epoch) { return coin.epochs.shape(epoch); };
}

std::unique_ptr<DatasetPipeline> ethash_pipeline(const Card& card, const Coin& coin);
std::unique_ptr<DatasetPipeline> progpow_pipeline(const Card& card, const Coin& coin);

// Opens the card.
std::unique_ptr<DatasetPipeline> make_pipeline(const Coin& coin, const CudaSetup& setup);

}  // namespace warpminer::ethash
