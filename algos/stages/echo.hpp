// ECHO-512. Words are little-endian, and counters have 32 bits, so a message must be under 512 MB.
#pragma once

#include "algos/stages/form.hpp"
#include "algos/stages/packed_bytes.hpp"
#include "algos/stages/word_tables.hpp"

namespace warpminer::stages::echo {

// Sixteen cells, column by column: the chaining value, then the block.
using State = std::array<aes::State, 16>;

template <class Table>
WARPMINER_INLINE void substitute(const Table& table, aes::State& cell, u32 counter) {
  cell = aes_round(table, xor_words(aes_round(table, cell), {counter, 0, 0, 0}));
}

// AES's ShiftRows and MixColumns, with cells in the place of bytes.
WARPMINER_INLINE void shift_and_mix(State& w) {
  const State old = w;
  WARPMINER_UNROLL
  for (int i = 0; i < 16; i++) {
    const int first = i / 4 * 4;
    const int word = i % 4;
    const auto row = [&](int number) { return old[(first + 5 * number) % 16][word]; };
    const u32 upper = row(0) ^ row(1);
    const u32 lower = row(2) ^ row(3);
    w[first][word] = twice_xor(Pipe::any, upper, row(1) ^ lower);
    w[first + 1][word] = twice_xor(Pipe::any, row(1) ^ row(2), row(0) ^ lower);
    w[first + 2][word] = twice_xor(Pipe::any, lower, upper ^ row(3));
    // The mix keeps a column's sum.
    w[first + 3][word] = w[first][word] ^ w[first + 1][word] ^ w[first + 2][word] ^ upper ^ lower;
  }
}

inline Bytes pad(ByteView message) {
  Bytes tail{0, 2};
  append(tail, le_bytes(std::array<u64, 2>{bit_length(message)[0], 0}));
  return padded(message, 0x80, tail, 128);
}

inline State initial_state() {
  State w{};
  w.fill({512, 0, 0, 0});
  return w;
}

inline void put_block(State& w, const u8* block) {
  for (size_t i = 0; i < 8; i++) w[8 + i] = le_words<u32, 4>(block + 16 * i);
}

inline void substitute_all(State& w, u32 counter) {
  for (aes::State& cell : w) substitute(HostWordTable{aes::table}, cell, counter++);
}

inline Bytes hash(ByteView message) {
  const Bytes blocks = pad(message);
  State v = initial_state();
  for (size_t at = 0; at < blocks.size(); at += 128) {
    put_block(v, &blocks[at]);
    State w = v;
    for (u32 round = 0; round < 10; round++) {
      substitute_all(w, u32(block_counter(message, at, 128)) + 16 * round);
      shift_and_mix(w);
    }
    for (size_t i = 0; i < 8; i++) v[i] = xor_words(xor_words(v[i], v[8 + i]), xor_words(w[i], w[8 + i]));
  }
  return le_bytes(join_words(join_words(v[0], v[1]), join_words(v[2], v[3])));
}

// Either message is one block. The host does the first substitution, of which the buffer spoils four cells and a
// nonce one.
struct Form : HeaderForm<0, 0x80> {
  State substituted = initial_state();

  explicit Form(ByteView message) : HeaderForm(message) {
    put_block(substituted, pad(message).data());
    substitute_all(substituted, 8 * length);
  }

  template <class Table>
  WARPMINER_INLINE Words<u32> operator()(const Table& table, const Input<u32>& words) const {
    const u32 bits = 8 * length;
    State w = substituted;
    WARPMINER_UNROLL
    for (int i = 0; i < 5; i++) {
      if (from_header != (i == 4)) continue;
      w[8 + i] = {words[4 * i], words[4 * i + 1], words[4 * i + 2], words[4 * i + 3]};
      substitute(table, w[8 + i], bits + 8 + i);
    }

    // Of the last round, only the cells that shift into columns 0 and 2 reach the digest: those of even parity.
    const auto substitute_half = [&](int parity, u32 counter) {
      WARPMINER_UNROLL
      for (int i = 0; i < 16; i++) {
        if ((i / 4 + i) % 2 == parity) substitute(table, w[i], counter + i);
      }
    };
    WARPMINER_ROLLED
    for (u32 round = 1;; round++) {
      shift_and_mix(w);
      substitute_half(0, bits + 16 * round);
      if (round == 9) break;
      substitute_half(1, bits + 16 * round);
    }
    shift_and_mix(w);

    Words<u32> digest{};
    WARPMINER_UNROLL
    for (int i = 0; i < 16; i++) digest[i] = (i % 4 == 0 ? 512 : 0) ^ words[i] ^ w[i / 4][i % 4] ^ w[8 + i / 4][i % 4];
    return digest;
  }
};

}  // namespace warpminer::stages::echo
