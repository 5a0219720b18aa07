#include "algos/quantus/weights.hpp"

#include <algorithm>
#include <stdexcept>

#include "algos/quantus/exact.hpp"

namespace warpminer::quantus {
namespace {

using exact::add;
using exact::inverse;
using exact::multiply;
using exact::negate;

// A value as a linear form: its weights on the values of the first pairs, up to the last powers, and a constant.
constexpr int unknowns = 2 * powers_pair(round_turns);
using Form = std::array<u64, unknowns + 1>;

template <class Vector>
void add_multiple(Vector& sum, const Vector& term, u64 factor) {
  for (size_t i = 0; i < sum.size(); i++) sum[i] = add(sum[i], multiply(term[i], factor));
}

Form scaled(const Form& form, u64 factor) {
  Form result{};
  add_multiple(result, form, factor);
  return result;
}

// A sum's weights on all numbered values, value v being in pair v / 2, and its constant.
constexpr int values = 2 * sums_pair(turns);
struct WeightedSum {
  std::array<u64, values> weights{};
  u64 constant = 0;
};

class Rounds {
 public:
  Rounds() {
    for (int i = 0; i < unknowns; i++) forms_[i][i] = 1;
    for (int i = 0; i < width; i++) {
      for (int j = 0; j < width; j++) state_[i][j] = external_entry(i, j);
    }
    for (int round = 0; round < partial_rounds; round++) run_round(round);
    for (int i = 0; i < width; i++) {
      const int index = partial_rounds + i;
      state_[i].back() = add(state_[i].back(), full_constants[4][i]);
      sums_[index] = express(state_[i], index / 2);
      forms_[unknowns + index] = state_[i];
    }
  }

  [[nodiscard]] TurnConstants constants() const {
    TurnConstants constants{};
    for (int i = 0; i < 2 * turns; i++) constants[i / 2][i % 2] = sums_[i].constant;
    return constants;
  }

  // Lane c of four gets columns 2 c and 2 c + 1 of both blocks of a turn. Those are bytes 0, 1, 4 and 5 of the first
  // sum, bytes 2, 3, 6 and 7 of it, and the same of the second.
  void append_product(std::vector<u8>& bytes, int turn, int slot) const {
    for (int half = 0; half < 2; half++) {
      for (const int pair : {pair_in_slot(turn, slot), pair_in_slot(turn, slot + 1)}) {
        for (u32 i = 0; i < block_bytes; i++) {
          const u32 column = i / 16;
          const u64 weight = pair == no_pair ? 0 : sums_[2 * turn + column / 4].weights[2 * pair + i / 8 % 2];
          bytes.push_back(u8(multiply(weight, u64{1} << i % 8 * 8) >> 8 * (4 * half + column % 4)));
        }
      }
    }
  }

 private:
  void run_round(int round) {
    const int turn = round / 2;
    Form input = state_[0];
    input.back() = add(input.back(), partial_constants[round]);
    const bool first = round % 2 == 0;
    const int power = width + round;
    const u64 scale =
        first ? multiply(exact::f - 1, inverse(express(input, turn).constant)) : inverse(input[power - 1]);
    forms_[unknowns + round] = input = scaled(input, scale);
    if (!first) input[power - 1] = 0;
    sums_[round] = express(input, turn);

    state_[0] = scaled(forms_[power], inverse(exact::seventh_power(scale)));
    Form sum{};
    for (const Form& element : state_) add_multiple(sum, element, 1);
    for (int i = 0; i < width; i++) {
      state_[i] = scaled(state_[i], diagonal[i]);
      add_multiple(state_[i], sum, 1);
    }
  }

  // From the turn's pairs, by Gaussian elimination. A row holds a form, and the weights on the values that make it.
  [[nodiscard]] WeightedSum express(const Form& wanted, int turn) const {
    using Row = std::array<u64, unknowns + 1 + values>;
    std::vector<std::pair<int, Row>> basis;  // each row is 1 at its pivot, and 0 at those of the rows before it
    const auto eliminate = [&](Row& row) {
      for (const auto& [pivot, other] : basis) add_multiple(row, other, negate(row[pivot]));
      return int(std::find_if(row.begin(), row.begin() + unknowns, [](u64 x) { return x != 0; }) - row.begin());
    };
    for (int slot = 0; slot < slots; slot++) {
      const int pair = pair_in_slot(turn, slot);
      if (pair == no_pair) continue;
      for (const int value : {2 * pair, 2 * pair + 1}) {
        Row row{};
        std::ranges::copy(forms_[value], row.begin());
        row[unknowns + 1 + value] = 1;
        const int pivot = eliminate(row);
        if (pivot < unknowns) add_multiple(basis.emplace_back(pivot, Row{}).second, row, inverse(row[pivot]));
      }
    }
    Row rest{};
    std::ranges::copy(wanted, rest.begin());
    if (eliminate(rest) < unknowns) throw std::logic_error("a turn's pairs do not determine its sums");
    WeightedSum sum{.constant = rest[unknowns]};
    std::transform(rest.begin() + unknowns + 1, rest.end(), sum.weights.begin(), negate);
    return sum;
  }

  std::array<Form, width> state_{};
  std::array<Form, values> forms_{};
  std::array<WeightedSum, 2 * turns> sums_{};
};

Weights make_weights() {
  const Rounds rounds;
  Weights weights{.bytes = {}, .constants = rounds.constants()};
  for (int turn = 0; turn < turns; turn++) {
    for (int slot = 0; slot < slots; slot += 2) {
      if (pair_in_slot(turn, slot) != no_pair) rounds.append_product(weights.bytes, turn, slot);
    }
  }
  return weights;
}

}  // namespace

const Weights& partial_round_weights() {
  static const Weights weights = make_weights();
  return weights;
}

}  // namespace warpminer::quantus
