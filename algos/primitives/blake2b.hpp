// BLAKE2b (RFC 7693), with no key and a 32-byte digest.
#pragma once

#include "algos/primitives/blake256.hpp"
#include "algos/primitives/sha512.hpp"

namespace warpminer::blake2b {

using State = std::array<u64, 8>;
using Block = std::array<u64, 16>;

WARPMINER_INLINE constexpr State start_256() {
  constexpr State iv = sha2::wide::initial_state;
  State h = iv;
  h[0] ^= 0x01010020;  // the parameters: depth 1, fan-out 1, no key, 32 bytes
  return h;
}

// The pipe does the sums of two terms, and the rotations by 16 and 24 bits.
template <Pipe pipe = Pipe::any>
WARPMINER_INLINE void compress(State& h, const Block& m, u64 bytes_so_far, bool last) {
  constexpr State iv = sha2::wide::initial_state;
  Block v;
  WARPMINER_UNROLL
  for (int i = 0; i < 8; i++) {
    v[i] = h[i];
    v[8 + i] = iv[i];
  }
  v[12] ^= bytes_so_far;
  if (last) v[14] = ~v[14];

  WARPMINER_UNROLL
  for (int round = 0; round < 12; round++) {
    WARPMINER_UNROLL
    for (int n = 0; n < 16; n++) {
      u64& a = v[blake::quadruple(n / 2, 0)];
      u64& b = v[blake::quadruple(n / 2, 1)];
      u64& c = v[blake::quadruple(n / 2, 2)];
      u64& d = v[blake::quadruple(n / 2, 3)];
      a += b + m[blake::sigma(round, n)];
      d = n % 2 == 0 ? rotr(d ^ a, 32) : rotr_bytes(pipe, d ^ a, 16);
      c = add(pipe, c, d);
      b = n % 2 == 0 ? rotr_bytes(pipe, b ^ c, 24) : rotr(b ^ c, 63);
    }
  }
  WARPMINER_UNROLL
  for (int i = 0; i < 8; i++) h[i] = xor3(h[i], v[i], v[i + 8]);
}

// Of a message of one block.
WARPMINER_INLINE std::array<u64, 4> hash_256(const Block& m, u64 bytes) {
  State h = start_256();
  compress(h, m, bytes, true);
  return first_words<4>(h);
}

}  // namespace warpminer::blake2b

namespace warpminer {

Bytes blake2b_256(ByteView message);

}  // namespace warpminer
