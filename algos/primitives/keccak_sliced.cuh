// Keccak-f[1600], bit-sliced across threads: each holds a few neighbouring bits of every lane, for 32 states at once,
// one to each bit of a register. A rotation is then a shuffle, which leaves the ALU 120 instructions for a round of 32
// states instead of 180.
#pragma once

#include "algos/primitives/keccak.hpp"

namespace warpminer::keccak {

// Thread t's share of a lane: `width` bits, from bit t * width on. The wider it is, the more bits stay in their thread
// in a short rotation, and the more registers a state takes.
template <int bit_count>
struct alignas(4 * bit_count) Slice {
  static constexpr int width = bit_count;
  static constexpr u32 threads = 64 / width;

  std::array<u32, width> bits;

  WARPMINER_INLINE static constexpr Slice from(auto bit_at) {
    Slice slice{};
    WARPMINER_UNROLL
    for (int i = 0; i < width; i++) slice.bits[i] = bit_at(i);
    return slice;
  }

  // Of a lane that is the same in all 32 states.
  WARPMINER_INLINE static constexpr Slice of(u64 lane, u32 thread) {
    const auto own = u32(lane >> width * thread);
    return from([&](int i) { return 0 - (own >> i & 1); });
  }
  WARPMINER_DEVICE static Slice of(u64 lane) { return of(lane, threadIdx.x % threads); }

  WARPMINER_DEVICE friend Slice operator^(Slice a, Slice b) {
    return from([&](int i) { return a.bits[i] ^ b.bits[i]; });
  }
  WARPMINER_DEVICE friend Slice operator&(Slice a, Slice b) {
    return from([&](int i) { return a.bits[i] & b.bits[i]; });
  }
  WARPMINER_DEVICE friend Slice operator~(Slice a) {
    return from([&](int i) { return ~a.bits[i]; });
  }
  WARPMINER_DEVICE friend Slice xor3(Slice a, Slice b, Slice c) {
    return from([&](int i) { return warpminer::xor3(a.bits[i], b.bits[i], c.bits[i]); });
  }

  WARPMINER_DEVICE friend Slice rotl(Slice lane, int turn) {
    return from([&](int i) {
      const int source = (i + 128 - turn) % 64;
      const u32 bit = lane.bits[source % width];
      return source < width ? bit : __shfl_sync(~0U, bit, threadIdx.x + source / width, threads);  // which wraps
    });
  }
};

// The round constants in sliced form. Each thread reads its own, which constant memory would serve one by one.
template <class S>
static __device__ constexpr auto sliced_constants = [] {
  std::array<S, 24 * S::threads> slices{};
  for (u32 i = 0; i < slices.size(); i++) slices[i] = S::of(round_constants[i / S::threads], i % S::threads);
  return slices;
}();

template <class S>
WARPMINER_DEVICE State<S> chi_and_iota(const State<S>& b, S constant) {
  State<S> a = chi(b);
  // A round constant has bits only at positions 2^n - 1, and none of those is 2 modulo 4.
  a[0] = a[0] ^ S::from([&](int i) { return i % 4 == 2 ? 0 : constant.bits[i]; });
  return a;
}

// As absorb_256(), followed by the linear part of the first round.
template <class S, size_t size>
WARPMINER_DEVICE State<S> start_256(const std::array<S, size>& message, Suffix suffix) {
  State<S> a{};
  WARPMINER_UNROLL
  for (size_t i = 0; i < size; i++) a[i] = message[i];
  a[size] = S::of(u8(suffix));
  a[16] = S::of(u64{1} << 63);
  return diffuse<Order::rows>(a, column_parities(a));
}

// The rest of the hash. `constants` is sliced_constants, or a copy in shared memory.
template <class S>
WARPMINER_DEVICE std::array<S, 4> finish_256(const State<S>& started, const S* constants) {
  constants += threadIdx.x % S::threads;
  State<S> a = chi_and_iota(started, constants[0]);
  // The loop ends with the next round's parities, which keep the ALU busy while the last shuffles arrive.
  std::array<S, 5> parity = column_parities(a);
  WARPMINER_ROLLED
  for (u32 at = S::threads; at < 23 * S::threads; at += S::threads) {
    a = chi_and_iota(diffuse<Order::rows>(a, parity), constants[at]);
    parity = column_parities(a);
  }
  return first_words<4>(chi_and_iota(diffuse<Order::rows>(a, parity), constants[23 * S::threads]));
}

// A warp's 32 threads share 32 states.
using WarpSlice = Slice<2>;

// Exchanges one bit of a bit's position with one bit of its thread's number.
WARPMINER_DEVICE u32 exchange(u32 word, int position_bit, int thread_bit) {
  const int distance = 1 << position_bit;
  const u32 lower = ~0U / ((1U << distance) + 1);
  const bool upper = (threadIdx.x >> thread_bit & 1) != 0;
  const u32 other = __shfl_xor_sync(~0U, word, 1 << thread_bit);
  const u32 kept = upper ? ~lower : lower;
  return (word & kept) | (__funnelshift_l(other, other, upper ? -distance : distance) & ~kept);
}

// Exchanges the lowest bit of a bit's position with the choice of word.
WARPMINER_DEVICE WarpSlice exchange_words(WarpSlice x) {
  constexpr u32 even = 0x55555555;
  return {(x.bits[0] & even) | (x.bits[1] << 1 & ~even), (x.bits[0] >> 1 & even) | (x.bits[1] & ~even)};
}

WARPMINER_DEVICE WarpSlice exchange_threads(WarpSlice x) {
  WARPMINER_UNROLL
  for (int bit = 0; bit < 5; bit++)
    x = {exchange(x.bits[0], bit, (bit + 4) % 5), exchange(x.bits[1], bit, (bit + 4) % 5)};
  return x;
}

// Keccak-256 of each thread's own 32 bytes, as a stage of a chain. The whole warp calls it.
WARPMINER_DEVICE std::array<u32, 8> hash_256_in_warp(std::array<u32, 8> words) {
  std::array<WarpSlice, 4> lanes{};
  WARPMINER_UNROLL
  for (int i = 0; i < 4; i++) lanes[i] = exchange_threads(exchange_words({words[2 * i], words[2 * i + 1]}));
  lanes = finish_256(start_256(lanes, Suffix::original), sliced_constants<WarpSlice>.data());
  WARPMINER_UNROLL
  for (int i = 0; i < 4; i++) {
    const WarpSlice lane = exchange_words(exchange_threads(lanes[i]));
    words[2 * i] = lane.bits[0];
    words[2 * i + 1] = lane.bits[1];
  }
  return words;
}

}  // namespace warpminer::keccak
