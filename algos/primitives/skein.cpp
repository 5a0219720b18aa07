#include "algos/primitives/skein.hpp"

#include <algorithm>

#include "algos/primitives/message.hpp"

namespace warpminer {

Bytes skein512_256(ByteView message) {
  Bytes blocks(message.begin(), message.end());
  blocks.resize(std::max<size_t>(64, (blocks.size() + 63) / 64 * 64));
  skein::Block<u64> h = skein::initial_state;
  for (size_t at = 0; at < blocks.size(); at += 64) {
    const u64 flags =
        skein::message_type | (at == 0 ? skein::first_block : 0) | (at + 64 == blocks.size() ? skein::last_block : 0);
    h = skein::compress(h, le_words<u64, 8>(&blocks[at]), std::min(at + 64, message.size()), flags);
  }
  return le_bytes(skein::finish(h));
}

}  // namespace warpminer
