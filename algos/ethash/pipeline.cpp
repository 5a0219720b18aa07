#include "algos/ethash/pipeline.hpp"

#include "cuda/jit.hpp"

namespace warpminer::ethash {

std::unique_ptr<DatasetPipeline> make_pipeline(const Coin& coin, const CudaSetup& setup) {
  if (coin.progpow) keep_compiled_code_off_disk();
  const Card card = open_card(setup.device, setup.shared_memory_limit);
  return coin.progpow ? progpow_pipeline(card, coin) : ethash_pipeline(card, coin);
}

std::unique_ptr<Searcher> cuda_searcher(const Coin& coin, const CudaSetup& setup) {
  return drive_pipeline(make_pipeline(coin, setup), setup);
}

}  // namespace warpminer::ethash
