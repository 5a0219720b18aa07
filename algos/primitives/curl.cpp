#include "algos/primitives/curl.hpp"

#include <algorithm>
#include <cstdlib>

#include "algos/ternary.hpp"

namespace warpminer::curl {
namespace {

void write_signed(std::span<Trit> field, int value) {
  write_trits(field, std::abs(value));
  if (value >= 0) return;
  for (Trit& trit : field) trit = Trit(-trit);
}

}  // namespace

void read_trytes(ByteView trytes, std::span<Trit> trits) {
  for (size_t i = 0; i < trytes.size(); i++) write_signed(trits.subspan(3 * i, 3), tryte_value(trytes[i]));
}

Bytes to_trytes(std::span<const Trit> trits) {
  constexpr std::string_view ascending = "NOPQRSTUVWXYZ9ABCDEFGHIJKLM";
  Bytes trytes(trits.size() / 3);
  for (size_t i = 0; i < trytes.size(); i++) {
    trytes[i] = ascending[13 + trits[3 * i] + 3 * trits[3 * i + 1] + 9 * trits[3 * i + 2]];
  }
  return trytes;
}

void write_trits(std::span<Trit> field, u64 value) {
  for (Trit& trit : field) {
    const bool carries = value % 3 == 2;
    trit = Trit(carries ? -1 : int(value % 3));
    value = value / 3 + u64{carries};
  }
}

void write_trytes(std::span<u8> field, u64 value) {
  std::vector<Trit> trits(3 * field.size());
  write_trits(trits, value);
  std::ranges::copy(to_trytes(trits), field.begin());
}

void write_b1t6(std::span<Trit, 6> field, u8 byte) { write_signed(field, byte < 128 ? byte : byte - 256); }

void permute(State& state) {
  constexpr std::array<Trit, 9> sbox{1, 0, -1, 1, -1, 0, -1, 1, 0};
  static constexpr auto source = [] {
    std::array<int, state_trits + 1> places{};
    for (int i = 0; i <= state_trits; i++) places[i] = 364 * i % state_trits;
    return places;
  }();
  for (int round = 0; round < rounds; round++) {
    const State old = state;
    for (int i = 0; i < state_trits; i++) state[i] = sbox[4 + old[source[i]] + 3 * old[source[i + 1]]];
  }
}

Bytes squeeze(State state) {
  permute(state);
  return to_trytes(std::span(state).first(block_trits));
}

Bytes hash(ByteView trytes) {
  State state{};
  for (; trytes.size() > block_trytes; trytes = trytes.subspan(block_trytes)) {
    read_trytes(trytes.first(block_trytes), state);
    permute(state);
  }
  read_trytes(trytes, state);
  return squeeze(state);
}

}  // namespace warpminer::curl
