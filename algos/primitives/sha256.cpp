#include "algos/primitives/sha256.hpp"

namespace warpminer {

Bytes sha256(ByteView message) {
  const Bytes blocks = padded(message, 0x80, be_bytes(bit_length(message)), 64);
  sha2::State<u32> state = sha2::initial_state;
  for (size_t at = 0; at < blocks.size(); at += 64) sha2::compress(state, be_words<u32, 16>(&blocks[at]));
  return be_bytes(state);
}

}  // namespace warpminer
