#include "algos/search/header_kernel.cuh"
#include "algos/sha256/chain.hpp"

namespace warpminer {

std::unique_ptr<Searcher> sha256d_cuda_searcher(const CudaSetup& setup) {
  return make_cuda_searcher<HeaderPipeline<Sha256d>>(setup);
}

}  // namespace warpminer
