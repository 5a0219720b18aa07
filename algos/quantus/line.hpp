// The hash along a line of nonces: what the host works out for it, and what is left for each point.
// That is 226 seventh powers, and only element 0 at the end.
#pragma once

#include "algos/quantus/layers.hpp"

namespace warpminer::quantus {

// Layer 0 ends the third permutation's second round. Layer 6 ends that permutation, and 7 starts the fourth.
constexpr int line_layers = 16;
constexpr int layer_between_permutations = 6;
constexpr bool partial_rounds_follow(int layer) { return layer == 2 || layer == 11; }

// A kernel's parameter, of 2.6 kB.
struct Line {
  u64 first;  // the inputs of the two powers that depend on t, at point 0
  u64 fifth;
  State second_round;  // its constants, and what the other ten powers add
  std::array<LayerConstants, line_layers> layers;
  std::array<u64, partial_rounds> sums;  // what each partial round adds to its sum
};

// From line_origin().
Line line_from(const State& origin);

// The digest's most significant word, which is the low half of element 0 after the fourth permutation, reversed.
// `middle(state)` does the partial rounds, and the external layer before them if it says so.
template <Adder adder, class Middle>
WARPMINER_INLINE u32 top_word(const Line& line, u32 point, Middle middle) {
  const u64 travelled = u64{35} * point;
  State state = sparse_external_layer(seventh_power<adder>(line.first + travelled),
                                      seventh_power<adder>(line.fifth - travelled), line.second_round);
  // One copy of each part, so that the kernel stays in the instruction cache.
  WARPMINER_ROLLED
  for (int layer = 0;; layer++) {
    if (layer != layer_between_permutations + 1) seventh_powers<adder>(state);
    if (layer == line_layers - 1) break;
    if (!(Middle::has_external_layer && partial_rounds_follow(layer))) external_layer(state, line.layers[layer]);
    if (partial_rounds_follow(layer)) middle(state);
  }
  external_layer(state, line.layers.back());
  return swap_bytes(low(state[0]));
}

template <Adder adder>
struct IntegerMiddle {
  static constexpr bool has_external_layer = false;
  const Line& line;

  WARPMINER_INLINE void operator()(State& state) const {
    WARPMINER_UNROLL_BY(2)
    for (int round = 0; round < partial_rounds; round++) negated_partial_round<adder>(state, line.sums[round]);
  }
};

}  // namespace warpminer::quantus
