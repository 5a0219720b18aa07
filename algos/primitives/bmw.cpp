#include "algos/primitives/bmw.hpp"

#include "algos/primitives/message.hpp"

namespace warpminer {
namespace {

template <class W>
[[gnu::noinline]] bmw::Block<W> compress_bytes(const bmw::Block<W>& h, const u8* block) {
  return bmw::compress(h, le_words<W, 16>(block));
}

template <class W>
Bytes hash(ByteView message) {
  const Bytes blocks = padded(message, 0x80, le_bytes(bit_length(message)), sizeof(bmw::Block<W>));
  bmw::Block<W> h = bmw::initial_state<W>();
  for (size_t at = 0; at < blocks.size(); at += sizeof h) h = compress_bytes(h, &blocks[at]);
  return le_bytes(bmw::finish(h));
}

}  // namespace

Bytes bmw256(ByteView message) { return hash<u32>(message); }
Bytes bmw512(ByteView message) { return hash<u64>(message); }

bmw::Block<u32> bmw256_midstate(ByteView message) { return compress_bytes(bmw::initial_state<u32>(), message.data()); }

}  // namespace warpminer
