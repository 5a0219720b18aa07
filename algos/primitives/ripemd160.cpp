#include "algos/primitives/ripemd160.hpp"

namespace warpminer {

Bytes ripemd::pad(ByteView message) { return padded(message, 0x80, le_bytes(bit_length(message)), 64); }

Bytes ripemd160(ByteView message) {
  const Bytes blocks = ripemd::pad(message);
  ripemd::State state = ripemd::initial_state;
  for (size_t at = 0; at < blocks.size(); at += 64) state = ripemd::compress(state, le_words<u32, 16>(&blocks[at]));
  return le_bytes(state);
}

}  // namespace warpminer
