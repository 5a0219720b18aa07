// Lyra2 on the CPU's vectors. Absorbing and squeezing have one hash in each lane, like any other stage. In the matrix
// each hash picks its own rows, so there a vector holds four words of one hash, and a team of four hashes takes turns
// to hide the latency of a round.
#pragma once

#include "algos/primitives/lyra2.hpp"

namespace warpminer::lyra2 {

#ifdef __AVX2__

constexpr size_t team_size = 4;

using Quad = Vector<u64, 32>;
using TeamCell = Cell<Quad, 3 * team_size>;
using TeamWord = Vector<u64, 8 * team_size>;  // a word of each hash

// Four of these eight words, from `first` on.
template <int first>
WARPMINER_INLINE Quad window(Quad low, Quad high) {
  return __builtin_shufflevector(low, high, first, first + 1, first + 2, first + 3);
}

struct TeamSponge {
  std::array<std::array<Quad, 4>, team_size> states;

  // A mix finishes b last, so b stays put and the other rows turn while it is computed.
  template <int turn>
  WARPMINER_INLINE void mix_and_turn() {
    WARPMINER_UNROLL
    for (auto& [a, b, c, d] : states) {
      mix<Pipe::any>(a, b, c, d);
      a = window<4 - turn>(a, a);
      c = window<turn>(c, c);
      d = window<2>(d, d);
    }
  }

  WARPMINER_INLINE void round() {
    mix_and_turn<1>();
    mix_and_turn<3>();
  }

  WARPMINER_INLINE void absorb(const TeamCell& cell) {
    WARPMINER_UNROLL
    for (size_t i = 0; i < cell.size(); i++) states[i / 3][i % 3] ^= cell[i];
  }

  [[nodiscard]] WARPMINER_INLINE TeamCell rate() const {
    TeamCell cell{};
    WARPMINER_UNROLL
    for (size_t i = 0; i < cell.size(); i++) cell[i] = states[i / 3][i % 3];
    return cell;
  }

  [[nodiscard]] WARPMINER_INLINE TeamWord first_word() const {
    return TeamWord{states[0][0][0], states[1][0][0], states[2][0][0], states[3][0][0]};
  }

  [[nodiscard]] WARPMINER_INLINE TeamWord word_at(TeamWord index) const {
    TeamWord word{};
    WARPMINER_UNROLL
    for (size_t hash = 0; hash < team_size; hash++) {
      // An index into the state itself, or into a copy made in one piece, would move it out of registers.
      const auto& [a, b, c, d] = states[hash];
      const std::array copy{a, b, c, d};
      word[hash] = copy[index[hash] / 4][index[hash] % 4];
    }
    return word;
  }
};

// A row is one number for the whole team, or a TeamWord.
template <int size>
struct TeamCells {
  using Value = TeamCell;

  std::array<std::array<TeamCell, size>, size> rows;

  [[nodiscard]] WARPMINER_INLINE TeamCell load(auto row, int column) const {
    TeamCell cell{};
    WARPMINER_UNROLL
    for (size_t i = 0; i < cell.size(); i++) cell[i] = rows[row_of(row, i / 3)][column][i];
    return cell;
  }

  WARPMINER_INLINE void store(auto row, int column, const TeamCell& cell) {
    WARPMINER_UNROLL
    for (size_t i = 0; i < cell.size(); i++) rows[row_of(row, i / 3)][column][i] = cell[i];
  }

  WARPMINER_INLINE static size_t row_of(int row, size_t /*hash*/) { return row; }
  WARPMINER_INLINE static size_t row_of(TeamWord row, size_t hash) { return row[hash]; }
};

template <int size>
struct TeamMatrix : PlainMatrix<TeamCells<size>> {
  // Each quad of the rate takes in the last word of the one before it, in a ring of three.
  WARPMINER_INLINE void mix_in_shifted(auto row, int column, TeamCell cell, const TeamCell& rate) {
    WARPMINER_UNROLL
    for (size_t i = 0; i < cell.size(); i++) cell[i] ^= window<3>(rate[i % 3 == 0 ? i + 2 : i - 1], rate[i]);
    this->store(row, column, cell);
  }
};

// As hash(), for each lane.
template <Variant variant, SimdWord W>
WARPMINER_INLINE std::array<W, 4> hash_lanes(const std::array<W, 4>& input) {
  Sponge<W> sponge = absorb_input<variant>(input);
  for (size_t first = 0; first < sizeof(W) / 8; first += team_size) {
    TeamSponge team{};
    WARPMINER_UNROLL
    for (size_t i = 0; i < 16 * team_size; i++)
      team.states[i / 16][i / 4 % 4][i % 4] = sponge.s[i % 16][first + i / 16];
    TeamMatrix<variant.size> matrix;
    fill_and_wander<variant>(team, matrix);
    WARPMINER_UNROLL
    for (size_t i = 0; i < 16 * team_size; i++)
      sponge.s[i % 16][first + i / 16] = team.states[i / 16][i / 4 % 4][i % 4];
  }
  return squeeze<variant>(sponge);
}

#else

// SSE2 has neither four words to a vector nor rotations, and loses to plain integers.
template <Variant variant, SimdWord W>
WARPMINER_INLINE std::array<W, 4> hash_lanes(std::array<W, 4> words) {
  for (size_t lane = 0; lane < sizeof(W) / 8; lane++) {
    const auto digest = hash<variant>({words[0][lane], words[1][lane], words[2][lane], words[3][lane]});
    for (size_t i = 0; i < 4; i++) words[i][lane] = digest[i];
  }
  return words;
}

#endif

}  // namespace warpminer::lyra2
