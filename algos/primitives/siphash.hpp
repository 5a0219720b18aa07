// SipHash-2-4, from a state that is given whole, as proofs of work use it.
#pragma once

#include "algos/primitives/word.hpp"

namespace warpminer::siphash {

template <class W>
using State = std::array<W, 4>;

template <class W>
WARPMINER_INLINE void round(State<W>& v) {
  v[0] += v[1];
  v[2] += v[3];
  v[1] = rotl(v[1], 13) ^ v[0];
  v[3] = rotl(v[3], 16) ^ v[2];
  v[2] += v[1];
  v[0] = rotl(v[0], 32) + v[3];
  v[1] = rotl(v[1], 17) ^ v[2];
  v[3] = rotl(v[3], 21) ^ v[0];
  v[2] = rotl(v[2], 32);
}

// The state at the end of a message that is this one word, with no length after it.
template <class W>
WARPMINER_INLINE State<W> hash_word(State<W> v, W word) {
  v[3] ^= word;
  round(v);
  round(v);
  v[0] ^= word;
  v[2] ^= 0xff;
  WARPMINER_UNROLL
  for (int i = 0; i < 4; i++) round(v);
  return v;
}

template <class W>
WARPMINER_INLINE W output(const State<W>& v) {
  return v[0] ^ v[1] ^ v[2] ^ v[3];
}

}  // namespace warpminer::siphash
