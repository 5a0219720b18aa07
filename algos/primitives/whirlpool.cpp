#include "algos/primitives/whirlpool.hpp"

namespace warpminer {

constinit const HostCirculant whirlpool::host_tables(table);

Bytes whirlpool::pad(ByteView message) {
  return padded(message, 0x80, be_bytes(std::array<u64, 4>{0, 0, 0, bit_length(message)[0]}), 64);
}

Bytes whirlpool512(ByteView message) {
  const Bytes blocks = whirlpool::pad(message);
  ByteMatrix state{};
  for (size_t at = 0; at < blocks.size(); at += 64) {
    state = whirlpool::compress(whirlpool::host_tables, state, le_words<u64, 8>(&blocks[at]));
  }
  return le_bytes(state);
}

}  // namespace warpminer
