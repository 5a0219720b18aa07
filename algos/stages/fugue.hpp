// Fugue-512, the original. A word is a column with its first row in the low byte: the specification's, byte-swapped.
#pragma once

#include "algos/stages/form.hpp"
#include "algos/stages/packed_bytes.hpp"
#include "algos/stages/word_tables.hpp"

namespace warpminer::stages::fugue {

using State = std::array<u32, 36>;
using Four = std::array<u32, 4>;

// What a byte of the first row adds to its column. Row k adds that, turned by k bytes.
WARPMINER_TABLE WordTable table = sbox_times({1, 1, 7, 4});

// The two products of SMIX. Byte i of columns[j] is the mixed column's. Byte j of rows[i] is M[j][i] times the sum of
// row i off the diagonal, but rows 2 and 3 are still to be turned by two bytes.
struct Products {
  Four columns{};
  Four rows{};

  template <class Table>
  WARPMINER_INLINE Products(const Table& tables, const Four& words) {
    WARPMINER_UNROLL
    for (int j = 0; j < 4; j++) {
      Four entries{};
      WARPMINER_UNROLL
      for (int i = 0; i < 4; i++) {
        entries[i] = tables.entry(words[j], i);
        if (i != j) rows[i] ^= entries[i];
      }
      columns[j] = column_of(entries[0], entries[1], entries[2], entries[3]);
    }
  }
};

// Row i of the sum moves left by i.
struct PlainMix {
  WARPMINER_INLINE Four operator()(const Four& words) const {
    const auto [columns, rows] = Products(HostWordTable{table}, words);
    Four mixed{};
    WARPMINER_UNROLL
    for (int n = 0; n < 16; n++) {
      const int i = n % 4;
      const int source = (n / 4 + i) % 4;
      mixed[n / 4] |= u32{u8(columns[source] >> 8 * i ^ rows[i] >> 8 * (source ^ (i & 2)))} << 8 * i;
    }
    return mixed;
  }
};

// The same in twelve byte permutations. Those of the first layer gather two rows of words j and j + 2.
template <class Table>
struct PermutingMix {
  const Table& tables;

  WARPMINER_INLINE Four operator()(const Four& words) const {
    const Products products(tables, words);
    Four mixed{};
    WARPMINER_UNROLL
    for (u32 j = 0; j < 2; j++) {
      const auto gather = [&](u32 row) {
        const u32 near = j + row;
        const u32 far = near ^ 2;
        return pick_bytes(products.columns[near], products.columns[far], 0x2460 + 0x1111 * row) ^
               pick_bytes(products.rows[row], products.rows[row + 2], 0x4040 + 0x11 * near + 0x1100 * far);
      };
      const u32 even_rows = gather(0);
      const u32 odd_rows = gather(1);
      mixed[j] = pick_bytes(even_rows, odd_rows, 0x5140);
      mixed[j + 2] = pick_bytes(even_rows, odd_rows, 0x7362);
    }
    return mixed;
  }
};

// ROR. It costs a GPU nothing once unrolled.
template <size_t count>
WARPMINER_INLINE void turn(State& s) {
  s = join_words(first_words<count, 36 - count>(s), first_words<36 - count>(s));
}

template <class Mix>
WARPMINER_INLINE void mix_first(const Mix& mix, State& s) {
  const Four mixed = mix({s[0], s[1], s[2], s[3]});
  WARPMINER_UNROLL
  for (int i = 0; i < 4; i++) s[i] = mixed[i];
}

template <class Mix>
WARPMINER_INLINE void four_steps(const Mix& mix, State& s) {
  WARPMINER_UNROLL_BY(4)
  for (int step = 0; step < 4; step++) {
    turn<3>(s);
    WARPMINER_UNROLL
    for (int i = 0; i < 3; i++) {
      s[i] ^= s[4 + i];
      s[18 + i] ^= s[4 + i];
    }
    mix_first(mix, s);
  }
}

// Four steps must follow.
WARPMINER_INLINE void take_in(State& s, u32 word) {
  s[22] ^= s[0];
  s[0] = word;
  s[8] ^= word;
  s[1] ^= s[24];
  s[4] ^= s[27];
  s[7] ^= s[30];
}

WARPMINER_INLINE void spread_first(State& s, int k) {
  s[4] ^= s[0];
  s[k > 0 ? 10 : 9] ^= s[0];
  s[k > 1 ? 19 : 18] ^= s[0];
  s[k > 2 ? 28 : 27] ^= s[0];
}

// All that follows the 32 steps after the message.
template <class Mix>
WARPMINER_INLINE Words<u32> finish(const Mix& mix, State s) {
  WARPMINER_ROLLED
  for (int round = 0; round < 13; round++) {
    WARPMINER_UNROLL_BY(4)
    for (int k = 0; k < 4; k++) {
      spread_first(s, k);
      k < 3 ? turn<9>(s) : turn<8>(s);
      mix_first(mix, s);
    }
  }
  spread_first(s, 0);
  return join_words(join_words(first_words<4, 1>(s), first_words<4, 9>(s)),
                    join_words(first_words<4, 18>(s), first_words<4, 27>(s)));
}

inline State state_after(const Words<u32>& iv, ByteView words) {
  State s = join_words(std::array<u32, 20>{}, iv);
  for (size_t at = 0; at < words.size(); at += 4) {
    take_in(s, load_le<u32>(&words[at]));
    four_steps(PlainMix{}, s);
  }
  return s;
}

inline Words<u32> core(const Words<u32>& iv, ByteView words) {
  State s = state_after(iv, words);
  for (int i = 0; i < 8; i++) four_steps(PlainMix{}, s);
  return finish(PlainMix{}, s);
}

inline const Words<u32>& initial_value() {
  static const Words<u32> value = core({}, be_bytes(std::array<u32, 1>{512}));
  return value;
}

inline Bytes hash(ByteView message) {
  Bytes words(message.begin(), message.end());
  words.resize((words.size() + 3) / 4 * 4);
  append(words, be_bytes(bit_length(message)));
  return le_bytes(core(initial_value(), words));
}

// With the length, the buffer is 18 words and a header's rest 6. After three words the state has turned full circle.
struct Form : HeaderForm<64, 0> {
  State start;

  explicit Form(ByteView message) : HeaderForm(message), start(state_after(initial_value(), ahead(message))) {
    input[from_header ? 5 : 17] = swap_bytes(8 * length);
  }

  template <class Table>
  WARPMINER_INLINE Words<u32> operator()(const Table& tables, const Input<u32>& words) const {
    const PermutingMix<Table> mix{tables};
    State s = start;
    std::array<u32, 18> waiting = first_words<18>(words);
    // The 32 steps after the message share this loop, as eight words that are not there.
    WARPMINER_ROLLED
    for (int left = from_header ? 6 : 18;; left -= 3) {
      if (left > 0) take_in(s, waiting[0]);
      four_steps(mix, s);
      if (left > 0) take_in(s, waiting[1]);
      four_steps(mix, s);
      if (left == -6) break;
      if (left > 0) take_in(s, waiting[2]);
      four_steps(mix, s);
      WARPMINER_UNROLL
      for (int i = 0; i < 15; i++) waiting[i] = waiting[i + 3];
    }
    return finish(mix, s);
  }
};

}  // namespace warpminer::stages::fugue
