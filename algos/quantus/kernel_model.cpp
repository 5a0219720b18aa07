#include "algos/quantus/kernel_model.hpp"

#include <bit>

#include "algos/quantus/sponge.hpp"
#include "algos/quantus/turn.hpp"
#include "algos/quantus/weights.hpp"

namespace warpminer::quantus {
namespace {

using Pairs = std::array<Pair, sums_pair(turns)>;

// The products of matrices for one hash. Returns the two terms of each of the turn's two sums.
std::array<Pair, 2> weigh(const Pairs& pairs, int turn, const u8*& weights) {
  std::array<std::array<u32, 8>, 2> halves{};
  for (int slot = 0; slot < slots; slot += 2) {
    if (pair_in_slot(turn, slot) == no_pair) continue;
    for (std::array<u32, 8>& columns : halves) {
      for (const int pair : {pair_in_slot(turn, slot), pair_in_slot(turn, slot + 1)}) {
        const auto row = std::bit_cast<std::array<u8, sizeof(Pair)>>(pair == no_pair ? Pair{} : pairs[pair]);
        for (u32& column : columns) {
          for (const u8 byte : row) column += byte * *weights++;
        }
      }
    }
  }
  const auto digits = [&](int column) {
    return join_halves(halves[0][column] + (halves[0][column + 1] << 8),
                       halves[1][column] + (halves[1][column + 1] << 8));
  };
  return {two_terms({digits(0), digits(2)}), two_terms({digits(4), digits(6)})};
}

template <Adder adder>
struct ModelledTensorMiddle {
  static constexpr bool has_external_layer = true;

  void operator()(State& state) const {
    const auto& [bytes, constants] = partial_round_weights();
    const u8* weights = bytes.data();
    Pairs pairs{};
    for (int i = 0; i < width; i += 2) pairs[i / 2] = {state[i], state[i + 1]};
    for (int turn = 0; turn < round_turns; turn++) {
      const TwoRounds rounds = two_rounds<adder>(weigh(pairs, turn, weights), constants[turn][1]);
      pairs[sums_pair(turn)] = rounds.inputs;
      pairs[powers_pair(turn)] = rounds.powers;
    }
    for (int i = 0; i < width; i += 2) {
      const int turn = round_turns + i / 2;
      const Pair elements = pairs[sums_pair(turn)] = two_elements(weigh(pairs, turn, weights), constants[turn]);
      state[i] = elements.first;
      state[i + 1] = elements.second;
    }
  }
};

template <Adder adder>
u32 top_word_on(Unit unit, const Line& line, u32 point) {
  return unit == Unit::integer ? top_word<adder>(line, point, IntegerMiddle<adder>{line})
                               : top_word<adder>(line, point, ModelledTensorMiddle<adder>{});
}

}  // namespace

u32 modelled_top_word(Unit unit, Adder adder, const Line& line, u32 point) {
  return adder == Adder::three_terms ? top_word_on<Adder::three_terms>(unit, line, point)
                                     : top_word_on<Adder::two_terms>(unit, line, point);
}

bool is_false_hit(const Work& work, u64 point) {
  const Line line = line_from(line_origin(work));
  for (const Unit unit : {Unit::integer, Unit::tensor}) {
    for (const Adder adder : {Adder::three_terms, Adder::two_terms}) {
      if (modelled_top_word(unit, adder, line, u32(point)) <= std::get<Target>(work.goal).top_word()) return true;
    }
  }
  return false;
}

}  // namespace warpminer::quantus
