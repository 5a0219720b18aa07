#include "algos/quantus/line.hpp"

#include <utility>

namespace warpminer::quantus {
namespace {

using exact::f;
using exact::inverse;
using exact::modulus;
using exact::multiply;
using exact::negate;
using exact::subtract;

constexpr LayerConstants layer_constants(const State& added) {
  // The first column of 35 times the inverse of the 4 x 4 matrix.
  constexpr std::array<u64, 4> inverse_column{negate(4), 17, negate(11), 3};
  constexpr u64 one_35th = inverse(35);
  LayerConstants constants{};
  std::array<__int128_t, width> before{};
  for (int i = 0; i < width; i++) {
    u64 sum = 0;
    for (int j = 0; j < 4; j++) sum = exact::add(sum, multiply(inverse_column[(i - j + 4) % 4], added[i / 4 * 4 + j]));
    const u64 constant = multiply(sum, one_35th);
    // Each is added to four values, so one near -2 p keeps the wraps few, and with them the spoiled digests.
    before[i] = constant - __int128_t{modulus} * (constant > modulus / 2 ? 3 : 2);
    constants.before_groups[i] = u64(before[i]);
  }
  for (int i = 0; i < width; i++) {
    __int128_t sum = 0;
    for (int j = 0; j < 4; j++) sum += group_entry(i, j) * before[i / 4 * 4 + j];
    constants.estimate[i] = u32(sum >> 56) + 128;
  }
  return constants;
}

// A partial round can only add the same number to every element. Working backwards from the next full round's
// constants gives those numbers, and the offsets that the state must start with, which are returned.
constexpr State place_partial_constants(std::array<u64, partial_rounds>& sums) {
  constexpr u64 left_out = exact::add(reduction_bias, mean_wraps * (f - 1));
  State offsets = full_constants[4];
  State inverses{};
  for (int i = 0; i < width; i++) inverses[i] = inverse(diagonal[i]);
  for (int round = partial_rounds - 1; round >= 0; round--) {
    u64 added = offsets[0];
    for (int i = 1; i < width; i++) {
      offsets[i] = multiply(subtract(offsets[i], offsets[0]), inverses[i]);
      added = subtract(added, offsets[i]);
    }
    offsets[0] = partial_constants[round];
    sums[round] = exact::add(round % 2 == 0 ? added : negate(added), left_out);
  }
  return offsets;
}

constexpr Line common_to_all_lines() {
  Line line{};
  const State offsets = place_partial_constants(line.sums);
  const auto& full = full_constants;
  const std::array<State, line_layers> added{full[2],     full[3], offsets, full[5], full[6], full[7],
                                             State{1, 1}, full[0], full[1], full[2], full[3], offsets,
                                             full[5],     full[6], full[7], State{}};
  for (int layer = 0; layer < line_layers; layer++) line.layers[layer] = layer_constants(added[layer]);
  return line;
}

}  // namespace

Line line_from(const State& origin) {
  static constexpr Line common = common_to_all_lines();
  State state = origin;
  exact::external_layer(state);
  for (int i = 0; i < width; i++) state[i] = exact::add(state[i], full_constants[0][i]);

  Line line = common;
  line.first = std::exchange(state[0], 0);
  line.fifth = std::exchange(state[4], 0);
  for (u64& element : state) element = exact::seventh_power(element);
  exact::external_layer(state);
  for (int i = 0; i < width; i++) line.second_round[i] = exact::add(state[i], full_constants[1][i]);
  return line;
}

}  // namespace warpminer::quantus
