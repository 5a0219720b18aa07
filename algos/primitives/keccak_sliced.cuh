// Keccak-f[1600], bit-sliced across a warp: thread t holds bits 2t and 2t + 1 of every lane, for 32 states at once, one
// to each bit of a register. A rotation is then a shuffle, which leaves the ALU 120 instructions a round instead of
// 180.
#pragma once

#include "algos/primitives/keccak.hpp"
#include "algos/primitives/pipes.hpp"

namespace warpminer::keccak {

struct alignas(8) Slice {
  u32 even, odd;

  // This thread's share of a lane that is the same in all 32 states.
  WARPMINER_DEVICE static Slice of(u64 lane) { return of(lane, threadIdx.x % 32); }

  static constexpr Slice of(u64 lane, u32 thread) {
    const auto bits = u32(lane >> 2 * thread);
    return {0 - (bits & 1), 0 - (bits >> 1 & 1)};
  }
};

WARPMINER_DEVICE Slice operator^(Slice a, Slice b) { return {a.even ^ b.even, a.odd ^ b.odd}; }
WARPMINER_DEVICE Slice operator&(Slice a, Slice b) { return {a.even & b.even, a.odd & b.odd}; }
WARPMINER_DEVICE Slice operator~(Slice a) { return {~a.even, ~a.odd}; }

WARPMINER_DEVICE Slice xor3(Slice a, Slice b, Slice c) {
  return {warpminer::xor3(a.even, b.even, c.even), warpminer::xor3(a.odd, b.odd, c.odd)};
}

WARPMINER_DEVICE Slice rotl(Slice lane, int bits) {
  // A shuffle wraps by itself, but without the remainder ptxas works each source out again in every round.
  const auto from_below = [](u32 word, int threads) {
    return threads % 32 == 0 ? word : __shfl_sync(~0U, word, (threadIdx.x - threads) % 32);
  };
  if (bits % 2 == 0) return {from_below(lane.even, bits / 2), from_below(lane.odd, bits / 2)};
  return {from_below(lane.odd, bits / 2 + 1), from_below(lane.even, bits / 2)};
}

// The round constants in sliced form. Each thread reads its own, which constant memory would serve one by one.
static __device__ constexpr auto sliced_constants = [] {
  std::array<Slice, size_t{24} * 32> slices{};
  for (u32 i = 0; i < slices.size(); i++) slices[i] = Slice::of(round_constants[i / 32], i % 32);
  return slices;
}();

// x ^ mask for a mask of all zeros or all ones, on the multiplier: ~x is -x - 1.
WARPMINER_DEVICE u32 invert_if(u32 x, u32 mask) {
  return multiply_add(x, multiply_add(mask, hidden_factor.two, 1), mask);
}

WARPMINER_DEVICE State<Slice> chi_and_iota(const State<Slice>& b, Slice constant) {
  State<Slice> a = chi(b);
  a[0] = {invert_if(a[0].even, constant.even), invert_if(a[0].odd, constant.odd)};
  return a;
}

// As absorb_256(), followed by the linear part of the first round.
template <size_t size>
WARPMINER_DEVICE State<Slice> start_256(const std::array<Slice, size>& message, Suffix suffix) {
  State<Slice> a{};
  WARPMINER_UNROLL
  for (size_t i = 0; i < size; i++) a[i] = message[i];
  a[size] = Slice::of(u8(suffix));
  a[16] = Slice::of(u64{1} << 63);
  return diffuse(a);
}

// The rest of the hash. `constants` is sliced_constants, or a copy in shared memory.
WARPMINER_DEVICE std::array<Slice, 4> finish_256(const State<Slice>& started, const Slice* constants) {
  constants += threadIdx.x % 32;
  State<Slice> a = chi_and_iota(started, constants[0]);
  WARPMINER_ROLLED
  for (int at = 32; at < 32 * 23; at += 32) a = chi_and_iota(diffuse(a), constants[at]);
  return first_words<4>(chi_and_iota(diffuse(a), constants[size_t{32} * 23]));
}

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
WARPMINER_DEVICE Slice exchange_words(Slice x) {
  constexpr u32 even = 0x55555555;
  return {(x.even & even) | (x.odd << 1 & ~even), (x.even >> 1 & even) | (x.odd & ~even)};
}

WARPMINER_DEVICE Slice exchange_threads(Slice x) {
  WARPMINER_UNROLL
  for (int bit = 0; bit < 5; bit++) x = {exchange(x.even, bit, (bit + 4) % 5), exchange(x.odd, bit, (bit + 4) % 5)};
  return x;
}

// Keccak-256 of each thread's own 32 bytes, as a stage of a chain. The whole warp calls it.
WARPMINER_DEVICE std::array<u32, 8> hash_256_in_warp(std::array<u32, 8> words) {
  std::array<Slice, 4> lanes{};
  WARPMINER_UNROLL
  for (int i = 0; i < 4; i++) lanes[i] = exchange_threads(exchange_words({words[2 * i], words[2 * i + 1]}));
  lanes = finish_256(start_256(lanes, Suffix::original), sliced_constants.data());
  WARPMINER_UNROLL
  for (int i = 0; i < 4; i++) {
    const Slice lane = exchange_words(exchange_threads(lanes[i]));
    words[2 * i] = lane.even;
    words[2 * i + 1] = lane.odd;
  }
  return words;
}

}  // namespace warpminer::keccak
