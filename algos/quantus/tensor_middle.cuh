// From the powers of a permutation's fourth full round to the inputs of its fifth, by the sums of weights.hpp.
#pragma once

#include "algos/quantus/layers.hpp"
#include "algos/quantus/tray.cuh"
#include "algos/quantus/weights.hpp"

namespace warpminer::quantus {

// The pairs as the products want them: for each two slots, a fragment for each tile. At most seven are alive at once.
using Rows = std::array<std::array<Fragment, 2>, slots / 2>;

// Calls function(slot, offset of its weights) for each product of a turn, with constants.
template <int turn, class Function>
WARPMINER_DEVICE void for_each_product(Function function) {
  for_each_constant<slots / 2>([&](auto i) {
    if constexpr (pair_in_slot(turn, 2 * i) != no_pair) {
      function(std::integral_constant<int, 2 * i>{}, std::integral_constant<u32, weights_offset(turn, 2 * i)>{});
    }
  });
}

// By mma.sync, for compute capability 8.0 and later.
struct WarpProducts {
  template <int turn>
  static WARPMINER_DEVICE std::array<Columns, 2> weigh(const Rows& rows, Shared weights, u32 lane) {
    std::array<Columns, 2> sums{};
    for_each_product<turn>([&](auto slot, auto offset) {
      constexpr int pairs = pair_in_slot(turn, slot + 1) == no_pair ? 1 : 2;
      const Fragment loaded = load_blocks(weights + offset + 16 * lane);
      WARPMINER_UNROLL
      for (int i = 0; i < 4; i++) warp_product<pairs>(sums[i % 2], rows[slot / 2][i % 2], loaded, i / 2);
    });
    return sums;
  }
};

// By wgmma, which reads the weights itself and keeps the scheduler less busy. Only for sm_90a.
struct GroupProducts {
  template <int turn>
  static WARPMINER_DEVICE std::array<Columns, 2> weigh(const Rows& rows, Shared weights, u32 /*lane*/) {
    std::array<Columns, 2> sums;
    begin_products();
    for_each_product<turn>([&](auto slot, auto offset) {
      constexpr bool first = offset == weights_offset(turn, 0);
      WARPMINER_UNROLL
      for (int tile = 0; tile < 2; tile++) start_product<first>(sums[tile], rows[slot / 2][tile], weights, offset);
    });
    await_products(sums);
    return sums;
  }
};

template <class Products>
class TensorMiddle {
 public:
  static constexpr bool has_external_layer = true;

  WARPMINER_DEVICE TensorMiddle(const TurnConstants& constants, Shared weights, Shared tray, u32 lane)
      : constants_(constants), weights_(weights), tray_(tray), lane_(lane) {}

  WARPMINER_DEVICE void operator()(State& state) const {
    Rows rows;
    const auto pair = [&](int i) { return Pair{state[2 * i], state[2 * i + 1]}; };
    WARPMINER_UNROLL
    for (int slot = 0; slot < state_pairs; slot += 2) {
      sync_warp();
      rows[slot / 2] = hand_over(tray_, lane_, pair(pair_in_slot(0, slot)), pair(pair_in_slot(0, slot + 1)));
    }
    for_each_constant<round_turns>([&](auto turn) {
      const auto [inputs, powers] = two_rounds<compiled_adder>(sums<turn>(rows), constants_[turn][1]);
      rows[round_slot(turn) / 2] = hand_over(tray_, lane_, inputs, powers);
    });
    for_each_constant<state_pairs>([&](auto i) {
      const Pair elements = two_elements(sums<round_turns + i>(rows), constants_[round_turns + i]);
      state[2 * i] = elements.first;
      state[2 * i + 1] = elements.second;
      if constexpr (i % 2 == 0) {
        rows[element_slot(i) / 2] = hand_over(tray_, lane_, elements);
      } else if constexpr (i + 1 < state_pairs) {
        rows[element_slot(i) / 2] = hand_over(tray_, lane_, pair(i - 1), elements);
      }
    });
  }

 private:
  template <int turn>
  WARPMINER_DEVICE std::array<Pair, 2> sums(const Rows& rows) const {
    return collect(Products::template weigh<turn>(rows, weights_, lane_), tray_, lane_);
  }

  const TurnConstants& constants_;
  Shared weights_;
  Shared tray_;
  u32 lane_;
};

}  // namespace warpminer::quantus
