// BLAKE-256, with 14 rounds or Blakecoin's 8. Words are big-endian, and there is no salt.
#pragma once

#include "algos/primitives/sha256.hpp"

namespace warpminer::blake {

WARPMINER_TABLE std::array<u32, 16> pi{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344, 0xa4093822, 0x299f31d0,
                                       0x082efa98, 0xec4e6c89, 0x452821e6, 0x38d01377, 0xbe5466cf, 0x34e90c6c,
                                       0xc0ac29b7, 0xc97c50dd, 0x3f84d5b5, 0xb5470917};

// The order in which round r mod 10 takes the message words, one hex digit each.
WARPMINER_INLINE constexpr int sigma(int round, int position) {
  constexpr std::array<u64, 10> rows{0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8,
                                     0x905724afe1bc683d, 0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a,
                                     0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0};
  return int(rows[round % 10] >> (60 - 4 * position) & 15);
}

// Where row `row` of the 4 x 4 state meets mix `i` of a round: four columns, then four diagonals.
WARPMINER_INLINE constexpr int quadruple(int i, int row) { return 4 * row + (i + (i < 4 ? 0 : row)) % 4; }

// `counter` is the number of message bits up to this block's end.
template <int rounds, Pipe pipe = Pipe::any, class W>
WARPMINER_INLINE void compress(std::array<W, 8>& h, const std::array<W, 16>& m, u64 counter) {
  std::array<W, 16> v{};
  WARPMINER_UNROLL
  for (int i = 0; i < 8; i++) {
    v[i] = h[i];
    v[8 + i] = splat<W>(pi[i] ^ (i < 4 ? 0 : u32(counter >> (i < 6 ? 0 : 32))));
  }
  WARPMINER_UNROLL
  for (int round = 0; round < rounds; round++) {
    // Half of the first round is the same for every nonce, and the compiler lifts only plain additions out of a loop.
    const Pipe adder = round == 0 ? Pipe::any : pipe;
    WARPMINER_UNROLL
    for (int i = 0; i < 8; i++) {
      W& a = v[quadruple(i, 0)];
      W& b = v[quadruple(i, 1)];
      W& c = v[quadruple(i, 2)];
      W& d = v[quadruple(i, 3)];
      const int p = sigma(round, 2 * i);
      const int q = sigma(round, 2 * i + 1);
      a = add(adder, a + (m[p] ^ pi[q]), b);
      // With two in three of these on the multiplier, both pipes are equally busy.
      d = rotr_bytes((8 * round + i) % 3 != 0 ? adder : Pipe::any, d ^ a, 16);
      c = add(adder, c, d);
      b = rotr(b ^ c, 12);
      a = add(adder, a + (m[q] ^ pi[p]), b);
      d = rotr(d ^ a, 8);
      c = add(adder, c, d);
      b = rotr(b ^ c, 7);
    }
  }
  WARPMINER_UNROLL
  for (int i = 0; i < 8; i++) h[i] ^= v[i] ^ v[i + 8];
}

// An 80-byte header with its first block, which the nonce does not touch, already hashed.
template <int rounds>
struct Header {
  std::array<u32, 8> midstate;
  std::array<u32, 3> tail;

  explicit Header(ByteView header);

  // The digest as little-endian words, which is how the next hash of a chain and the target read it.
  template <Pipe pipe = Pipe::any, class W>
  [[nodiscard]] WARPMINER_INLINE std::array<W, 8> digest(W nonce) const {
    auto block =
        splat_each<W>(std::array<u32, 16>{tail[0], tail[1], tail[2], 0, 0x80000000, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 640});
    block[3] = swap_bytes(nonce);
    auto h = splat_each<W>(midstate);
    compress<rounds, pipe>(h, block, 640);
    WARPMINER_UNROLL
    for (W& word : h) word = swap_bytes(word);
    return h;
  }

  template <Pipe pipe = Pipe::any, class W>
  [[nodiscard]] WARPMINER_INLINE W top_word(W nonce) const {
    return digest<pipe>(nonce)[7];
  }
};

}  // namespace warpminer::blake

namespace warpminer {

Bytes blake256(ByteView message);
Bytes blake256_8_rounds(ByteView message);

}  // namespace warpminer
