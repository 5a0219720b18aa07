// scrypt on the CPU, with one hash in each lane of a vector. Each hash reads rows of its own choice, so rows are
// transposed on their way to the scratchpad: a read then touches two cache lines, and not 32.
#pragma once

#include <cstring>

#include "algos/primitives/transpose.hpp"
#include "algos/scrypt/stages.hpp"

namespace warpminer::scrypt {

class CpuChain {
 public:
  // Out of line, so that they are compiled for every processor.
  explicit CpuChain(ByteView header);
  ~CpuChain();

  template <class W>
  [[nodiscard]] WARPMINER_INLINE W top_word(W nonce) const {
    constexpr size_t lanes = sizeof(W) / 4;
    const Pbkdf2<W> pbkdf2(header_, nonce);
    Row<W> row = pbkdf2.first_row();
    for (size_t i = 0; i < rows; i++) {
      for (size_t word = 0; word < row_words; word += lanes) {
        std::array<W, lanes> square;
        std::memcpy(&square, &row[word], sizeof(square));
        square = transposed(square);
        WARPMINER_UNROLL
        for (size_t lane = 0; lane < lanes; lane++)
          std::memcpy(&scratchpad_[i * lanes + lane].row[word], &square[lane], sizeof(W));
      }
      block_mix(row);
    }
    for (size_t i = 0; i < rows; i++) {
      const W chosen = row[index_word] % rows;
      for (size_t word = 0; word < row_words; word += lanes) {
        std::array<W, lanes> square;
        WARPMINER_UNROLL
        for (size_t lane = 0; lane < lanes; lane++)
          std::memcpy(&square[lane], &scratchpad_[chosen[lane] * lanes + lane].row[word], sizeof(W));
        square = transposed(square);
        WARPMINER_UNROLL
        for (size_t lane = 0; lane < lanes; lane++) row[word + lane] ^= square[lane];
      }
      block_mix(row);
    }
    return pbkdf2.top_word(row);
  }

 private:
  static constexpr size_t most_lanes = 16;

  struct alignas(128) StoredRow {
    Row<u32> row;
  };

  Header header_;
  std::unique_ptr<StoredRow[]> scratchpad_;
};

}  // namespace warpminer::scrypt
