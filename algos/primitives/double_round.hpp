// ChaCha's double round, which BLAKE3 took over with other rotations and a message.
#pragma once

#include "algos/primitives/blake256.hpp"

namespace warpminer {

// Mixes the four columns, then the four diagonals. `with_message(a, n)` adds to `a` what half-mix n takes in.
// Bit n of `moved` sends that half-mix's first rotation, which must be by 16 or 24 bits, to the pipe too.
template <Pipe pipe, u32 moved = 0, class W, class WithMessage>
WARPMINER_INLINE void double_round(std::array<W, 16>& v, std::array<int, 4> right_turns, WithMessage with_message) {
  WARPMINER_UNROLL
  for (int n = 0; n < 16; n++) {
    const auto row = [&](int number) -> W& { return v[blake::quadruple(n / 2, number)]; };
    row(0) = add(pipe, with_message(row(0), n), row(1));
    row(3) = rotr_bytes((moved >> n & 1) != 0 ? pipe : Pipe::any, row(3) ^ row(0), right_turns[n % 2 * 2]);
    row(2) = add(pipe, row(2), row(3));
    row(1) = rotr(row(1) ^ row(2), right_turns[n % 2 * 2 + 1]);
  }
}

}  // namespace warpminer
