// BLAKE-512, with 16 rounds. Words are big-endian, and there is no salt.
#pragma once

#include "algos/primitives/blake256.hpp"
#include "algos/primitives/haval.hpp"
#include "algos/primitives/sha512.hpp"
#include "algos/stages/form.hpp"

namespace warpminer::stages::blake {

using warpminer::blake::quadruple, warpminer::blake::sigma;

// The fraction of pi.
WARPMINER_INLINE u64 constant(int i) { return u64{haval::pi[2 * i]} << 32 | haval::pi[2 * i + 1]; }

template <class W>
WARPMINER_INLINE std::array<W, 8> compress(const std::array<W, 8>& h, const std::array<W, 16>& m, u64 counter) {
  std::array<W, 16> v{};
  WARPMINER_UNROLL
  for (int i = 0; i < 8; i++) {
    v[i] = h[i];
    v[8 + i] = splat<W>(constant(i) ^ (i == 4 || i == 5 ? counter : 0));
  }
  WARPMINER_UNROLL_BY(16)
  for (int round = 0; round < 16; round++) {
    WARPMINER_UNROLL
    for (int i = 0; i < 8; i++) {
      W& a = v[quadruple(i, 0)];
      W& b = v[quadruple(i, 1)];
      W& c = v[quadruple(i, 2)];
      W& d = v[quadruple(i, 3)];
      const int p = sigma(round, 2 * i);
      const int q = sigma(round, 2 * i + 1);
      a += b + (m[p] ^ constant(q));
      d = rotr(d ^ a, 32);
      c = add(Pipe::multiplier, c, d);
      b = rotr(b ^ c, 25);
      a += b + (m[q] ^ constant(p));
      d = rotr_bytes(Pipe::multiplier, d ^ a, 16);
      c = add(Pipe::multiplier, c, d);
      b = rotr(b ^ c, 11);
    }
  }
  return xor_words(h, xor_words(first_words<8>(v), first_words<8, 8>(v)));
}

inline Bytes hash(ByteView message) {
  Bytes blocks = sha2::wide::pad(message);
  blocks[blocks.size() - 17] |= 1;
  std::array<u64, 8> h = sha2::wide::initial_state;
  for (size_t at = 0; at < blocks.size(); at += 128) {
    h = compress(h, be_words<u64, 16>(&blocks[at]), block_counter(message, at, 128));
  }
  return be_bytes(h);
}

// Either message is one block.
struct Form : HeaderForm<0, 0x80> {
  using HeaderForm::HeaderForm;

  template <class W>
  WARPMINER_INLINE Words<W> operator()(NoTables /*tables*/, const Input<W>& words) const {
    return swap_each_pair(on_wide_words(swap_each_pair(words), [&]<class Wide>(const std::array<Wide, 11>& wide) {
      constexpr std::array<u64, 8> start = sha2::wide::initial_state;
      const std::array<u64, 5> ending{0, 0, 1, 0, 8 * length};
      return compress(splat_each<Wide>(start), join_words(wide, splat_each<Wide>(ending)), 8 * length);
    }));
  }
};

}  // namespace warpminer::stages::blake
