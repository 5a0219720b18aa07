// Chains of SHA-2 alone, in which each hash takes exactly the digest before it.
#pragma once

#include "algos/primitives/sha256.hpp"
#include "algos/primitives/sha512.hpp"
#include "algos/searcher.hpp"

namespace warpminer {

// SHA-256, so many times, of a header that zeros fill up to `bytes`.
template <int times, u32 bytes = 80>
struct Sha256Chain {
  sha2::State<u32> midstate;  // after the first 64 bytes, which the nonce does not touch
  std::array<u32, 3> tail;

  explicit Sha256Chain(ByteView header);

  template <Pipe pipe = Pipe::any, class W>
  [[nodiscard]] WARPMINER_INLINE W top_word(W nonce) const {
    auto block = splat_each<W>(sha2::Block<u32>{tail[0], tail[1], tail[2]});
    block[3] = swap_bytes(nonce);
    block[bytes / 4 - 16] = splat<W>(0x80000000);
    block[15] = splat<W>(8 * bytes);
    auto v = splat_each<W>(midstate);
    sha2::rounds<0, 32, pipe, 4>(v, block);

    // Once the padding has left the schedule, runs of 16 rounds share their code, and so all of it fits in a GPU's
    // instruction cache: the two that end each hash, except the very last.
    WARPMINER_ROLLED
    for (int run = 0; run < 2 * times - 1; run++) {
      if (run == 2 || (times > 2 && run > 2 && run % 2 == 0)) {
        block = splat_each<W>(sha2::Block<u32>{0, 0, 0, 0, 0, 0, 0, 0, 0x80000000, 0, 0, 0, 0, 0, 0, 256});
        WARPMINER_UNROLL
        for (int i = 0; i < 8; i++) block[i] = v[i] + (run == 2 ? midstate[i] : sha2::initial_state[i]);
        v = splat_each<W>(sha2::initial_state);
        sha2::rounds<0, 32, pipe, 4>(v, block);
      }
      sha2::rounds<32, 48, pipe>(v, block, 16 * (run % 2));
    }
    sha2::rounds<48, 64, pipe>(v, block);
    return swap_bytes(v[7] + sha2::initial_state[7]);
  }
};

using Sha256d = Sha256Chain<2>;
using Sha256t = Sha256Chain<3>;
using Sha256q = Sha256Chain<4>;
using Sha256csm = Sha256Chain<2, 112>;

WARPMINER_TABLE sha2::wide::State sha512_256_initial_state{0x22312194fc2bf72c, 0x9f555fa3c84c64c2, 0x2393b86b6f53b151,
                                                           0x963877195940eabd, 0x96283ee2a88effe3, 0xbe5e1e2553863992,
                                                           0x2b0199fc2c85b8aa, 0x0eb72ddc81c52ca2};

// SHA-512/256 twice. Each message is one block.
struct Sha512256d {
  static constexpr int nonce_word = 9;  // its lower half

  sha2::wide::State midstate;  // after the rounds before the nonce's
  std::array<u64, 10> words;

  explicit Sha512256d(ByteView header);

  template <Pipe = Pipe::any, class W>
  [[nodiscard]] WARPMINER_INLINE W top_word(W nonce) const {
    const auto hash = [this](auto wide_nonce) { return std::array{last_word(wide_nonce[0])}; };
    return swap_bytes(on_wide_words(std::array{swap_bytes(nonce), W{}}, hash)[0]);
  }

 private:
  template <int first, int end, class W>
  WARPMINER_INLINE static void rounds(std::array<W, 8>& v, std::array<W, 16>& block, int later = 0) {
    WARPMINER_UNROLL
    for (int i = first; i < end; i++) {
      if (i >= 16) sha2::wide::expand(block, i);
      sha2::wide::step(v, block[i % 16] + sha2::wide::round_constants[i + later]);
    }
  }

  // As for SHA-256, runs of 16 rounds share their code: three of the inner hash, and two of the outer one.
  template <class W>
  [[nodiscard]] WARPMINER_INLINE W last_word(W nonce) const {
    constexpr u64 marker = u64{1} << 63;
    auto block = splat_each<W>(join_words(words, std::array<u64, 6>{marker, 0, 0, 0, 0, 640}));
    block[nonce_word] |= nonce;
    auto v = splat_each<W>(midstate);
    rounds<nonce_word, 32>(v, block);
    WARPMINER_ROLLED
    for (int run = 0; run < 5; run++) {
      if (run == 3) {
        block = splat_each<W>(std::array<u64, 16>{0, 0, 0, 0, marker, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 256});
        WARPMINER_UNROLL
        for (int i = 0; i < 4; i++) block[i] = v[i] + sha512_256_initial_state[i];
        v = splat_each<W>(sha512_256_initial_state);
        rounds<0, 32>(v, block);
      }
      rounds<32, 48>(v, block, 16 * (run < 3 ? run : run - 3));
    }
    rounds<64, 77>(v, block);  // three more would only move this word along
    return v[0] + sha512_256_initial_state[3];
  }
};

template <class Chain>
std::unique_ptr<Searcher> sha256_cuda_searcher(const CudaSetup& setup);
std::unique_ptr<Searcher> sha512256d_cuda_searcher(const CudaSetup& setup);

}  // namespace warpminer
