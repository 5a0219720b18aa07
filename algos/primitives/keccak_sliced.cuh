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
  WARPMINER_DEVICE static Slice of(u64 lane) {
    const auto bits = u32(lane >> 2 * (threadIdx.x % 32));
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
  const auto from_below = [](u32 word, int threads) {
    return threads % 32 == 0 ? word : __shfl_sync(~0U, word, threadIdx.x - threads);
  };
  if (bits % 2 == 0) return {from_below(lane.even, bits / 2), from_below(lane.odd, bits / 2)};
  return {from_below(lane.odd, bits / 2 + 1), from_below(lane.even, bits / 2)};
}

// The round constants in sliced form. It belongs in shared memory.
struct SlicedConstants {
  std::array<std::array<Slice, 32>, 24> rounds;

  // Every thread of the block calls it, before a barrier.
  WARPMINER_DEVICE void fill() {
    for (u32 i = threadIdx.x; i < 24 * 32; i += blockDim.x) rounds[i / 32][i % 32] = Slice::of(round_constants[i / 32]);
  }
};

// x ^ mask for a mask of all zeros or all ones, on the multiplier: ~x is -x - 1.
WARPMINER_DEVICE u32 invert_if(u32 x, u32 mask) {
  return multiply_add(x, multiply_add(mask, hidden_factor.two, 1), mask);
}

WARPMINER_DEVICE void round(State<Slice>& a, const SlicedConstants& constants, int index) {
  a = chi(diffuse(a));
  const Slice constant = constants.rounds[index][threadIdx.x % 32];
  a[0] = {invert_if(a[0].even, constant.even), invert_if(a[0].odd, constant.odd)};
}

// As hash_256() for plain words.
template <int unroll, size_t size>
WARPMINER_DEVICE std::array<Slice, 4> hash_256(const std::array<Slice, size>& message, Suffix suffix,
                                               const SlicedConstants& constants) {
  State<Slice> a{};
  WARPMINER_UNROLL
  for (size_t i = 0; i < size; i++) a[i] = message[i];
  a[size] = Slice::of(u8(suffix));
  a[16] = Slice::of(u64{1} << 63);
  round(a, constants, 0);
  WARPMINER_UNROLL_BY(unroll)
  for (int index = 1; index < 23; index++) round(a, constants, index);
  round(a, constants, 23);
  return first_words<4>(a);
}

}  // namespace warpminer::keccak
