// BLAKE-256 of a header.
#pragma once

#include "algos/primitives/blake256.hpp"
#include "algos/searcher.hpp"

namespace warpminer {

using Blake = blake::Header<14>;
using Blakecoin = blake::Header<8>;

std::unique_ptr<Searcher> blake_cuda_searcher(const CudaSetup& setup);
std::unique_ptr<Searcher> blakecoin_cuda_searcher(const CudaSetup& setup);

}  // namespace warpminer
