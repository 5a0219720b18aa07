// BLAKE2s (RFC 7693). Words are little-endian.
#pragma once

#include "algos/primitives/double_round.hpp"

namespace warpminer::blake2s {

// A block may be given without the zeros that end it. `bytes` is the message's length up to the block's end.
template <Pipe pipe, u32 moved = 0, class W, size_t words>
WARPMINER_INLINE void compress(std::array<W, 8>& h, const std::array<W, words>& block, u32 bytes, bool is_last) {
  std::array<W, 16> v{};
  WARPMINER_UNROLL
  for (int i = 0; i < 8; i++) v[i] = h[i], v[8 + i] = splat<W>(sha2::initial_state[i]);
  v[12] ^= bytes;
  if (is_last) v[14] = ~v[14];
  WARPMINER_UNROLL
  for (int round = 0; round < 10; round++) {
    double_round<pipe, moved>(v, {16, 12, 8, 7}, [&](W a, int n) {
      const auto word = size_t(blake::sigma(round, n));
      return word < words ? add(pipe, a, block[word % words]) : a;
    });
  }
  WARPMINER_UNROLL
  for (int i = 0; i < 8; i++) h[i] ^= v[i] ^ v[i + 8];
}

// The 32-byte digest of a 64-byte message under a 32-byte key.
template <Pipe pipe, u32 moved = 0, class W>
WARPMINER_INLINE std::array<W, 8> keyed(const std::array<W, 8>& key, const std::array<W, 16>& message) {
  auto h = splat_each<W>(sha2::initial_state);
  h[0] ^= 0x01012020;  // depth 1, fan-out 1, and the sizes of key and digest
  compress<pipe, moved>(h, key, 64, false);
  compress<pipe, moved>(h, message, 128, true);
  return h;
}

}  // namespace warpminer::blake2s
