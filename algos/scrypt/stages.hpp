// scrypt (RFC 7914) with N = 1024 and r = p = 1, of a header as both password and salt: all but the scratchpad, which
// the CPU and the GPU lay out differently.
#pragma once

#include "algos/primitives/salsa.hpp"
#include "algos/primitives/sha256.hpp"
#include "algos/primitives/word_arrays.hpp"
#include "algos/searcher.hpp"

namespace warpminer::scrypt {

template <class W>
using Row = std::array<W, 32>;

// A mixer is what ROMix, the walk through the scratchpad, is built around.
struct Mixer {
  static constexpr u32 rows = 1024;
  static constexpr u32 row_words = 32;
  static constexpr u32 index_word = 16;     // whose low bits choose the next row to read
  static constexpr u32 instructions = 570;  // of a GPU's ALU, for one mixing

  template <class W>
  WARPMINER_INLINE static void mix(Row<W>& row) {
    WARPMINER_UNROLL
    for (int half = 0; half < 2; half++) {
      const std::array<W, 16> input = xor_words(first_words<16>(row), first_words<16, 16>(row));
      std::array<W, 16> x = input;
      WARPMINER_UNROLL
      for (int round = 0; round < 8; round += 2) salsa_double_round<Pipe::multiplier>(x);
      WARPMINER_UNROLL
      for (int i = 0; i < 16; i++) row[16 * half + i] = add(Pipe::multiplier, x[i], input[i]);
    }
  }
};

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
