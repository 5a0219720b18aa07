#include "algos/header_kernel.cuh"
#include "algos/keccak/chains.hpp"
#include "algos/keccak/sliced_kernel.cuh"

namespace warpminer {

template <class Chain>
std::unique_ptr<Searcher> sliced_keccak_searcher(const CudaSetup& setup) {
  return make_cuda_searcher<HeaderPipeline<Chain, 256, keccak::search_sliced<Chain, 256, 2, 2>>>(setup);
}

template std::unique_ptr<Searcher> sliced_keccak_searcher<Keccak>(const CudaSetup&);
template std::unique_ptr<Searcher> sliced_keccak_searcher<Sha3d>(const CudaSetup&);
template std::unique_ptr<Searcher> sliced_keccak_searcher<Sha3t>(const CudaSetup&);

}  // namespace warpminer
