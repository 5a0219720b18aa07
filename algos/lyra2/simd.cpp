#include "algos/lyra2/chains.hpp"
#include "algos/primitives/groestl_simd.hpp"
#include "algos/primitives/lyra2_simd.hpp"
#include "algos/search/simd_scan.hpp"

namespace warpminer {

template <class W>
struct SimdStages {
  static constexpr Pace pace = Pace::full;

  WARPMINER_INLINE static Words<W> keccak(const Words<W>& input) {
    return on_wide_words(input, [](const auto& wide) { return keccak::hash_256(wide, keccak::Suffix::original); });
  }

  template <lyra2::Variant variant, Pace>
  WARPMINER_INLINE static Words<W> lyra2(const Words<W>& input) {
    return on_wide_words(input, [](const auto& wide) { return lyra2::hash_lanes<variant>(wide); });
  }

  WARPMINER_INLINE static W groestl_top_word(const Words<W>& input) { return groestl::top_words(input); }
};

template void simd_scan<Lyra2re, compiled_set>(const Work&, NonceRange, Hits&);
template void simd_scan<Allium, compiled_set>(const Work&, NonceRange, Hits&);
template void simd_scan<Lyra2v2, compiled_set>(const Work&, NonceRange, Hits&);
template void simd_scan<Lyra2v3, compiled_set>(const Work&, NonceRange, Hits&);
template void simd_scan<Lyra2z, compiled_set>(const Work&, NonceRange, Hits&);

}  // namespace warpminer
