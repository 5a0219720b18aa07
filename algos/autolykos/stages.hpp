// The steps of Autolykos v2, for the host and the device. Its numbers are big-endian, and BLAKE2b's words are not.
#pragma once

#include "algos/primitives/blake2b.hpp"
#include "algos/primitives/word_arrays.hpp"
#include "algos/work.hpp"

namespace warpminer::autolykos {

using Number = std::array<u64, 4>;   // with its low word first, ready to add
using Message = std::array<u64, 4>;  // as BLAKE2b reads it
using Seed = std::array<u32, 8>;     // big-endian words

constexpr int terms = 32;

WARPMINER_INLINE u64 swap_long(u64 x) { return join_halves(swap_bytes(u32(x >> 32)), swap_bytes(u32(x))); }

// Between a number and the words of its bytes, either way.
WARPMINER_INLINE std::array<u64, 4> reversed(const std::array<u64, 4>& x) {
  return {swap_long(x[3]), swap_long(x[2]), swap_long(x[1]), swap_long(x[0])};
}

// The hash of the index, the height and the numbers below 1024, less its first byte. The pipe and `turns` are
// BLAKE2b's.
template <Pipe pipe = Pipe::any>
WARPMINER_INLINE Number element(u32 index, u32 height) {
  constexpr u32 bytes = 8 + 8 * 1024;
  constexpr u32 last = bytes / 128;
  blake2b::State h = blake2b::start_256();
  WARPMINER_ROLLED
  for (u32 block = 0; block <= last; block++) {
    // Only the first word differs between threads. The others are small numbers, whose lower halves are empty.
    blake2b::Block m;
    m[0] = block == 0 ? join_halves(swap_bytes(index), swap_bytes(height)) : join_halves(0, swap_bytes(16 * block - 1));
    WARPMINER_UNROLL
    for (u32 i = 1; i < 16; i++) m[i] = join_halves(0, block < last ? swap_bytes(16 * block) + ((i - 1) << 24) : 0);
    blake2b::compress<pipe>(h, m, block < last ? 128 * (block + 1) : bytes, block == last);
  }
  return reversed({h[0] & ~u64{0xff}, h[1], h[2], h[3]});
}

WARPMINER_INLINE u32 first_index(const Message& m, u64 nonce, u32 elements) {
  return u32(swap_long(blake2b::hash_256({m[0], m[1], m[2], m[3], swap_long(nonce)}, 40)[3]) % elements);
}

WARPMINER_INLINE Seed seed_of(const Number& first_element, const Message& message, u64 nonce) {
  const auto text = join_words(join_words(reversed(first_element), message), std::array<u64, 2>{swap_long(nonce)});
  blake2b::Block block{};
  WARPMINER_UNROLL
  for (int i = 0; i < 9; i++) block[i] = text[i] >> 8 | text[i + 1] << 56;  // an element has only 31 bytes
  const std::array<u64, 4> hash = blake2b::hash_256(block, 71);
  Seed seed;
  WARPMINER_UNROLL
  for (int i = 0; i < 8; i++) seed[i] = swap_bytes(u32(hash[i / 2] >> 32 * (i % 2)));
  return seed;
}

// The four bytes from byte `k` on, which wrap around. Their remainder is the index of term k.
WARPMINER_INLINE u32 window(const Seed& seed, int k) {
  return u32(join_halves(seed[(k / 4 + 1) % 8], seed[k / 4]) >> (32 - 8 * (k % 4)));
}

WARPMINER_INLINE Number digest_of(const Number& sum) {
  const std::array<u64, 4> text = reversed(sum);
  return reversed(blake2b::hash_256({text[0], text[1], text[2], text[3]}, 32));
}

inline Message message_of(const Work& work) { return le_words<u64, 4>(work.message.data()); }

}  // namespace warpminer::autolykos
