// The search on a card.
#pragma once

#include "algos/searcher.hpp"

namespace warpminer::quantus {

constexpr int most_kernels = 3;
constexpr double seconds_a_kernel = 1;  // of its trial

std::unique_ptr<Searcher> cuda_searcher(const CudaSetup& setup);

}  // namespace warpminer::quantus
