// Lyra2 as the coins froze it in 2014: a BLAKE2b sponge that fills a matrix and then wanders over it.
//
// The walk is written once, over two parameters. A sponge is the state: whole in one thread or vector lane here, or
// spread over four threads in lyra2_quad.cuh and four lanes in lyra2_simd.hpp. A matrix is where the cells are kept.
#pragma once

#include "algos/primitives/blake256.hpp"
#include "algos/primitives/pace.hpp"
#include "algos/primitives/pipes.hpp"

namespace warpminer::lyra2 {

struct Variant {
  int passes;
  int size;                 // rows, and columns
  bool absorbs_parameters;  // the first coins read zeros instead by mistake, and that became the rule
  bool picks_indirectly;
};

constexpr Variant re{.passes = 1, .size = 8, .absorbs_parameters = false, .picks_indirectly = false};
constexpr Variant v2{.passes = 1, .size = 4, .absorbs_parameters = true, .picks_indirectly = false};
constexpr Variant v3{.passes = 1, .size = 4, .absorbs_parameters = true, .picks_indirectly = true};
constexpr Variant z{.passes = 8, .size = 8, .absorbs_parameters = true, .picks_indirectly = false};

// Twelve words, or a thread's three of them.
template <class W, size_t size>
struct Cell : std::array<W, size> {
  WARPMINER_INLINE friend Cell operator+(Cell a, const Cell& b) {
    WARPMINER_UNROLL
    for (size_t i = 0; i < size; i++) a[i] = add(Pipe::multiplier, a[i], b[i]);
    return a;
  }
  WARPMINER_INLINE friend Cell operator^(Cell a, const Cell& b) {
    WARPMINER_UNROLL
    for (size_t i = 0; i < size; i++) a[i] ^= b[i];
    return a;
  }
};

// BLAKE2b's G, with no message. The multiplier takes 12 of its 26 instructions if it does the byte rotations too.
template <Pipe rotations, class W>
WARPMINER_INLINE void mix(W& a, W& b, W& c, W& d) {
  a = add(Pipe::multiplier, a, b);
  d = rotr(d ^ a, 32);
  c = add(Pipe::multiplier, c, d);
  b = rotr_bytes(rotations, b ^ c, 24);
  a = add(Pipe::multiplier, a, b);
  d = rotr_bytes(rotations, d ^ a, 16);
  c = add(Pipe::multiplier, c, d);
  b = rotr(b ^ c, 63);
}

template <class W>
struct Sponge {
  using Rate = Cell<W, 12>;

  std::array<W, 16> s;

  template <Pace pace = Pace::full>
  WARPMINER_INLINE void round() {
    using blake::quadruple;
    WARPMINER_UNROLL
    for (int i = 0; i < 8; i++) {
      mix<Pipe::multiplier>(s[quadruple(i, 0)], s[quadruple(i, 1)], s[quadruple(i, 2)], s[quadruple(i, 3)]);
      end_step(pace);
    }
  }

  // The chains with a small matrix have no room in a GPU's instruction cache for a second copy of the round.
  template <Variant variant, Pace pace>
  WARPMINER_INLINE void permute() {
    WARPMINER_UNROLL_BY(variant.size == 4 ? 1 : 2)
    for (int i = 0; i < 12; i++) round<pace>();
  }

  WARPMINER_INLINE void absorb(const Rate& cell) {
    WARPMINER_UNROLL
    for (int i = 0; i < 12; i++) s[i] ^= cell[i];
  }

  [[nodiscard]] WARPMINER_INLINE Rate rate() const { return {first_words<12>(s)}; }

  [[nodiscard]] WARPMINER_INLINE W first_word() const { return s[0]; }

