#include "algos/primitives/tiger.hpp"

namespace warpminer::tiger {
namespace {

// The designers' own procedure: every column of every box starts in order and is shuffled five times, by bytes that
// Tiger draws with the boxes as they then are.
HostTables generate_tables() {
  constexpr std::string_view seed = "Tiger - A Fast New Hash Function, by Ross Anderson and Eli Biham";
  const Block block = le_words<u64, 8>(Bytes(seed.begin(), seed.end()).data());
  HostTables tables{};
  for (ByteTable& box : tables.boxes) {
    for (size_t row = 0; row < 256; row++) box[row] = row * 0x0101010101010101;
  }

  State state = initial_state;
  for (size_t draw = 0; draw < size_t{5} * 256 * 4; draw++) {
    if (draw % 3 == 0) state = compress(tables, state, block);
    ByteTable& box = tables.boxes[draw % 4];
    for (int shift = 0; shift < 64; shift += 8) {
      u64& here = box[draw / 4 % 256];
      u64& there = box[u8(state[draw % 3] >> shift)];
      const u64 difference = (here ^ there) & u64{0xff} << shift;
      here ^= difference;
      there ^= difference;
    }
  }
  return tables;
}

}  // namespace

const HostTables& host_tables() {
  static const HostTables tables = generate_tables();
  return tables;
}

Bytes pad(ByteView message) { return padded(message, 0x01, le_bytes(bit_length(message)), 64); }

}  // namespace warpminer::tiger

namespace warpminer {

Bytes tiger192(ByteView message) {
  const Bytes blocks = tiger::pad(message);
  tiger::State state = tiger::initial_state;
  for (size_t at = 0; at < blocks.size(); at += 64) {
    state = tiger::compress(tiger::host_tables(), state, le_words<u64, 8>(&blocks[at]));
  }
  return le_bytes(state);
}

}  // namespace warpminer
