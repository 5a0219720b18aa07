#include "algos/primitives/streebog.hpp"

namespace warpminer::streebog {
namespace {

ByteMatrix initial_state(size_t digest_size) {
  ByteMatrix h{};
  if (digest_size == 32) h.fill(0x0101010101010101);
  return h;
}

Bytes hash(ByteView message, size_t digest_size) {
  const Bytes blocks = padded(message, 0x01, {}, 64);
  ByteMatrix h = initial_state(digest_size);
  ByteMatrix checksum{};
  for (size_t at = 0; at < blocks.size(); at += 64) {
    const ByteMatrix block = le_words<u64, 8>(&blocks[at]);
    h = compress(host_tables, 8 * at, h, block);
    checksum = add(checksum, block);
  }
  h = compress(host_tables, 0, h, {8 * message.size()});
  h = compress(host_tables, 0, h, checksum);
  const Bytes state = le_bytes(h);
  return {state.end() - std::ptrdiff_t(digest_size), state.end()};
}

}  // namespace

constinit const HostTables host_tables = [] {
  HostTables tables{};
  for (u32 word = 0; word < 8; word++) {
    for (u32 value = 0; value < 256; value++) tables.entries[word][value] = table_entry(word, value);
  }
  return tables;
}();

TwoBlockHash::TwoBlockHash(size_t digest_size, ByteView tail)
    : last_block_(le_words<u64, 8>(padded(tail, 0x01, {}, 64).data())), bits_(8 * (64 + tail.size())) {
  const ByteMatrix start = initial_state(digest_size);
  ByteMatrix key = lps(host_tables, start, {});
  for (int round = 0; round < rounds; round++) {
    keys_[round] = key;
    key = lps(host_tables, key, round_constants[round]);
  }
  last_key_and_start_ = xor_words(key, start);
}

}  // namespace warpminer::streebog

namespace warpminer {

Bytes streebog512(ByteView message) { return streebog::hash(message, 64); }
Bytes streebog256(ByteView message) { return streebog::hash(message, 32); }

}  // namespace warpminer
