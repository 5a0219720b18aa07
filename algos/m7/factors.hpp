// M7's seven hashes of one header, each as a function from the nonce to a little-endian number.
//
// A constructor does on the host whatever the nonce does not touch. Long hashes keep their loops, because all seven
// unrolled would be four times the GPU's instruction cache.
#pragma once

#include "algos/m7/big_integer.hpp"
#include "algos/primitives/haval.hpp"
#include "algos/primitives/keccak.hpp"
#include "algos/primitives/ripemd160.hpp"
#include "algos/primitives/sha256.hpp"
#include "algos/primitives/sha512.hpp"
#include "algos/primitives/tiger.hpp"
#include "algos/primitives/whirlpool.hpp"

namespace warpminer::m7 {

constexpr u32 header_size = 122;
constexpr u32 nonce_offset = 112;  // its eight bytes are zero in the header that a factor is made from
constexpr u32 header_bits = 8 * header_size;

template <size_t size>
WARPMINER_INLINE Limbs<2 * size> limbs_of(const std::array<u64, size>& words) {
  Limbs<2 * size> limbs{};
  WARPMINER_UNROLL
  for (size_t i = 0; i < limbs.size(); i++) limbs[i] = u32(words[i / 2] >> 32 * (i % 2));
  return limbs;
}

// What the nonce adds to a little-endian word of a block in which it starts at word `first`.
WARPMINER_INLINE u32 nonce_in_word(u64 nonce, int first, int word) {
  return word == first ? u32(nonce) : word == first + 1 ? u32(nonce >> 32) : 0;
}

// A 64-bit addition needs the ALU for its carry, so moving it gains nothing.
template <class W>
constexpr Pipe sha2_pipe = sizeof(W) == 4 ? Pipe::multiplier : Pipe::any;

// The rounds of SHA-256 or SHA-512 from `first`, which is 16 at most, to the last.
template <int first, class W, size_t rounds>
WARPMINER_INLINE std::array<W, 8> sha2_rounds(std::array<W, 8> v, std::array<W, 16> w,
                                              const std::array<W, rounds>& constants) {
  WARPMINER_UNROLL
  for (int i = first; i < 16; i++) sha2::step(v, add(sha2_pipe<W>, w[i], constants[i]), sha2_pipe<W>);
  WARPMINER_ROLLED
  for (size_t done = 16; done < rounds; done += 16) {
    WARPMINER_UNROLL
    for (int i = 0; i < 16; i++) {
      sha2::expand(w, 16 + i, sha2_pipe<W>, sha2_pipe<W>);
      sha2::step(v, add(sha2_pipe<W>, w[i], constants[done + i]), sha2_pipe<W>);
    }
  }
  return v;
}

// In both sizes the nonce lies late in the last block but one, and the last block holds only padding.
template <class W>
class Sha2Factor {
 public:
  explicit Sha2Factor(ByteView header);

  WARPMINER_INLINE Limbs<2 * sizeof(W)> operator()(u64 nonce) const {
    std::array<W, 16> w = block_;
    const u32 high = swap_bytes(u32(nonce));
    const u32 low = swap_bytes(u32(nonce >> 32));
    std::array<W, 8> state{};
    if constexpr (wide) {
      w[nonce_word] = u64{high} << 32 | low;
      state = add_words(start_, sha2_rounds<nonce_word>(before_nonce_, w, sha2::wide::round_constants));
    } else {
      w[nonce_word] = high;
      w[nonce_word + 1] = low;
      state = add_words(start_, sha2_rounds<nonce_word>(before_nonce_, w, sha2::round_constants));
    }

    std::array<W, 8> v = state;
    WARPMINER_ROLLED
    for (size_t done = 0; done < rounds; done += 16) {
      WARPMINER_UNROLL
      for (size_t i = 0; i < 16; i++) sha2::step(v, last_addends_[done + i], sha2_pipe<W>);
    }
    state = add_words(state, v);

    Limbs<2 * sizeof(W)> limbs{};
    WARPMINER_UNROLL
    for (size_t i = 0; i < limbs.size(); i++) {
      limbs[i] = swap_bytes(wide ? u32(u64{state[i / 2]} >> 32 * (1 - i % 2)) : u32(state[i % 8]));
    }
    return limbs;
  }

