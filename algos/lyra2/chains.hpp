// The five chains built on Lyra2. Between stages a digest is eight little-endian 32-bit words.
#pragma once

#include "algos/primitives/blake256.hpp"
#include "algos/primitives/bmw.hpp"
#include "algos/primitives/cubehash.hpp"
#include "algos/primitives/groestl.hpp"
#include "algos/primitives/keccak.hpp"
#include "algos/primitives/lyra2.hpp"
#include "algos/primitives/skein.hpp"
#include "algos/searcher.hpp"

namespace warpminer {

template <class W>
using Words = std::array<W, 8>;

// Each processor does Keccak and Lyra2 in its own way, so a chain takes those stages as a parameter. The CPU's are in
// simd.cpp, and the GPU's in kernel.cuh.
template <class W>
struct SimdStages;

template <Pace pace = Pace::full, class W>
WARPMINER_INLINE Words<W> skein_stage(const Words<W>& input) {
  return on_wide_words(input, [](const auto& wide) { return skein::hash<pace>(wide); });
}

// Each chain's run() gives its digest or, where Groestl ends it, Groestl's input.

struct Lyra2v2Stages {
  static constexpr lyra2::Variant variant = lyra2::v2;
  static constexpr bool ends_with_groestl = false;

  template <class W, class Stages>
  WARPMINER_INLINE static Words<W> run(const Words<W>& blake, Stages& stages) {
    const Words<W> lyra2 = stages.template lyra2<variant, Pace::full>(cubehash::hash(stages.keccak(blake)));
    return bmw::hash(cubehash::hash(skein_stage(lyra2)));
  }
};

struct Lyra2v3Stages {
  static constexpr lyra2::Variant variant = lyra2::v3;
  static constexpr bool ends_with_groestl = false;

  template <class W, class Stages>
  WARPMINER_INLINE static Words<W> run(Words<W> words, Stages& stages) {
    // A loop, so that there is one copy of Lyra2's code.
    WARPMINER_ROLLED
    for (int i = 0; i < 2; i++) {
      if (i == 1) words = cubehash::hash(words);
      words = stages.template lyra2<variant, Stages::pace>(words);
    }
    return bmw::hash(words);
  }
};

struct Lyra2zStages {
  static constexpr lyra2::Variant variant = lyra2::z;
  static constexpr bool ends_with_groestl = false;

  template <class W, class Stages>
  WARPMINER_INLINE static Words<W> run(const Words<W>& blake, Stages& stages) {
    return stages.template lyra2<variant, Stages::pace>(blake);
  }
};

// Lyra2RE has one Lyra2. Allium has two, with CubeHash between them.
template <int lyra2_count>
struct Lyra2reStages {
  static constexpr lyra2::Variant variant = lyra2::re;
  static constexpr bool ends_with_groestl = true;

  template <class W, class Stages>
  WARPMINER_INLINE static Words<W> run(const Words<W>& blake, Stages& stages) {
    Words<W> words = stages.keccak(blake);
    WARPMINER_ROLLED
    for (int i = 0; i < lyra2_count; i++) {
      if (i == 1) words = cubehash::hash<Stages::pace>(words);
      words = stages.template lyra2<variant, Stages::pace>(words);
    }
    return skein_stage<Stages::pace>(words);
  }
};

// BLAKE-256 of the header, and then the rest.
template <class Rest>
struct Lyra2Chain {
  static constexpr int matrix_size = Rest::variant.size;
  static constexpr bool ends_with_groestl = Rest::ends_with_groestl;

  blake::Header<14> header;

  explicit Lyra2Chain(ByteView bytes) : header(bytes) {}

  template <class W, class Stages>
  WARPMINER_INLINE Words<W> run(W nonce, Stages& stages) const {
    return Rest::run(header.digest<Pipe::multiplier>(nonce), stages);
  }

  template <SimdWord W>
  [[nodiscard]] W top_word(W nonce) const {
    SimdStages<W> stages;
    const Words<W> words = run(nonce, stages);
    if constexpr (ends_with_groestl) return stages.groestl_top_word(words);
    return words[7];
  }
};

using Lyra2re = Lyra2Chain<Lyra2reStages<1>>;
using Allium = Lyra2Chain<Lyra2reStages<2>>;
using Lyra2v2 = Lyra2Chain<Lyra2v2Stages>;
using Lyra2v3 = Lyra2Chain<Lyra2v3Stages>;
using Lyra2z = Lyra2Chain<Lyra2zStages>;

template <class Chain>
std::unique_ptr<Searcher> lyra2_cuda_searcher(const CudaSetup& setup);

}  // namespace warpminer
