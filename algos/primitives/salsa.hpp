// Salsa20's double round.
#pragma once

#include "algos/primitives/pipes.hpp"

namespace warpminer {

// Four chains go from the diagonal, down the columns and then along the rows. Bit n of `moved` sends the rotation of
// each round's step n, which must be one of the first twelve, to the pipe too.
template <Pipe pipe, u32 moved = 0, class W>
WARPMINER_INLINE void salsa_double_round(std::array<W, 16>& x) {
  WARPMINER_UNROLL
  for (int round = 0; round < 2; round++) {
    WARPMINER_UNROLL
    for (int step = 0; step < 16; step++) {
      const int chain = step % 4;
      const auto word = [&](int ahead) -> W& {
        const int along = (chain + step / 4 + ahead) % 4;
        return x[round == 0 ? 4 * along + chain : 4 * chain + along];
      };
      constexpr std::array rotations{7, 9, 13, 18};
      const Pipe turner = (moved >> step & 1) != 0 ? pipe : Pipe::any;
      word(1) ^= rotl_bits(turner, add(pipe, word(0), word(3)), rotations[step / 4]);
    }
  }
}

}  // namespace warpminer
