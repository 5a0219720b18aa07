// scrypt (RFC 7914) with N = 1024 and r = p = 1, of a header as both password and salt: all but the scratchpad, which
// the CPU and the GPU lay out differently.
#pragma once

#include "algos/primitives/pipes.hpp"
#include "algos/primitives/sha256.hpp"
#include "algos/primitives/word_arrays.hpp"
#include "algos/searcher.hpp"

namespace warpminer::scrypt {

constexpr u32 rows = 1024;
constexpr u32 row_words = 32;

template <class W>
using Row = std::array<W, row_words>;

template <class W>
WARPMINER_INLINE std::array<W, 16> salsa20_8(const std::array<W, 16>& input) {
  std::array<W, 16> x = input;
  WARPMINER_UNROLL
  for (int round = 0; round < 8; round++) {
    WARPMINER_UNROLL
    for (int step = 0; step < 16; step++) {
      // Four chains go from the diagonal, down the columns in even rounds and along the rows in odd ones.
      const int chain = step % 4;
      const auto word = [&](int ahead) -> W& {
        const int along = (chain + step / 4 + ahead) % 4;
        return x[round % 2 == 0 ? 4 * along + chain : 4 * chain + along];
      };
      constexpr std::array rotations{7, 9, 13, 18};
      word(1) ^= rotl(add(Pipe::multiplier, word(0), word(3)), rotations[step / 4]);
    }
  }
  WARPMINER_UNROLL
  for (int i = 0; i < 16; i++) x[i] = add(Pipe::multiplier, x[i], input[i]);
  return x;
}

template <class W>
WARPMINER_INLINE void block_mix(Row<W>& row) {
  WARPMINER_UNROLL
  for (int half = 0; half < 2; half++) {
    const std::array<W, 16> mixed = salsa20_8(xor_words(first_words<16>(row), first_words<16, 16>(row)));
    WARPMINER_UNROLL
    for (int i = 0; i < 16; i++) row[16 * half + i] = mixed[i];
  }
}

// The word whose low bits choose the next row to read.
constexpr size_t index_word = 16;

using Header = std::array<u32, 20>;  // big-endian words

// A hundredth of the work, in 17 calls: one copy serves them all. Static, as each instruction set needs its own.
template <class W>
#ifdef __CUDACC__
__host__ __device__
#endif
    [[gnu::noinline, gnu::flatten]] static sha2::State<W> absorb(sha2::State<W> state, const sha2::Block<W>& block) {
  sha2::compress<Pipe::multiplier>(state, block);
  return state;
}

// PBKDF2-HMAC-SHA-256 with one iteration, keyed by the header.
template <class W>
class Pbkdf2 {
 public:
  WARPMINER_INLINE Pbkdf2(const Header& header, W nonce) : header_(splat_each<W>(header)) {
    header_.back() = swap_bytes(nonce);
    // A key longer than a block is hashed first.
    const State key =
        finish(absorb(splat_each<W>(sha2::initial_state), first_words<16>(header_)), first_words<4, 16>(header_), 80);
    inner_ = absorb_key(key, 0x36363636);
    outer_ = absorb_key(key, 0x5c5c5c5c);
  }

  // Salted with the header.
  [[nodiscard]] WARPMINER_INLINE Row<W> first_row() const {
    const State salted = absorb(inner_, first_words<16>(header_));
    Row<W> row{};
    WARPMINER_UNROLL
    for (u32 part = 0; part < 4; part++) {
      const State digest = finish_mac(
          salted, std::array{header_[16], header_[17], header_[18], header_[19], splat<W>(part + 1)}, 80 + 4);
      WARPMINER_UNROLL
      for (u32 i = 0; i < 8; i++) row[8 * part + i] = swap_bytes(digest[i]);
    }
    return row;
  }

  // Of the digest, salted with the mixed row.
  [[nodiscard]] WARPMINER_INLINE W top_word(Row<W> row) const {
    WARPMINER_UNROLL
    for (W& word : row) word = swap_bytes(word);
    const State salted = absorb(absorb(inner_, first_words<16>(row)), first_words<16, 16>(row));
    return swap_bytes(finish_mac(salted, std::array{splat<W>(1)}, 128 + 4)[7]);
  }

 private:
  using State = sha2::State<W>;

  WARPMINER_INLINE static State absorb_key(const State& key, u32 pad) {
    sha2::Block<W> block{};
    WARPMINER_UNROLL
    for (size_t i = 0; i < 16; i++) block[i] = (i < 8 ? key[i] : W{}) ^ pad;
    return absorb(splat_each<W>(sha2::initial_state), block);
  }

  // Ends a message of `size` bytes with its last words.
  template <size_t count>
  WARPMINER_INLINE static State finish(const State& state, const std::array<W, count>& tail, u32 size) {
    sha2::Block<W> block{};
    WARPMINER_UNROLL
    for (size_t i = 0; i < count; i++) block[i] = tail[i];
    block[count] = splat<W>(0x80000000);
    block[15] = splat<W>(8 * size);
    return absorb(state, block);
  }

  template <size_t count>
  [[nodiscard]] WARPMINER_INLINE State finish_mac(const State& inner, const std::array<W, count>& tail,
                                                  u32 size) const {
    return finish(outer_, finish(inner, tail, 64 + size), 64 + 32);
  }

  std::array<W, 20> header_;
  State inner_;
  State outer_;
};

std::unique_ptr<Searcher> cuda_searcher(const CudaSetup& setup);

}  // namespace warpminer::scrypt
