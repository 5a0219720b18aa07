// SM3 (GB/T 32905-2016). Words are big-endian.
#pragma once

#include "algos/stages/form.hpp"

namespace warpminer::stages::sm3 {

using State = std::array<u32, 8>;

WARPMINER_TABLE State initial_state{0x7380166f, 0x4914b2b9, 0x172442d7, 0xda8a0600,
                                    0xa96f30bc, 0x163138aa, 0xe38dee4d, 0xb0fb0e4e};

// Sixteen rounds. `w` holds the next 16 words of the schedule, and `constant` turns by a bit in each round.
template <bool early>
WARPMINER_INLINE void rounds(State& v, Words<u32>& w, u32 constant) {
  WARPMINER_UNROLL
  for (int j = 0; j < 16; j++) {
    const auto [a, b, c, d, e, f, g, h] = v;
    const u32 ss1 = rotl(rotl(a, 12) + e + rotl(constant, j), 7);
    const u32 ss2 = ss1 ^ rotl(a, 12);
    const u32 tt1 = (early ? a ^ b ^ c : (a & b) | (c & (a | b))) + d + ss2 + (w[j] ^ w[(j + 4) % 16]);
    const u32 tt2 = (early ? e ^ f ^ g : (e & f) | (~e & g)) + h + ss1 + w[j];
    v = {tt1, a, rotl(b, 9), c, tt2 ^ rotl(tt2, 9) ^ rotl(tt2, 17), e, rotl(f, 19), g};

    const u32 x = w[j] ^ w[(j + 7) % 16] ^ rotl(w[(j + 13) % 16], 15);
    w[j] = x ^ rotl(x, 15) ^ rotl(x, 23) ^ rotl(w[(j + 3) % 16], 7) ^ w[(j + 10) % 16];
  }
}

WARPMINER_INLINE State compress(const State& state, Words<u32> w) {
  State v = state;
  rounds<true>(v, w, 0x79cc4519);
  WARPMINER_ROLLED
  for (int done = 16; done < 64; done += 16) rounds<false>(v, w, rotl(0x7a879d8aU, done % 32));
  return xor_words(state, v);
}

inline Bytes hash(ByteView message) {
  const Bytes blocks = padded(message, 0x80, be_bytes(bit_length(message)), 64);
  State state = initial_state;
  for (size_t at = 0; at < blocks.size(); at += 64) state = compress(state, be_words<u32, 16>(&blocks[at]));
  return be_bytes(state);
}

struct Form : BufferForm {
  using BufferForm::BufferForm;

  WARPMINER_INLINE State operator()(NoTables /*tables*/, const Input<u32>& words) const {
    State state = initial_state;
    Words<u32> block = swap_each(first_words<16>(words));
    WARPMINER_ROLLED
    for (int i = 0; i < 2; i++) {
      state = compress(state, block);
      block = {0x80000000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 512};
    }
    return swap_each(state);
  }
};

}  // namespace warpminer::stages::sm3
