#include "algos/primitives/cubehash.hpp"

#include "algos/primitives/message.hpp"

namespace warpminer::cubehash {
namespace {

State<u32> state_after(State<u32> state, ByteView blocks) {
  for (size_t at = 0; at < blocks.size(); at += 32) absorb(state, le_words<u32, 8>(&blocks[at]));
  return state;
}

}  // namespace

State<u32> state_512_after(ByteView blocks) {
  // The 160 rounds on the parameters are those of ten blocks of zeros.
  static const State<u32> start = state_after({64, 32, 16}, Bytes(320));
  return state_after(start, blocks);
}

}  // namespace warpminer::cubehash

namespace warpminer {

Bytes cubehash256(ByteView message) {
  cubehash::State<u32> state = cubehash::state_after(cubehash::initial_state, padded(message, 0x80, {}, 32));
  return le_bytes(cubehash::finish(state));
}

Bytes cubehash512(ByteView message) {
  cubehash::State<u32> state = cubehash::state_512_after(padded(message, 0x80, {}, 32));
  cubehash::finish(state);
  return le_bytes(first_words<16>(state));
}

}  // namespace warpminer
