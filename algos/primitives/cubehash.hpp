// CubeHash16/32, with a digest of 256 or 512 bits, as in round 2 of the SHA-3 competition. Words are little-endian.
#pragma once

#include "algos/primitives/pace.hpp"
#include "algos/primitives/pipes.hpp"

namespace warpminer::cubehash {

// a[0..15], then b[0..15].
template <class W>
using State = std::array<W, 32>;

// What 160 rounds make of the parameters 32, 32, 16.
WARPMINER_TABLE State<u32> initial_state{
    0xea2bd4b4, 0xccd6f29f, 0x63117e71, 0x35481eae, 0x22512d5b, 0xe5d94e63, 0x7e624131, 0xf4cc12be,
    0xc2d0b696, 0x42af2070, 0xd0720c35, 0x3361da8c, 0x28cceca4, 0x8ef8ad83, 0x4680ac00, 0x40e5fbab,
    0xd89041c3, 0x6107fbd5, 0x6c859d41, 0xf0b26679, 0x09392549, 0x5fa25603, 0x65c892fd, 0x93cb6285,
    0x2af2b5ae, 0x9e4b4e60, 0x774abfdd, 0x85254725, 0x15815aeb, 0x4ab6aad6, 0x9cdaf8af, 0xd6032c0a};

// The swaps cost nothing once unrolled. With the additions and `moved` rotations on the multiplier, the ALU does
// 32 - `moved` instructions. More than one gains nothing in a fused chain.
template <Pace pace, int moved, class W>
WARPMINER_INLINE void half_round(State<W>& x, int bits, int swap_a, int swap_b) {
  State<W> next{};
  WARPMINER_UNROLL
  for (int i = 0; i < 16; i++) {
    const W sum = add(Pipe::multiplier, x[i], x[16 + i]);
    next[i] = rotl_bits((i ^ swap_a) < moved ? Pipe::multiplier : Pipe::any, x[i ^ swap_a], bits) ^ sum;
    next[16 + (i ^ swap_b)] = sum;
    if (i % 4 == 3) end_step(pace);
  }
  x = next;
}

// `count` is even: after two rounds every word is back in its own register.
template <Pace pace = Pace::full, int moved = 1, class W>
WARPMINER_INLINE void rounds(State<W>& x, int count) {
  WARPMINER_ROLLED
  for (int done = 0; done < count; done += 2) {
    WARPMINER_UNROLL
    for (int i = 0; i < 2; i++) {
      half_round<pace, moved>(x, 7, 8, 2);
      half_round<pace, moved>(x, 11, 4, 1);
    }
  }
}

template <class W>
WARPMINER_INLINE void absorb(State<W>& x, const std::array<W, 8>& block) {
  WARPMINER_UNROLL
  for (int i = 0; i < 8; i++) x[i] ^= block[i];
  rounds(x, 16);
}

template <class W>
WARPMINER_INLINE std::array<W, 8> finish(State<W>& x) {
  x[31] ^= 1;
  rounds(x, 160);
  return first_words<8>(x);
}

// Of a 32-byte message.
template <Pace pace = Pace::full, class W>
WARPMINER_INLINE std::array<W, 8> hash(const std::array<W, 8>& message) {
  State<W> x = splat_each<W>(initial_state);
  WARPMINER_UNROLL
  for (int i = 0; i < 8; i++) x[i] ^= message[i];
  // The message, the padding and the ending, on one copy of the rounds.
  WARPMINER_ROLLED
  for (u32 block = 0; block < 3; block++) {
    x[0] ^= (block & 1) << 7;
    x[31] ^= block >> 1;
    rounds<pace>(x, block < 2 ? 16 : 160);
  }
  return first_words<8>(x);
}

// CubeHash-512's, after whole blocks.
State<u32> state_512_after(ByteView blocks);

}  // namespace warpminer::cubehash

namespace warpminer {

Bytes cubehash256(ByteView message);
Bytes cubehash512(ByteView message);

}  // namespace warpminer
