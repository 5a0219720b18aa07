#include "algos/scrypt/cpu_chain.hpp"
#include "algos/search/simd_scan.hpp"

namespace warpminer {

template void simd_scan<scrypt::CpuChain, compiled_set>(const Work&, NonceRange, Hits&);
template void simd_scan<neoscrypt::CpuChain, compiled_set>(const Work&, NonceRange, Hits&);

}  // namespace warpminer
