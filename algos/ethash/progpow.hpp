// ProgPoW: 16 lanes of registers run a random program once for each 256-byte row that they read. The program changes
// every few blocks, which are its *period*.
#pragma once

#include <string_view>
#include <vector>

#include "algos/ethash/ethash.hpp"

namespace warpminer::progpow {

using dag::Words8;

constexpr u32 lanes = 16;
constexpr u32 most_registers = 32;

// The program looks words up in the start of the dataset.
constexpr u32 table_words = 4096;
constexpr u32 table_bytes = 4 * table_words;

// What the two Keccak-f[800] states hold beside the header, the nonce and the mix.
enum class Padding : u8 { tag, keccak, none };

struct Rules {
  u64 period_blocks = 3;
  u32 registers = most_registers;
  u32 lookups = 11;
  u32 maths = 18;
  u32 rounds = 64;
  u32 math_shift = 0;
  Padding padding = Padding::tag;
  std::string_view tag;  // 15 letters

  [[nodiscard]] constexpr u64 period(u64 height) const { return height / period_blocks; }
};

constexpr u32 fnv_basis = 0x811c9dc5;

WARPMINER_INLINE constexpr u32 fnv1a(u32 a, u32 b) { return (a ^ b) * dag::fnv_prime; }

class Kiss99 {
 public:
  WARPMINER_INLINE Kiss99(u32 p, u32 q, u32 r, u32 t)
      : z_(fnv1a(fnv_basis, p)), w_(fnv1a(z_, q)), shifted_(fnv1a(w_, r)), linear_(fnv1a(shifted_, t)) {}

  WARPMINER_INLINE u32 operator()() {
    z_ = 36969 * (z_ & 65535) + (z_ >> 16);
    w_ = 18000 * (w_ & 65535) + (w_ >> 16);
    shifted_ ^= shifted_ << 17;
    shifted_ ^= shifted_ >> 13;
    shifted_ ^= shifted_ << 5;
    linear_ = 69069 * linear_ + 1234567;
    return (((z_ << 16) + w_) ^ linear_) + shifted_;
  }

 private:
  u32 z_, w_, shifted_, linear_;
};

// A hash's first and last steps, for one header.
class Seal {
 public:
  Seal(const Rules& rules, const Words8& header);

  // Its first two words seed the registers.
  [[nodiscard]] WARPMINER_INLINE Words8 start(u64 nonce) const {
    Words8 words = permuted(join_words(dag::with_nonce(header_, nonce), first_padding_));
    if (is_bare_) words = {swap_bytes(words[1]), swap_bytes(words[0])};
    return words;
  }

  [[nodiscard]] WARPMINER_INLINE Words8 digest(const Words8& start, const Words8& mix) const {
    return permuted(is_bare_
                        ? join_words(join_words(header_, first_words<2>(start)), join_words(mix, std::array<u32, 7>{}))
                        : join_words(join_words(start, mix), last_padding_));
  }

 private:
  WARPMINER_INLINE static Words8 permuted(keccak::State<u32> state) {
    keccak::permute<1>(state);
    return first_words<8>(state);
  }

  Words8 header_;
  std::array<u32, 15> first_padding_{};
  std::array<u32, 9> last_padding_{};
  bool is_bare_;
};

// The first eleven are in the specification's order.
enum class Source : u8 {
  add,
  multiply,
  multiply_high,
  minimum,
  rotate_left,
  rotate_right,
  bit_and,
  bit_or,
  bit_xor,
  leading_zeros,
  one_bits,
  table,  // the word that register `a` names
  row,    // word `a` of the lane's part of the row
};

enum class Merge : u8 { multiply_add, xor_multiply, rotate_left_xor, rotate_right_xor };

// Merges a value, which `source` makes of registers a and b, into the register `into`.
struct Instruction {
  Source source;
  u32 a;
  u32 b;
  u32 into;
  Merge merge;
  u32 bits;  // of the merge's rotation
};

// Those that read the row come last.
std::vector<Instruction> program_of(const Rules& rules, u64 period);

// `cache` has the table after it.
ethash::Result light_hash(const Rules& rules, u64 period, const dag::Shape& shape, ByteView cache, const Words8& header,
                          u64 nonce);

}  // namespace warpminer::progpow
