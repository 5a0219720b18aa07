// Lyra2 with four threads to a hash, where too few matrices fit in shared memory to give every thread its own. A thread
// owns one column of the sponge's 4 x 4 state, and so three words of every cell.
#pragma once

#include "algos/primitives/lyra2.hpp"

namespace warpminer::lyra2 {

// The word of the thread `columns` to the right, within the four.
WARPMINER_DEVICE u64 from_right(u64 word, u32 columns) {
  return __shfl_sync(~0U, word, (threadIdx.x + columns) % 4, 4);
}

struct QuadSponge {
  using Rate = Cell<u64, 3>;

  u64 a, b, c, d;
  u32 first = 0;  // of the state's first word, fetched before it travels home; dropped where nothing reads it

  // A mix finishes b last, so b stays put and the other rows travel while it is computed.
  WARPMINER_DEVICE void round() {
    mix<Pipe::any>(a, b, c, d);
    a = from_right(a, 3);
    d = from_right(d, 2);
    c = from_right(c, 1);
    mix<Pipe::any>(a, b, c, d);
    first = __shfl_sync(~0U, u32(a), 1, 4);
    a = from_right(a, 1);
    d = from_right(d, 2);
    c = from_right(c, 3);
  }

  WARPMINER_DEVICE void absorb(const Rate& cell) {
    a ^= cell[0];
    b ^= cell[1];
    c ^= cell[2];
  }

  [[nodiscard]] WARPMINER_DEVICE Rate rate() const { return {{a, b, c}}; }

  [[nodiscard]] WARPMINER_DEVICE u32 first_word() const { return first; }

  [[nodiscard]] WARPMINER_DEVICE u32 word_at(u32 index) const {
    const u64 word = index < 8 ? (index < 4 ? a : b) : (index < 12 ? c : d);
    return __shfl_sync(~0U, u32(word), int(index), 4);
  }
};

// A thread's quarter of the first `near` columns of a matrix, in shared memory.
template <int size, int near>
class QuadCells {
 public:
  static constexpr int unrolled_columns = size;
  using Value = Cell<u64, 3>;

  // `words` is this thread's first; the warp's threads take turns.
  WARPMINER_DEVICE explicit QuadCells(u64* words) : words_(words) {}

 protected:
  [[nodiscard]] WARPMINER_DEVICE Value load(u32 row, int column) const {
    const u64* at = place(row, column);
    return {{at[0], at[32], at[64]}};
  }

  WARPMINER_DEVICE void store(u32 row, int column, const Value& cell) {
    WARPMINER_UNROLL
    for (int i = 0; i < 3; i++) place(row, column)[32 * i] = cell[i];
  }

  // Each thread also reads and writes the words after its own, which are its neighbour's. That is quicker than sending
  // the rate there.
  [[nodiscard]] WARPMINER_DEVICE Value load_shifted(u32 row, int column) const {
    const u64* at = place(row, column);
    return {{at[word_after(0)], at[word_after(1)], at[word_after(2)]}};
  }

  WARPMINER_DEVICE void store_shifted(u32 row, int column, const Value& cell, const Value& change) {
    WARPMINER_UNROLL
    for (int i = 0; i < 3; i++) place(row, column)[word_after(i)] = cell[i] ^ change[i];
  }

 private:
  [[nodiscard]] WARPMINER_DEVICE u64* place(u32 row, int column) const {
    return words_ + (row * near + column) * 3 * 32;
  }

  // Where the word after this thread's word i lies. A cell's last word is followed by its first.
  WARPMINER_DEVICE static int word_after(int i) { return 32 * i + (threadIdx.x % 4 < 3 ? 1 : (i < 2 ? 32 : -64) - 3); }

  u64* words_;
};

// A matrix in shared memory. One warp has nothing to do while it waits for a load, so no load is used before the next
// round is over, and the previous row is also kept in registers.
template <int size>
class QuadMatrix : public QuadCells<size, size> {
 public:
  using Value = Cell<u64, 3>;
  using QuadCells<size, size>::QuadCells;

  [[nodiscard]] WARPMINER_DEVICE Value load_previous(int /*row*/, int column) const { return previous_[column]; }

  WARPMINER_DEVICE Value load_partner(u32 row, int column) {
    const Value cell = column == 0 ? this->load(row, 0) : next_partner_;
    shifted_ = this->load_shifted(row, column);
    if (column + 1 < size) next_partner_ = this->load(row, column + 1);
    return cell;
  }

  WARPMINER_DEVICE void mix_in_shifted(u32 row, int column, const Value& /*own*/, const Value& rate) {
    __syncwarp();
    this->store_shifted(row, column, shifted_, rate);
    __syncwarp();
  }

  WARPMINER_DEVICE void fill(int row, int column, const Value& cell) {
    this->store(row, column, cell);
    filled_[column] = cell;
  }

  WARPMINER_DEVICE void end_row() {
    previous_ = filled_;
    late_ = {size - 1, filled_[size - 1], {}};  // changes nothing, if the wandering comes next
    __syncwarp();
  }

  // The row is read after the partner was written, since they may be the same, and is written a round later.
  WARPMINER_DEVICE void mix_in(int row, int column, const Value& cell) {
    const int late_column = (column + size - 1) % size;
    previous_[late_column] = late_.stored ^ late_.change;
    this->store(late_.row, late_column, previous_[late_column]);
    late_ = {row, this->load(row, column), cell};
  }

 private:
  std::array<Value, size> previous_{};
  std::array<Value, size> filled_{};
  Value next_partner_{};
  Value shifted_{};
  struct {
    int row;
    Value stored, change;
  } late_{};
};

// Within each four threads, word 4i + j of thread t changes places with word 4i + t of thread j.
WARPMINER_DEVICE void transpose_quads(std::array<u64, 16>& words, u64* shared) {
  const u32 thread = threadIdx.x % 32;
  constexpr u32 stride = 33;  // spreads a quad's reads over the banks
  __syncwarp();
  WARPMINER_UNROLL
  for (u32 i = 0; i < 16; i++) shared[i * stride + thread] = words[i];
  __syncwarp();
  WARPMINER_UNROLL
  for (u32 i = 0; i < 16; i++) {
    words[i] = shared[(i - i % 4 + thread % 4) * stride + thread - thread % 4 + i % 4];
  }
  __syncwarp();
}

// fill_and_wander() for the 32 sponges of a warp, eight at a time. Only a split matrix takes `far`.
template <Variant variant, class Matrix>
WARPMINER_DEVICE void fill_and_wander_in_quads(Sponge<u64>& sponge, u64* shared, auto*... far) {
  std::array<u64, 16>& s = sponge.s;
  transpose_quads(s, shared);
  WARPMINER_ROLLED
  for (int turn = 0; turn < 4; turn++) {
    QuadSponge quad{s[0], s[4], s[8], s[12]};
    Matrix matrix(shared + threadIdx.x % 32, (far + threadIdx.x % 32)...);
    fill_and_wander<variant>(quad, matrix);
    s = {s[1], s[2], s[3], quad.a, s[5], s[6], s[7], quad.b, s[9], s[10], s[11], quad.c, s[13], s[14], s[15], quad.d};
  }
  transpose_quads(s, shared);
}

}  // namespace warpminer::lyra2
