// Keccak-f[1600] and Keccak-f[800], and the sponges on the former (FIPS 202).
#pragma once

#include "algos/primitives/message.hpp"
#include "algos/primitives/rotations.hpp"

namespace warpminer::keccak {

// Lane (x, y) is word x + 5y.
template <class W>
using State = std::array<W, 25>;

WARPMINER_TABLE std::array<u64, 24> round_constants{
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000, 0x000000000000808b,
    0x0000000080000001, 0x8000000080008081, 0x8000000000008009, 0x000000000000008a, 0x0000000000000088,
    0x0000000080008009, 0x000000008000000a, 0x000000008000808b, 0x800000000000008b, 0x8000000000008089,
    0x8000000000008003, 0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008};

// The first byte of the padding.
enum class Suffix : u8 { original = 0x01, sha3 = 0x06 };

// How far lane (x, y) is rotated, and where it then goes.
WARPMINER_INLINE constexpr int rho(int x, int y) {
  constexpr State<int> offsets{0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                               25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};
  return offsets[x + 5 * y];
}
WARPMINER_INLINE constexpr int pi(int x, int y) { return y + 5 * ((2 * x + 3 * y) % 5); }

template <class W>
WARPMINER_INLINE std::array<W, 5> column_parities(const State<W>& a) {
  std::array<W, 5> parity{};
  WARPMINER_UNROLL
  for (int x = 0; x < 5; x++) parity[x] = xor3(xor3(a[x], a[x + 5], a[x + 10]), a[x + 15], a[x + 20]);
  return parity;
}

// Column by column takes fewer registers, which a CPU is short of. Row by row is faster where rotations are shuffles.
enum class Order : u8 { columns, rows };

// Theta, rho and pi: the part of a round that is linear.
template <Order order, u64 moved_rotations = 0, class W>
WARPMINER_INLINE State<W> diffuse(const State<W>& a, const std::array<W, 5>& parity) {
  std::array<W, 5> turned{};
  State<W> b{};
  WARPMINER_UNROLL
  for (int i = 0; i < 25; i++) {
    const int x = order == Order::rows ? i % 5 : i / 5;
    const int y = order == Order::rows ? i / 5 : i % 5;
    if (y == 0) turned[x] = rotl_moving<moved_rotations>(parity[(x + 1) % 5], 1);
    const W mixed = xor3(a[x + 5 * y], parity[(x + 4) % 5], turned[x]);
    b[pi(x, y)] = rotl_moving<moved_rotations>(mixed, rho(x, y) % lane_bits<W>);
  }
  return b;
}

template <class W>
WARPMINER_INLINE State<W> chi(const State<W>& b) {
  State<W> a{};
  WARPMINER_UNROLL
  for (int i = 0; i < 25; i++) {
    const int row = i - i % 5;
    a[i] = b[i] ^ (~b[row + (i + 1) % 5] & b[row + (i + 2) % 5]);
  }
  return a;
}

template <u64 moved_rotations = 0, class W>
WARPMINER_INLINE void round(State<W>& a, int index) {
  a = chi(diffuse<Order::columns, moved_rotations>(a, column_parities(a)));
  a[0] ^= Lane<W>(round_constants[index]);
}

// Keccak-f[1600] on 64-bit lanes, Keccak-f[800] on 32-bit ones. The first and last rounds stand outside the loop, so
// that the compiler drops what is constant in the one and unused in the other.
template <int unroll = 2, class W>
WARPMINER_INLINE void permute(State<W>& a) {
  constexpr int rounds = lane_bits<W> == 64 ? 24 : 22;
  round(a, 0);
  WARPMINER_UNROLL_BY(unroll)
  for (int index = 1; index < rounds - 1; index++) round(a, index);
  round(a, rounds - 1);
}

// The first state of a 256-bit hash whose message is whole lanes, and less than one block.
template <class W, size_t size>
WARPMINER_INLINE State<W> absorb_256(const std::array<W, size>& message, Suffix suffix) {
  State<W> a{};
  WARPMINER_UNROLL
  for (size_t i = 0; i < size; i++) a[i] = message[i];
  a[size] = splat<W>(u8(suffix));
  a[16] = splat<W>(u64{1} << 63);
  return a;
}

template <int unroll = 2, class W, size_t size>
WARPMINER_INLINE std::array<W, 4> hash_256(const std::array<W, size>& message, Suffix suffix) {
  State<W> a = absorb_256(message, suffix);
  permute<unroll>(a);
  return first_words<4>(a);
}

// Keccak-512, with the original padding, of at most eight lanes.
template <int unroll = 2, class W, size_t size>
WARPMINER_INLINE std::array<W, 8> hash_512(const std::array<W, size>& message) {
  State<W> a{};
  WARPMINER_UNROLL
  for (size_t i = 0; i < size; i++) a[i] = message[i];
  a[size] = splat<W>(u8(Suffix::original));
  a[8] ^= u64{1} << 63;
  permute<unroll>(a);
  return first_words<8>(a);
}

}  // namespace warpminer::keccak

namespace warpminer {

Bytes keccak256(ByteView message);
Bytes keccak512(ByteView message);
Bytes sha3_256(ByteView message);

}  // namespace warpminer
