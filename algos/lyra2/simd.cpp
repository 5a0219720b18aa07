#include "algos/lyra2/chains.hpp"
#include "algos/simd_scan.hpp"

namespace warpminer {

template void simd_scan<Lyra2re, compiled_set>(const Work&, NonceRange, Hits&);
template void simd_scan<Allium, compiled_set>(const Work&, NonceRange, Hits&);
template void simd_scan<Lyra2v2, compiled_set>(const Work&, NonceRange, Hits&);
template void simd_scan<Lyra2v3, compiled_set>(const Work&, NonceRange, Hits&);
template void simd_scan<Lyra2z, compiled_set>(const Work&, NonceRange, Hits&);

}  // namespace warpminer
