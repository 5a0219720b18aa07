#include "algos/primitives/skein.hpp"

#include <algorithm>

#include "algos/primitives/message.hpp"

namespace warpminer::skein {
namespace {

Block<u64> ubi(Block<u64> h, ByteView bytes, u64 type, bool ends_message = true) {
  Bytes blocks(bytes.begin(), bytes.end());
  blocks.resize(std::max<size_t>(ends_message ? 64 : 0, (blocks.size() + 63) / 64 * 64));
  for (size_t at = 0; at < blocks.size(); at += 64) {
    const u64 flags = type | (at == 0 ? first_block : 0) | (ends_message && at + 64 == blocks.size() ? last_block : 0);
    h = compress(h, le_words<u64, 8>(&blocks[at]), std::min(at + 64, bytes.size()), flags);
  }
  return h;
}

Bytes digest_of(u64 digest_bits, ByteView message) {
  Bytes digest = le_bytes(ubi(state_after(digest_bits, message, true), Bytes(8), output_type));
  digest.resize(digest_bits / 8);
  return digest;
}

}  // namespace

Block<u64> state_after(u64 digest_bits, ByteView bytes, bool ends_message) {
  // "SHA3", version 1, and the digest's size.
  static const Block<u64> for_512 = ubi({}, le_bytes(std::array<u64, 4>{0x133414853, 512}), configuration_type);
  return ubi(digest_bits == 256 ? initial_state : for_512, bytes, message_type, ends_message);
}

}  // namespace warpminer::skein

namespace warpminer {

Bytes skein512_256(ByteView message) { return skein::digest_of(256, message); }
Bytes skein512(ByteView message) { return skein::digest_of(512, message); }

}  // namespace warpminer
