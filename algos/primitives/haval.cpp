#include "algos/primitives/haval.hpp"

namespace warpminer {

Bytes haval::pad(ByteView message) {
  Bytes tail{0x29, 0x40};  // version 1, five passes, 256 bits
  append(tail, le_bytes(bit_length(message)));
  return padded(message, 0x01, tail, 128);
}

Bytes haval256_5(ByteView message) {
  const Bytes blocks = haval::pad(message);
  haval::State state = first_words<8>(haval::pi);
  for (size_t at = 0; at < blocks.size(); at += 128) {
    const haval::Block block = le_words<u32, 32>(&blocks[at]);
    state = add_words(state, haval::advance(state, [&](int step) { return haval::addend_of(block, step); }));
  }
  return le_bytes(state);
}

}  // namespace warpminer
