// NeoScrypt of a header: all but the scratchpad, which the CPU and the GPU lay out differently. With x = kdf(header),
// the digest is the start of kdf(ROMix(ChaCha, x) ^ ROMix(Salsa, x)). Words are little-endian.
#pragma once

#include "algos/primitives/blake2s.hpp"
#include "algos/primitives/salsa.hpp"
#include "algos/searcher.hpp"

// A kernel must unroll a loop to keep an array in registers. The host would only compile for longer.
#define WARPMINER_UNROLL_ON_DEVICE WARPMINER_UNROLL_BY(64)

namespace warpminer::neoscrypt {

constexpr u32 row_words = 64;

template <class W>
using Row = std::array<W, row_words>;

using Header = std::array<u32, 20>;

enum class Core : u8 { chacha, salsa };

// As scrypt's, but with four blocks and twenty rounds. `moved` is as for the core's double round.
template <Core core, Pipe pipe = Pipe::any, u32 moved = 0>
struct Mixer {
  static constexpr u32 rows = 128;
  static constexpr u32 row_words = neoscrypt::row_words;
  static constexpr u32 index_word = 48;
  static constexpr u32 instructions = 2500;

  template <class W>
  WARPMINER_INLINE static void mix(Row<W>& row) {
    WARPMINER_UNROLL_ON_DEVICE
    for (u32 at = 0; at < row_words; at += 16) {
      std::array<W, 16> x{};
      WARPMINER_UNROLL
      for (u32 i = 0; i < 16; i++) x[i] = row[at + i] ^= row[(at + 48) % row_words + i];
      WARPMINER_UNROLL_BY(2)
      for (int round = 0; round < 20; round += 2) {
        if constexpr (core == Core::salsa) {
          salsa_double_round<pipe, moved>(x);
        } else {
          double_round<pipe, moved>(x, {16, 20, 24, 25}, [](W a, int) { return a; });
        }
      }
      WARPMINER_UNROLL
      for (u32 i = 0; i < 16; i++) row[at + i] = add(pipe, row[at + i], x[i]);
    }
    WARPMINER_UNROLL
    for (u32 i = 16; i < 32; i++) row[i] = std::exchange(row[i + 16], row[i]);
  }
};

// The lower half of high:low >> bits, for fewer than 32 bits.
template <class W>
WARPMINER_INLINE W funnel_right(W low, W high, W bits) {
#ifdef __CUDA_ARCH__
  return __funnelshift_r(low, high, bits);
#else
  return low >> bits | high << 1 << (31 - bits);
#endif
}

// The upper half of high:low << bits.
template <class W>
WARPMINER_INLINE W funnel_left(W low, W high, W bits) {
#ifdef __CUDA_ARCH__
  return __funnelshift_l(low, high, bits);
#else
  return high << bits | low >> 1 >> (31 - bits);
#endif
}

// Modulo 256.
template <class W>
WARPMINER_INLINE W sum_of_bytes(const std::array<W, 8>& words) {
  W sum{};
  WARPMINER_UNROLL
  for (const W word : words) {
#ifdef __CUDA_ARCH__
    sum = __dp4a(word, 0x01010101U, sum);
#else
    sum += word + (word >> 8) + (word >> 16) + (word >> 24);
#endif
  }
  return sum % 256;
}

// A ring has 256 bytes, and ring.at(i) is its word i mod 64. This reads from any byte on.
template <size_t count, class W, class Ring>
WARPMINER_INLINE std::array<W, count> read_ring(const Ring& ring, W position) {
  std::array<W, count> words{};
  W low = ring.at(position / 4);
  WARPMINER_UNROLL_ON_DEVICE
  for (u32 i = 0; i < count; i++) {
    const W high = ring.at(position / 4 + (i + 1));
    words[i] = funnel_right(std::exchange(low, high), high, position % 4 * 8);
  }
  return words;
}

// FastKDF. The header's ring holds three copies of it and the start of a fourth. The salt's is overwritten, by
// salt.flip(i, bits).
template <Pipe pipe = Pipe::any, u32 moved = 0, class W, class HeaderRing, class SaltRing>
WARPMINER_INLINE void kdf(const HeaderRing& header, SaltRing& salt, Row<W>& result) {
  W position{};
  WARPMINER_ROLLED
  for (int step = 0; step < 32; step++) {
    const std::array<W, 8> h =
        blake2s::keyed<pipe, moved>(read_ring<8>(salt, position), read_ring<16>(header, position));
    position = sum_of_bytes(h);
    WARPMINER_UNROLL_ON_DEVICE
    for (u32 i = 0; i <= 8; i++) {
      salt.flip(position / 4 + i, funnel_left(i > 0 ? h[i - 1] : W{}, i < 8 ? h[i] : W{}, position % 4 * 8));
    }
  }
  result = read_ring<row_words>(salt, position);
  WARPMINER_UNROLL_ON_DEVICE
  for (u32 i = 0; i < row_words; i++) result[i] ^= header.at(splat<W>(i));
}

std::unique_ptr<Searcher> cuda_searcher(const CudaSetup& setup);

}  // namespace warpminer::neoscrypt
