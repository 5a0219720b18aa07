#include "algos/lyra2/pipeline.cuh"

namespace warpminer {

template <class Chain>
std::unique_ptr<Searcher> lyra2_cuda_searcher(const CudaSetup& setup) {
  return make_cuda_searcher<Lyra2Pipeline<Chain>>(setup);
}

template std::unique_ptr<Searcher> lyra2_cuda_searcher<Lyra2re>(const CudaSetup&);
template std::unique_ptr<Searcher> lyra2_cuda_searcher<Allium>(const CudaSetup&);
template std::unique_ptr<Searcher> lyra2_cuda_searcher<Lyra2v2>(const CudaSetup&);
template std::unique_ptr<Searcher> lyra2_cuda_searcher<Lyra2v3>(const CudaSetup&);
template std::unique_ptr<Searcher> lyra2_cuda_searcher<Lyra2z>(const CudaSetup&);

}  // namespace warpminer
