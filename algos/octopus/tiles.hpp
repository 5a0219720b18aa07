// The polynomials of eight groups at 16 points, as exact products of matrices of bytes.
//
// A polynomial is cut into 16 *pieces*: the lower or the upper half of the coefficients of four neighbouring nonces.
// All pieces have the same degrees but for a common term, so one small matrix of the points' powers serves for all, and
// Horner's rule joins them. That matrix stays in a warp's registers, where the whole Vandermonde matrix has 6.5 MB.
//
// Two residues are five bytes, the *limbs*, of which both are linear functions. That holds for two coefficients, and
// for the powers of two points, so a product of residues takes 6.25 of bytes.
#pragma once

#include "algos/octopus/octopus.hpp"

namespace warpminer::octopus {

constexpr u32 limbs = 5;

// Each residue has two limbs of its own. The fifth has four more bits for each, as 16 times 64513 is nearly the prime.
struct Limbs {
  u32 own;
  u32 shared;
};
WARPMINER_INLINE constexpr u32 shared_weight(u32 member) { return member == 0 ? 64513 : 4096; }
constexpr u32 excess = 16 * shared_weight(0) - prime;

WARPMINER_INLINE constexpr Limbs limbs_of(u32 first, u32 second) {
  const auto minus = [](u32 a, u32 b) { return std::min(a - b, a - b + prime); };
  const u32 lowered = minus(first, 15 * excess);
  const u32 low_bits = lowered / shared_weight(0);
  const u32 rest = minus(second, low_bits * shared_weight(1));
  const u32 high_bits = rest >> 16;
  return {(lowered % shared_weight(0) + (15 - high_bits) * excess) | rest << 16, low_bits + 16 * high_bits};
}

// What a lane has of a product, in the layout of mma.m16n8k32. Lane 4g + q has the q-th eight bytes of rows g and g +
// 8, in turns of four bytes, and of column g. Its sums are of these rows with columns 2q and 2q + 1.
//
// Here the two rows are the lower and the upper pieces of group g, q is the nonce, and a column is a limb of two
// points.
struct alignas(16) Rows {
  std::array<u32, 4> words;
};
struct alignas(8) Column {
  std::array<u32, 2> words;
};
using Sums = std::array<u32, 4>;

constexpr u32 most_groups = 8;
constexpr u32 piece_nonces = 4;
constexpr u32 half_pairs = page_reads / 4;
constexpr u32 steps = half_pairs * limbs / 8;

// Half of a nonce's coefficients is a word for each pair, and then their shared limbs.
using Coefficients = std::array<Rows, steps>;

WARPMINER_INLINE Coefficients as_rows(const Residues& residues) {
  Coefficients rows{};
  const auto word = [&](u32 half, u32 number) -> u32& { return rows[number / 2].words[number % 2 * 2 + half]; };
  WARPMINER_UNROLL
  for (u32 i = 0; i < 2 * half_pairs; i++) {
    const Limbs pair = limbs_of(residues[2 * i], residues[2 * i + 1]);
    word(i / half_pairs, i % half_pairs) = pair.own;
    word(i / half_pairs, half_pairs + i % half_pairs / 4) += pair.shared << i % 4 * 8;
  }
  return rows;
}

// What that byte of the half adds to the value at this point, if the nonce is at this place in the first piece.
WARPMINER_INLINE u32 weight_of(u32 byte, u32 place, u32 point) {
  const auto term = [&](u32 j, u32 factor) { return times(power(point, group_nonces * j + place), factor); };
  if (byte < 4 * half_pairs) return term(byte / 2, byte % 2 == 0 ? 1 : 256);
  const u32 pair = byte - 4 * half_pairs;
  return (term(2 * pair, shared_weight(0)) + term(2 * pair + 1, shared_weight(1))) % prime;
}

// A factor, and that times 2^32 / prime.
struct alignas(8) Factor {
  u32 value;
  u32 scaled;
};
WARPMINER_INLINE Factor factor_of(u32 value) { return {value, u32((u64{value} << 32) / prime)}; }

// Less just enough primes to fit a word: the terms overflow, but their sum does not. `primes` are those in `sum`.
WARPMINER_INLINE u32 horner_step(u32 value, Factor factor, u32 sum, u32 primes) {
  return value * factor.value + sum - (high_product(value, factor.scaled) + primes) * prime;
}

// With the sums of a point's own limbs, and of the one that it shares.
WARPMINER_INLINE u32 add_piece(u32 value, Factor factor, u32 member, u32 low, u32 high, u32 shared) {
  return horner_step(value, factor, low + 256 * high + shared_weight(member) * shared, shared >> (member == 0 ? 4 : 8));
}
constexpr u32 largest_sum = 32 * steps * 255 * 255;
static_assert(u64{largest_sum} * 257 + (largest_sum >> 8) * ((1 << 20) - prime) + 5 * prime + (1 << 20) <= ~u32{0});

// A tile's points are half of one nonce's, and each lane gets the values of four that follow each other.
constexpr u32 tiles = 2 * group_nonces;
WARPMINER_INLINE constexpr u32 place_of(u32 tile) { return tile / 2; }
WARPMINER_INLINE constexpr u32 first_read_of(u32 tile) { return tile % 2 * 16; }

// The powers of four points that join their pieces.
struct alignas(16) Strides {
  std::array<Factor, 4> to_next_piece;
  std::array<Factor, 4> to_upper_half;
};

// All that a job fixes.
struct Tile {
  Column powers[steps][limbs][32];
  Strides strides[4];
};

// One lane's part of one step.
WARPMINER_INLINE void fill_tile(Tile& to, const Points& points, u32 tile, u32 step, u32 lane) {
  const auto point = [&](u32 number) { return points.at(place_of(tile), first_read_of(tile) + number); };
  const std::array<u32, 2> pair{point(lane / 4 * 2), point(lane / 4 * 2 + 1)};
  std::array<u64, limbs> columns{};
  WARPMINER_ROLLED
  for (u32 k = 0; k < 8; k++) {
    const auto [own, shared] =
        limbs_of(weight_of(8 * step + k, lane % 4, pair[0]), weight_of(8 * step + k, lane % 4, pair[1]));
    for (u32 limb = 0; limb < limbs; limb++) columns[limb] |= u64{u8(limb < 4 ? own >> 8 * limb : shared)} << 8 * k;
  }
  for (u32 limb = 0; limb < limbs; limb++) to.powers[step][limb][lane] = {u32(columns[limb]), u32(columns[limb] >> 32)};
  if (step != 0 || lane >= 16) return;
  to.strides[lane / 4].to_next_piece[lane % 4] = factor_of(power(point(lane), piece_nonces));
  to.strides[lane / 4].to_upper_half[lane % 4] = factor_of(power(point(lane), group_nonces * page_reads / 2));
}

// For lane 4g + q, the values of group g at the tile's points from 4q on. `rows_of(place, step)` is of that group.
template <class RowsOf, class Multiply>
WARPMINER_INLINE std::array<u32, 4> evaluate_tile(const Tile& tile, u32 lane, RowsOf rows_of, Multiply multiply) {
  std::array<std::array<Column, limbs>, steps> powers;
  WARPMINER_UNROLL
  for (u32 i = 0; i < steps * limbs; i++) powers[i / limbs][i % limbs] = tile.powers[i / limbs][i % limbs][lane];
  const Strides strides = tile.strides[lane % 4];

  std::array<std::array<u32, 4>, 2> halves{};
  WARPMINER_ROLLED
  for (u32 piece = group_nonces / piece_nonces; piece-- > 0;) {
    std::array<Sums, limbs> sums{};
    WARPMINER_UNROLL
    for (u32 step = 0; step < steps; step++) {
      const Rows rows = rows_of(piece * piece_nonces + lane % 4, step);
      WARPMINER_UNROLL
      for (u32 limb = 0; limb < limbs; limb++) multiply(sums[limb], rows, powers[step][limb]);
    }
    WARPMINER_UNROLL
    for (u32 i = 0; i < 8; i++) {
      const u32 member = i % 2;
      u32& value = halves[i / 4][i % 4];
      value = add_piece(value, strides.to_next_piece[i % 4], member, sums[2 * member][i / 2],
                        sums[2 * member + 1][i / 2], sums[4][i / 2]);
    }
  }
  std::array<u32, 4> values;
  WARPMINER_UNROLL
  for (u32 point = 0; point < 4; point++) {
    values[point] = horner_step(halves[1][point], strides.to_upper_half[point], halves[0][point], 0) % prime;
  }
  return values;
}

}  // namespace warpminer::octopus
