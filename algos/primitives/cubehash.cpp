#include "algos/primitives/cubehash.hpp"

#include "algos/primitives/message.hpp"

namespace warpminer {

Bytes cubehash256(ByteView message) {
  const Bytes blocks = padded(message, 0x80, {}, 32);
  cubehash::State<u32> state = cubehash::initial_state;
  for (size_t at = 0; at < blocks.size(); at += 32) cubehash::absorb(state, le_words<u32, 8>(&blocks[at]));
  return le_bytes(cubehash::finish(state));
}

}  // namespace warpminer
