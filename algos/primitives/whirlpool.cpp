#include "algos/primitives/whirlpool.hpp"

namespace warpminer {

constinit const HostCirculant whirlpool::host_tables(table);

Bytes whirlpool::pad(ByteView message) {
  return padded(message, 0x80, be_bytes(std::array<u64, 4>{0, 0, 0, bit_length(message)[0]}), 64);
}

ByteMatrix whirlpool::state_after(const HostCirculant& tables, ByteView blocks) {
  ByteMatrix state{};
  for (size_t at = 0; at < blocks.size(); at += 64) state = compress(tables, state, le_words<u64, 8>(&blocks[at]));
  return state;
}

Bytes whirlpool512(ByteView message) {
  return le_bytes(whirlpool::state_after(whirlpool::host_tables, whirlpool::pad(message)));
}

}  // namespace warpminer
