// Skein-512-256, version 1.3. Words are little-endian.
#pragma once

#include "algos/primitives/pipes.hpp"

namespace warpminer::skein {

template <class W>
using Block = std::array<W, 8>;

// The chaining value after the configuration block for a 256-bit digest.
WARPMINER_TABLE Block<u64> initial_state{0xccd044a12fdb3e13, 0xe83590301a79a9eb, 0x55aea0614f816e6f,
                                         0x2a2767a4ae9b94db, 0xec06025e74dd7683, 0xe7a436cdc4746251,
                                         0xc36fbaf9393ad185, 0x3eedba1833edfc13};

// The second word of a tweak.
constexpr u64 message_type = u64{48} << 56;
constexpr u64 output_type = u64{63} << 56;
constexpr u64 first_block = u64{1} << 62;
constexpr u64 last_block = u64{1} << 63;

// One block of UBI: Threefish-512 under the key `h`, fed forward. `position` counts message bytes to the block's end.
template <class W>
WARPMINER_INLINE Block<W> compress(const Block<W>& h, const Block<W>& message, u64 position, u64 flags) {
  constexpr std::array<int, 32> rotations{46, 36, 19, 37, 33, 27, 14, 42, 17, 49, 36, 39, 44, 9,  54, 56,
                                          39, 30, 34, 24, 13, 50, 10, 17, 25, 29, 39, 43, 8,  35, 56, 22};
  const std::array<u64, 3> tweak{position, flags, position ^ flags};
  std::array<W, 9> key{};
  key[8] = splat<W>(0x1bd11bdaa9fc1a22);
  WARPMINER_UNROLL
  for (int i = 0; i < 8; i++) {
    key[i] = h[i];
    key[8] ^= h[i];
  }

  Block<W> v = message;
  WARPMINER_UNROLL
  for (int s = 0; s <= 18; s++) {
    const Block<u64> extra{0, 0, 0, 0, 0, tweak[s % 3], tweak[(s + 1) % 3], u64(s)};
    WARPMINER_UNROLL
    for (int i = 0; i < 8; i++) v[i] += key[(s + i) % 9] + extra[i];
    if (s == 18) break;
    WARPMINER_UNROLL
    for (int round = 4 * s; round < 4 * s + 4; round++) {
      WARPMINER_UNROLL
      for (int j = 0; j < 4; j++) {
        v[2 * j] += v[2 * j + 1];
        v[2 * j + 1] = rotl(v[2 * j + 1], rotations[4 * (round % 8) + j]) ^ v[2 * j];
      }
      v = {v[2], v[1], v[4], v[7], v[6], v[5], v[0], v[3]};
    }
  }
  WARPMINER_UNROLL
  for (int i = 0; i < 8; i++) v[i] ^= message[i];
  return v;
}

template <class W>
WARPMINER_INLINE std::array<W, 4> finish(const Block<W>& h) {
  return first_words<4>(compress(h, {}, 8, output_type | first_block | last_block));
}

// Of a 32-byte message.
template <class W>
WARPMINER_INLINE std::array<W, 4> hash(const std::array<W, 4>& message) {
  const Block<W> block{message[0], message[1], message[2], message[3]};
  return finish(compress(splat_each<W>(initial_state), block, 32, message_type | first_block | last_block));
}

}  // namespace warpminer::skein

namespace warpminer {

Bytes skein512_256(ByteView message);

}  // namespace warpminer
