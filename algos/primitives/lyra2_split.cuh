// Lyra2's 8 x 8 matrix for a card with little shared memory. All but the first columns lie in device memory, where the
// L2 cache can hold them. A row's partner is known only as it starts, and the near columns cover the wait for them.
//
// Each access holds up the sponge's shuffles, which share its path. So far cells move in pairs, in whole 16 bytes, and
// no thread touches another's words there.
#pragma once

#include "algos/primitives/lyra2_quad.cuh"

namespace warpminer::lyra2 {

template <int size, int near>
class SplitQuadMatrix : public QuadCells<size, near> {
  static_assert(near > 0 && near % 2 == 0);

 public:
  using Value = Cell<u64, 3>;

  WARPMINER_DEVICE SplitQuadMatrix(u64* words, ulonglong2* far) : QuadCells<size, near>(words), far_(far) {}

  [[nodiscard]] WARPMINER_DEVICE Value load_previous(int /*row*/, int column) const { return previous_[column]; }

  WARPMINER_DEVICE Value load_partner(u32 row, int column) {
    if (column == 0) partner_[0] = this->load(row, 0);
    if (column < near) shifted_ = this->load_shifted(row, column);
    if (column + 1 < near) partner_[column + 1] = this->load(row, column + 1);
    if (starts_far_pair(column + 2)) load_pair(row, column + 2, partner_);
    partner_row_ = row;
    return partner_[column];
  }

  WARPMINER_DEVICE void mix_in_shifted(u32 row, int column, const Value& own, const Value& rate) {
    if (column < near) {
      __syncwarp();
      this->store_shifted(row, column, shifted_, rate);
      __syncwarp();
      return;
    }
    const Value left{{from_right(rate[0], 3), from_right(rate[1], 3), from_right(rate[2], 3)}};
    WARPMINER_UNROLL
    for (int i = 0; i < 3; i++) partner_[column][i] = own[i] ^ (threadIdx.x % 4 == 0 ? left[(i + 2) % 3] : left[i]);
    if (starts_far_pair(column - 1)) store_pair(row, column - 1, partner_);
  }

  // From the last column to the first.
  WARPMINER_DEVICE void fill(int row, int column, const Value& cell) {
    filled_[column] = cell;
    if (column < near) this->store(row, column, cell);
    if (starts_far_pair(column)) store_pair(row, column, filled_);
  }

  WARPMINER_DEVICE void end_row() {
    previous_ = filled_;
    __syncwarp();
  }

  // The partner may be this row. So a near cell is read after the partner's was written, and is written a round later.
  // A far one is read ahead, and then passed over.
  WARPMINER_DEVICE void mix_in(int row, int column, const Value& cell) {
    if (column != 0 && column <= near) {
      previous_[column - 1] = current_[column - 1] ^ late_change_;
      this->store(row, column - 1, previous_[column - 1]);
      if (column == near) __syncwarp();
    }
    if (column < near) {
      current_[column] = this->load(row, column);
      late_change_ = cell;
    } else {
      WARPMINER_UNROLL
      for (int i = 0; i < 3; i++) {
        previous_[column][i] = (u32(row) == partner_row_ ? partner_[column][i] : current_[column][i]) ^ cell[i];
      }
    }
    if (starts_far_pair(column - 1)) store_pair(row, column - 1, previous_);
    if (starts_far_pair(column + 2)) load_pair(row, column + 2, current_);
  }

 private:
  using Row = std::array<Value, size>;

  WARPMINER_DEVICE static constexpr bool starts_far_pair(int column) {
    return column >= near && column < size && column % 2 == 0;
  }

  [[nodiscard]] WARPMINER_DEVICE ulonglong2* pair_at(u32 row, int column) const {
    return far_ + (row * ((size - near) / 2) + (column - near) / 2) * 3 * 32;
  }

  WARPMINER_DEVICE void load_pair(u32 row, int column, Row& cells) const {
    WARPMINER_UNROLL
    for (int i = 0; i < 6; i += 2) {
      const ulonglong2 words = pair_at(row, column)[16 * i];
      cells[column + i / 3][i % 3] = words.x;
      cells[column + (i + 1) / 3][(i + 1) % 3] = words.y;
    }
  }

  WARPMINER_DEVICE void store_pair(u32 row, int column, const Row& cells) {
    WARPMINER_UNROLL
    for (int i = 0; i < 6; i += 2) {
      pair_at(row, column)[16 * i] = {cells[column + i / 3][i % 3], cells[column + (i + 1) / 3][(i + 1) % 3]};
    }
  }

  ulonglong2* far_;
  Row previous_{};
  Row filled_{};
  // Each cell of these two lives for a few rounds only, and takes registers only then.
  Row partner_{};
  Row current_{};
  Value shifted_{};
  Value late_change_{};
  u32 partner_row_ = 0;
};

}  // namespace warpminer::lyra2