 private:
  static constexpr bool wide = sizeof(W) == 8;
  static constexpr size_t rounds = wide ? 80 : 64;
  static constexpr int nonce_word = nonce_offset / sizeof(W) % 16;

  std::array<W, 8> start_{};
  std::array<W, 8> before_nonce_{};
  std::array<W, 16> block_{};
  std::array<W, rounds> last_addends_{};
};

class KeccakFactor {
 public:
  explicit KeccakFactor(ByteView header);

  WARPMINER_INLINE Limbs<16> operator()(u64 nonce) const {
    keccak::State<u64> state = absorbed_;
    state[(nonce_offset - rate) / 8] ^= nonce;
    keccak::permute(state);
    return limbs_of(first_words<8>(state));
  }

 private:
  static constexpr size_t rate = 72;

  keccak::State<u64> absorbed_{};  // both blocks, before the second permutation
};

class WhirlpoolFactor {
 public:
  explicit WhirlpoolFactor(ByteView header);

  template <class Circulant>
  WARPMINER_INLINE Limbs<16> operator()(const Circulant& tables, u64 nonce) const {
    ByteMatrix start = start_;
    start[nonce_offset % 64 / 8] ^= nonce;
    ByteMatrix x = start;
    WARPMINER_ROLLED
    for (const ByteMatrix& key : keys_) x = whirlpool::round(tables, x, key);
    return limbs_of(whirlpool::compress(tables, xor_words(x, start), last_block_));
  }

 private:
  ByteMatrix start_{};  // of the second block, whose keys are known
  std::array<ByteMatrix, whirlpool::rounds> keys_{};
  ByteMatrix last_block_{};
};

class HavalFactor {
 public:
  explicit HavalFactor(ByteView header);

  WARPMINER_INLINE Limbs<8> operator()(u64 nonce) const {
    const auto with_nonce = [&](int step) {
      return addends_[0][step] + nonce_in_word(nonce, nonce_word, haval::word_of(step));
    };
    const haval::State state =
        add_words(first_words<8>(haval::pi), haval::advance<nonce_word>(before_nonce_, with_nonce));
    return add_words(state, haval::advance(state, [&](int step) { return addends_[1][step]; }));
  }

 private:
  static constexpr int nonce_word = nonce_offset / 4;

  haval::State before_nonce_{};
  std::array<std::array<u32, haval::steps>, 2> addends_{};  // by block
};

class TigerFactor {
 public:
  explicit TigerFactor(ByteView header);

  template <class Tables>
  WARPMINER_INLINE Limbs<6> operator()(const Tables& tables, u64 nonce) const {
    tiger::Block block = block_;
    block[nonce_offset % 64 / 8] = nonce;
    tiger::State state = midstate_;
    WARPMINER_ROLLED
    for (int blocks = 0; blocks < 2; blocks++) {
      state = tiger::compress(tables, state, block);
      block = {0, 0, 0, 0, 0, 0, 0, header_bits};
    }
    return limbs_of(state);
  }

 private:
  tiger::State midstate_{};
  tiger::Block block_{};
};

class RipemdFactor {
 public:
  explicit RipemdFactor(ByteView header);

  WARPMINER_INLINE Limbs<5> operator()(u64 nonce) const {
    using namespace ripemd;
    const auto with_nonce = [&](ripemd::Line line, int step) {
      return addends_[line][step] + nonce_in_word(nonce, nonce_word, ripemd::word_of(line, step));
    };
    const ripemd::State state = ripemd::join(midstate_, advance<left, nonce_word>(before_nonce_[left], with_nonce),
                                             advance<right, right_nonce_step>(before_nonce_[right], with_nonce));
    return ripemd::compress(state, {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, header_bits, 0});
  }

 private:
  static constexpr int nonce_word = nonce_offset % 64 / 4;
  static constexpr int right_nonce_step = 8;

  ripemd::State midstate_{};
  std::array<ripemd::State, 2> before_nonce_{};  // by line
  std::array<std::array<u32, ripemd::steps>, 2> addends_{};
};

}  // namespace warpminer::m7
