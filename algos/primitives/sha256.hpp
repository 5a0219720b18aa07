// SHA-256 (FIPS 180-4). Words are big-endian.
#pragma once

#include "algos/primitives/message.hpp"
#include "algos/primitives/pipes.hpp"

namespace warpminer::sha2 {

template <class W>
using State = std::array<W, 8>;
template <class W>
using Block = std::array<W, 16>;

WARPMINER_TABLE State<u32> initial_state{0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                         0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

WARPMINER_TABLE std::array<u32, 64> round_constants{
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

// Replaces word i - 16 of the schedule by word i.
template <class W>
WARPMINER_INLINE void expand(Block<W>& w, int i, Pipe early_pipe = Pipe::any, Pipe last_pipe = Pipe::any,
                             Pipe rotation_pipe = Pipe::any) {
  const W x = w[(i + 1) % 16];
  const W y = w[(i + 14) % 16];
  const W sigma = rotl_bits(rotation_pipe, y, 32 - 17) ^ rotl_bits(rotation_pipe, y, 32 - 19) ^ y >> 10;
  const W older = add(early_pipe, w[i % 16], rotr(x, 7) ^ rotr(x, 18) ^ x >> 3);
  w[i % 16] = add(last_pipe, add(early_pipe, older, w[(i + 9) % 16]), sigma);
}

// `addend` is the round's constant plus its word of the schedule.
template <class W>
WARPMINER_INLINE void step(State<W>& v, W addend, Pipe pipe = Pipe::any) {
  // Each big sigma has one rotation factored out: a GPU rotates and adds in one instruction.
  const auto [a, b, c, d, e, f, g, h] = v;
  const W t1 = add(pipe, add(pipe, h, addend), g ^ (e & (f ^ g))) + rotr(e ^ rotr(e, 5) ^ rotr(e, 19), 6);
  const W t2 = add(pipe, t1, (a & b) | (c & (a | b))) + rotr(a ^ rotr(a, 11) ^ rotr(a, 20), 2);
  v = {t2, a, b, c, add(pipe, d, t1), e, f, g};
}

// Rounds `first` to `end` - 1, or those that come `later` by a multiple of 16, where the schedule runs alike.
// Additions go to `pipe` from round `first_piped` on. Before it, they are left to the compiler, which folds those of a
// padded block's constants. Sigma1's two rotations go there from round 18: until then they turn constant padding.
template <int first, int end, Pipe pipe, int first_piped = 0, class W>
WARPMINER_INLINE void rounds(State<W>& v, Block<W>& w, int later = 0) {
  WARPMINER_UNROLL
  for (int i = first; i < end; i++) {
    const Pipe round_pipe = i >= first_piped ? pipe : Pipe::any;
    if (i >= 16) expand(w, i, i >= first_piped + 16 ? pipe : Pipe::any, round_pipe, i >= 18 ? pipe : Pipe::any);
    step(v, w[i % 16] + round_constants[i + later], round_pipe);
  }
}

template <Pipe pipe = Pipe::any, int first_piped = 0, class W>
WARPMINER_INLINE void compress(State<W>& state, Block<W> w) {
  State<W> v = state;
  rounds<0, 64, pipe, first_piped>(v, w);
  WARPMINER_UNROLL
  for (int i = 0; i < 8; i++) state[i] += v[i];
}

}  // namespace warpminer::sha2

namespace warpminer {

Bytes sha256(ByteView message);

}  // namespace warpminer
