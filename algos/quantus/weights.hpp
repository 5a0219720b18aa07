// The partial rounds as weighted sums, for the tensor cores.
//
// The rounds are linear but for one power each. So each power's input, and the state after them, is a fixed weighted
// sum of values that are known by then. Byte b of a value meets the weight times 256^b modulo p, itself as 8 bytes, and
// a product of matrices of bytes makes the sum as 8 columns.
//
// Values go in pairs, 16 bytes to a row of the matrix. A turn makes a pair of sums: turns 0 to 10 the inputs of two
// powers, and turns 11 to 16 two elements of the state. Scaling an input by c scales its power by c^7, which later
// weights undo. That freedom makes the first input's constant f^2, and the second's weight on the first power 1.
#pragma once

#include <vector>

#include "algos/quantus/constants.hpp"

namespace warpminer::quantus {

constexpr int state_pairs = width / 2;
constexpr int round_turns = partial_rounds / 2;
constexpr int turns = round_turns + state_pairs;

// Pairs are numbered: the powers of the last full round, the powers of each turn, and each turn's finished sums.
constexpr int no_pair = -1;
constexpr int powers_pair(int turn) { return state_pairs + turn; }
constexpr int sums_pair(int turn) { return state_pairs + round_turns + turn; }

// Every product costs, so a turn sums as few pairs as will do. The rounds have 12 elements of memory, and each pair of
// sums reveals two of them. So a turn needs the sums and powers of the last six turns at most, and for each of those,
// one pair less of the powers before the rounds. Each pair has a slot, and a product takes two neighbours.
constexpr int round_slot(int turn) { return state_pairs + 2 * turn; }
constexpr int element_slot(int pair) { return round_slot(round_turns) + pair; }
constexpr int slots = element_slot(state_pairs);

constexpr int pair_in_slot(int turn, int slot) {
  // Backwards, since the first two sums cannot tell the last two powers apart.
  if (slot < round_slot(0)) return slot + turn < state_pairs ? state_pairs - 1 - slot : no_pair;
  const bool of_rounds = slot < element_slot(0);
  const int source = of_rounds ? (slot - round_slot(0)) / 2 : round_turns + slot - element_slot(0);
  if (source >= turn || source + state_pairs < turn) return no_pair;
  return of_rounds && slot % 2 == 1 ? powers_pair(source) : sums_pair(source);
}

// A product's weights are four blocks of 8 columns by one pair: both pairs for 8 columns, then both for the other 8.
constexpr u32 block_bytes = 8 * 16;
constexpr u32 product_bytes = 4 * block_bytes;

constexpr u32 weights_offset(int turn, int slot) {
  u32 offset = 0;
  for (int i = 0; i < turn * slots + slot; i += 2) {
    if (pair_in_slot(i / slots, i % slots) != no_pair) offset += product_bytes;
  }
  return offset;
}

constexpr u32 weights_bytes = weights_offset(turns, 0);

// What is added to the sums of each turn. The first of a turn of rounds is f^2.
using TurnConstants = std::array<std::array<u64, 2>, turns>;

struct Weights {
  std::vector<u8> bytes;
  TurnConstants constants;
};

// The same for every job.
const Weights& partial_round_weights();

}  // namespace warpminer::quantus
