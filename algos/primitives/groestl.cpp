#include "algos/primitives/groestl.hpp"

namespace warpminer {
namespace {

constexpr HostCirculant tables(groestl::table);

}  // namespace

Bytes groestl256(ByteView message) {
  using groestl::P, groestl::Q, groestl::permute;
  const u64 block_count = (message.size() + 8) / 64 + 1;
  const Bytes blocks = padded(message, 0x80, be_bytes(std::array{block_count}), 64);

  ByteMatrix h{0, 0, 0, 0, 0, 0, 0, groestl::initial_last_column};
  for (size_t at = 0; at < blocks.size(); at += 64) {
    const ByteMatrix m = le_words<u64, 8>(&blocks[at]);
    h = xor_words(h, xor_words(permute<P>(tables, xor_words(h, m)), permute<Q>(tables, m)));
  }
  h = xor_words(h, permute<P>(tables, h));
  return le_bytes(std::array{h[4], h[5], h[6], h[7]});
}

u32 groestl256_top_word(const std::array<u32, 8>& words) { return groestl::top_word(tables, words); }

}  // namespace warpminer
