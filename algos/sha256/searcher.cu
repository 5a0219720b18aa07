#include "algos/search/header_kernel.cuh"
#include "algos/sha256/chain.hpp"

namespace warpminer {

template <class Chain>
std::unique_ptr<Searcher> sha256_cuda_searcher(const CudaSetup& setup) {
  return make_cuda_searcher<HeaderPipeline<Chain>>(setup);
}

template std::unique_ptr<Searcher> sha256_cuda_searcher<Sha256d>(const CudaSetup&);
template std::unique_ptr<Searcher> sha256_cuda_searcher<Sha256t>(const CudaSetup&);
template std::unique_ptr<Searcher> sha256_cuda_searcher<Sha256q>(const CudaSetup&);
template std::unique_ptr<Searcher> sha256_cuda_searcher<Sha256csm>(const CudaSetup&);

// Only the ALU gives a carry, so it has no choice of pipes.
std::unique_ptr<Searcher> sha512256d_cuda_searcher(const CudaSetup& setup) {
  const std::vector<HeaderKernel<Sha512256d>> kernels{{"default", search_header<Sha512256d, Pipe::any>}};
  return make_cuda_searcher<HeaderPipeline<Sha512256d>>(setup, kernels);
}

}  // namespace warpminer
