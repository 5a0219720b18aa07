#include "algos/curl/stretch.hpp"

#include <algorithm>

namespace warpminer::curl {
namespace {

// Runs the first rounds on three states at once, in which all the counting trits are -1, 0 and 1.
std::array<Slice<u8>, state_trits> tabulate_head(const Counting& counting, const State& start) {
  struct Traced {
    Slice<u32> values;
    u32 counting_trit;  // any, where the values are equal
  };
  std::array<Traced, state_trits> state{};
  for (u32 i = 0; i < state_trits; i++) state[i].values = {start[i] <= 0 ? 7U : 0U, start[i] >= 0 ? 7U : 0U};
  for (u32 i = 0; i < 3 * counting.digit_trits; i++) state[counting.first_trit + i] = {{0b011, 0b110}, i};

  for (int round = 0; round < head_rounds; round++) {
    const auto old = state;
    for (u32 i = 0; i < state_trits; i++) {
      const Traced& a = old[i * spacing(1) % state_trits];
      const Traced& b = old[(i + 1) * spacing(1) % state_trits];
      state[i] = {join(a.values, b.values), std::max(a.counting_trit, b.counting_trit)};
    }
  }

  std::array<Slice<u8>, state_trits> head{};
  std::ranges::transform(state, head.begin(), [](const Traced& trit) {
    return Slice<u8>{u8(32 * trit.values.low + trit.counting_trit), u8(32 * trit.values.high + trit.counting_trit)};
  });
  return head;
}

}  // namespace

std::unique_ptr<const RowTrits> make_row_trits(const Counting& counting) {
  // A balanced digit starts from its lowest value, which the digit above it pays for.
  const u32 lowest = counting.balanced ? counting.radix / 2 + 1 : 0;
  std::vector<State> digits(counting.radix);
  for (u32 value = 0; value < counting.radix; value++) counting.write_nonce(digits[value], lowest + value);

  auto row = std::make_unique<RowTrits>();
  for (u32 i = 0; i < 2 * counting.digit_trits; i++) {
    for (u32 column = 0; column < counting.row_nonces(); column++) {
      const u32 digit = i < counting.digit_trits ? column % counting.radix : column / counting.radix;
      const Trit trit = digits[digit][counting.first_trit + i % counting.digit_trits];
      row->trits[i].low[column / 32] |= u32{trit <= 0} << column % 32;
      row->trits[i].high[column / 32] |= u32{trit >= 0} << column % 32;
    }
  }
  return row;
}

std::vector<Stretch> stretches_of(const Counting& counting, const Work& work, NonceRange range) {
  const u32 length = counting.radix * counting.row_nonces();
  const u32 weight = std::min(std::get<Weight>(work.goal).zero_trits, most_weight);
  State state = counting.absorb(work.message);

  std::vector<Stretch> stretches;
  for (u64 done = 0; done < range.count; done += stretches.back().count) {
    const u64 nonce = range.first + done;
    const u32 first = (nonce % length + (counting.balanced ? length / 2 : 0)) % length;
    counting.write_nonce(state, nonce);
    stretches.push_back({.head = tabulate_head(counting, state),
                         .first_nonce = nonce,
                         .first = first,
                         .count = u32(std::min<u64>(range.count - done, length - first)),
                         .weight = weight});
  }
  return stretches;
}

}  // namespace warpminer::curl
