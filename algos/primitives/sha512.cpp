#include "algos/primitives/sha512.hpp"

namespace warpminer {

Bytes sha2::wide::pad(ByteView message) {
  return padded(message, 0x80, be_bytes(std::array<u64, 2>{0, bit_length(message)[0]}), 128);
}

Bytes sha512(ByteView message) {
  using namespace sha2::wide;
  const Bytes blocks = pad(message);
  State state = initial_state;
  for (size_t at = 0; at < blocks.size(); at += 128) {
    Block w = be_words<u64, 16>(&blocks[at]);
    State v = state;
    for (int i = 0; i < 80; i++) {
      if (i >= 16) sha2::expand(w, i);
      sha2::step(v, w[i % 16] + round_constants[i]);
    }
    state = add_words(state, v);
  }
  return be_bytes(state);
}

}  // namespace warpminer