  // By comparison and not by index, which would move the state out of registers.
  [[nodiscard]] WARPMINER_INLINE W word_at(W index) const {
    W word = s[0];
    WARPMINER_UNROLL
    for (u32 i = 1; i < 16; i++) word = index == i ? s[i] : word;
    return word;
  }
};

// The input serves as both password and salt.
template <Variant variant, Pace pace = Pace::full, class W>
WARPMINER_INLINE Sponge<W> absorb_input(const std::array<W, 4>& input) {
  constexpr std::array<u64, 8> blake2b_iv{0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b,
                                          0xa54ff53a5f1d36f1, 0x510e527fade682d1, 0x9b05688c2b3e6c1f,
                                          0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};
  constexpr std::array<u64, 8> parameters{
      32, 32, 32, u64(variant.passes), u64(variant.size), u64(variant.size), 0x80, u64{1} << 56};
  Sponge<W> sponge{};
  WARPMINER_UNROLL
  for (int i = 0; i < 8; i++) {
    sponge.s[i] = input[i % 4];
    sponge.s[8 + i] = splat<W>(blake2b_iv[i]);
  }
  WARPMINER_ROLLED
  for (int block = 0; block < 2; block++) {
    if (block == 1 && variant.absorbs_parameters) {
      WARPMINER_UNROLL
      for (int i = 0; i < 8; i++) sponge.s[i] ^= parameters[i];
    }
    sponge.template permute<variant, pace>();
  }
  return sponge;
}

template <Variant variant, Pace pace = Pace::full, class W>
WARPMINER_INLINE std::array<W, 4> squeeze(Sponge<W> sponge) {
  sponge.template permute<variant, pace>();
  return first_words<4>(sponge.s);
}

// One pass along a row, which mixes the previous row and a partner row into the sponge, and the sponge into the
// partner and this row. The partner may be either of the others.
template <int size, bool filling, class AnySponge, class Matrix, class Partner>
WARPMINER_INLINE void visit(AnySponge& sponge, Matrix& matrix, int previous, Partner partner, int row) {
  WARPMINER_UNROLL_BY(Matrix::unrolled_columns)
  for (int column = 0; column < size; column++) {
    const auto before = matrix.load_previous(previous, column);
    const auto other = matrix.load_partner(partner, column);
    sponge.absorb(before + other);
    sponge.round();
    matrix.mix_in_shifted(partner, column, other, sponge.rate());
    if constexpr (filling) {
      matrix.fill(row, size - 1 - column, before ^ sponge.rate());
    } else {
      matrix.mix_in(row, column, sponge.rate());
    }
  }
  if constexpr (filling) matrix.end_row();
}

template <int size, class AnySponge, class Matrix>
WARPMINER_INLINE void fill_matrix(AnySponge& sponge, Matrix& matrix) {
  WARPMINER_UNROLL_BY(Matrix::unrolled_columns)
  for (int column = 0; column < size; column++) {
    matrix.fill(0, size - 1 - column, sponge.rate());
    sponge.round();
  }
  matrix.end_row();
  WARPMINER_UNROLL_BY(Matrix::unrolled_columns)
  for (int column = 0; column < size; column++) {
    const auto before = matrix.load_previous(0, column);
    sponge.absorb(before);
    sponge.round();
    matrix.fill(1, size - 1 - column, before ^ sponge.rate());
  }
  matrix.end_row();
  WARPMINER_ROLLED
  for (int row = 2; row < size; row++) {
    const int partner = row < 4 ? row - 2 : (8 - row) % 4;  // 0, 1, 0, 3, 2, 1
    visit<size, true>(sponge, matrix, row - 1, partner, row);
  }
}

// All between absorb_input() and squeeze().
template <Variant variant, class AnySponge, class Matrix>
WARPMINER_INLINE void fill_and_wander(AnySponge& sponge, Matrix& matrix) {
  constexpr int size = variant.size;
  fill_matrix<size>(sponge, matrix);

  decltype(sponge.first_word()) index{};
  decltype(index) partner{};
  int previous = size - 1;
  WARPMINER_ROLLED
  for (u32 step = 0; step < variant.passes * size; step++) {
    const int row = int(step * (step / size % 2 == 0 ? size / 2 - 1 : size - 1) % size);
    if constexpr (variant.picks_indirectly) {
      index = sponge.word_at(index) % 16;
      partner = sponge.word_at(index) % size;
    } else {
      partner = sponge.first_word() % size;
    }
    visit<size, false>(sponge, matrix, previous, partner, row);
    previous = row;
  }
  sponge.absorb(matrix.load_partner(partner, 0));
}

// What fill_and_wander() asks of a matrix, for `Cells` that can load and store a cell.
template <class Cells>
struct PlainMatrix : Cells {
  static constexpr int unrolled_columns = 1;
  using Value = typename Cells::Value;

  [[nodiscard]] WARPMINER_INLINE Value load_previous(int row, int column) const { return this->load(row, column); }
  [[nodiscard]] WARPMINER_INLINE Value load_partner(auto row, int column) const { return this->load(row, column); }

  // Word i of the rate goes to word i + 1 of the partner's cell, which was loaded as `cell`.
  WARPMINER_INLINE void mix_in_shifted(auto row, int column, Value cell, const Value& rate) {
    WARPMINER_UNROLL
    for (int i = 0; i < 12; i++) cell[(i + 1) % 12] ^= rate[i];
    this->store(row, column, cell);
  }

  WARPMINER_INLINE void fill(int row, int column, const Value& cell) { this->store(row, column, cell); }
  WARPMINER_INLINE void mix_in(int row, int column, const Value& cell) {
    this->store(row, column, this->load(row, column) ^ cell);
  }
  WARPMINER_INLINE void end_row() {}
};

template <int size>
struct ArrayCells {
  using Value = Cell<u64, 12>;

  std::array<std::array<Value, size>, size> rows;

  [[nodiscard]] WARPMINER_INLINE Value load(size_t row, int column) const { return rows[row][column]; }
  WARPMINER_INLINE void store(size_t row, int column, const Value& cell) { rows[row][column] = cell; }
};

// The whole function on the host, from 32 bytes to 32 bytes.
template <Variant variant>
WARPMINER_INLINE std::array<u64, 4> hash(const std::array<u64, 4>& input) {
  Sponge<u64> sponge = absorb_input<variant>(input);
  PlainMatrix<ArrayCells<variant.size>> matrix;
  fill_and_wander<variant>(sponge, matrix);
  return squeeze<variant>(sponge);
}

}  // namespace warpminer::lyra2

namespace warpminer {

// Each takes 32 bytes.
Bytes lyra2_re(ByteView input);
Bytes lyra2_v2(ByteView input);
Bytes lyra2_v3(ByteView input);
Bytes lyra2_z(ByteView input);

}  // namespace warpminer
