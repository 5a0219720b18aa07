#include "algos/search/simd_scan.hpp"
#include "algos/sha256/chain.hpp"

namespace warpminer {

template void simd_scan<Sha256d, compiled_set>(const Work&, NonceRange, Hits&);
template void simd_scan<Sha256t, compiled_set>(const Work&, NonceRange, Hits&);
template void simd_scan<Sha256q, compiled_set>(const Work&, NonceRange, Hits&);
template void simd_scan<Sha256csm, compiled_set>(const Work&, NonceRange, Hits&);
template void simd_scan<Sha512256d, compiled_set>(const Work&, NonceRange, Hits&);

}  // namespace warpminer
