// scrypt and NeoScrypt on the CPU, with one hash in each lane of a vector. Each hash reads rows of its own choice, so
// rows are transposed on their way to the scratchpad: a read then touches a few cache lines, and not one for each word.
#pragma once

#include <cstring>

#include "algos/primitives/transpose.hpp"
#include "algos/scrypt/neoscrypt.hpp"
#include "algos/scrypt/stages.hpp"

namespace warpminer::scrypt {

class CpuScratchpad {
 public:
  // Out of line, so that they are compiled for every processor.
  explicit CpuScratchpad(size_t words_of_a_hash);
  ~CpuScratchpad();

  template <class Mixer, class W>
  WARPMINER_INLINE void romix(std::array<W, Mixer::row_words>& row) const {
    constexpr size_t lanes = sizeof(W) / 4;
    const auto place = [&](size_t index, size_t lane, size_t word) {
      return reinterpret_cast<u32*>(lines_.get()) + (index * lanes + lane) * Mixer::row_words + word;
    };
    for (size_t i = 0; i < Mixer::rows; i++) {
      for (size_t word = 0; word < Mixer::row_words; word += lanes) {
        std::array<W, lanes> square;
        std::memcpy(&square, &row[word], sizeof(square));
        square = transposed(square);
        WARPMINER_UNROLL
        for (size_t lane = 0; lane < lanes; lane++) std::memcpy(place(i, lane, word), &square[lane], sizeof(W));
      }
      Mixer::mix(row);
    }
    for (size_t i = 0; i < Mixer::rows; i++) {
      const W chosen = row[Mixer::index_word] % Mixer::rows;
      for (size_t word = 0; word < Mixer::row_words; word += lanes) {
        std::array<W, lanes> square;
        WARPMINER_UNROLL
        for (size_t lane = 0; lane < lanes; lane++)
          std::memcpy(&square[lane], place(chosen[lane], lane, word), sizeof(W));
        square = transposed(square);
        WARPMINER_UNROLL
        for (size_t lane = 0; lane < lanes; lane++) row[word + lane] ^= square[lane];
      }
      Mixer::mix(row);
    }
  }

 private:
  static constexpr size_t most_lanes = 16;

  struct alignas(128) Lines {
    std::array<u32, 32> words;
  };

  std::unique_ptr<Lines[]> lines_;
};

class CpuChain {
 public:
  explicit CpuChain(ByteView header);

  template <class W>
  [[nodiscard]] WARPMINER_INLINE W top_word(W nonce) const {
    const Pbkdf2<W> pbkdf2(header_, nonce);
    Row<W> row = pbkdf2.first_row();
    scratchpad_.romix<Mixer>(row);
    return pbkdf2.top_word(row);
  }

 private:
  Header header_;
  CpuScratchpad scratchpad_;
};

}  // namespace warpminer::scrypt

namespace warpminer::neoscrypt {

// In a vector, each lane has a ring of its own.
template <class W>
struct HostRing {
  Row<W> words;

  [[nodiscard]] WARPMINER_INLINE W at(W index) const {
    if constexpr (SimdWord<W>) {
      W word{};
      for (size_t lane = 0; lane < sizeof(W) / 4; lane++) word[lane] = words[index[lane] % row_words][lane];
      return word;
    } else {
      return words[index % row_words];
    }
  }

  WARPMINER_INLINE void flip(W index, W bits) {
    if constexpr (SimdWord<W>) {
      for (size_t lane = 0; lane < sizeof(W) / 4; lane++) words[index[lane] % row_words][lane] ^= bits[lane];
    } else {
      words[index % row_words] ^= bits;
    }
  }
};

// The digest is the start of the result. `romix(mixer, row)` walks through a scratchpad.
template <class W, class Romix>
WARPMINER_INLINE Row<W> hash_on_host(const Header& header, W nonce, Romix romix) {
  HostRing<W> ring{};
  for (size_t i = 0; i < row_words; i++) ring.words[i] = i % 20 == 19 ? nonce : splat<W>(header[i % 20]);
  HostRing<W> salt = ring;
  Row<W> row{};
  for (bool is_last = false;; is_last = true) {  // a loop, so that there is one copy of the KDF
    kdf(ring, salt, row);
    if (is_last) return row;
    salt.words = row;
    romix(Mixer<Core::chacha>(), salt.words);
    romix(Mixer<Core::salsa>(), row);
    for (size_t i = 0; i < row_words; i++) salt.words[i] ^= row[i];
  }
}

class CpuChain {
 public:
  explicit CpuChain(ByteView header);

  template <class W>
  [[nodiscard]] WARPMINER_INLINE W top_word(W nonce) const {
    return hash_on_host(header_, nonce, [&]<class M>(M, Row<W>& row) { scratchpad_.romix<M>(row); })[7];
  }

 private:
  Header header_;
  scrypt::CpuScratchpad scratchpad_;
};

}  // namespace warpminer::neoscrypt
