#include "algos/bmw/chains.hpp"
#include "algos/header_kernel.cuh"

namespace warpminer {

std::unique_ptr<Searcher> bmw256_cuda_searcher(const CudaSetup& setup) {
  return make_cuda_searcher<HeaderPipeline<Bmw256>>(setup);
}

std::unique_ptr<Searcher> bmw512_cuda_searcher(const CudaSetup& setup) {
  return make_cuda_searcher<HeaderPipeline<Bmw512>>(setup);
}

}  // namespace warpminer
