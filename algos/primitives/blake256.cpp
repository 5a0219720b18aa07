#include "algos/primitives/blake256.hpp"

#include <algorithm>

namespace warpminer {
namespace {

template <int rounds>
[[gnu::noinline]] void compress_bytes(std::array<u32, 8>& h, const u8* block, u64 counter) {
  blake::compress<rounds>(h, be_words<u32, 16>(block), counter);
}

template <int rounds>
Bytes hash(ByteView message) {
  Bytes blocks = padded(message, 0x80, be_bytes(bit_length(message)), 64);
  blocks[blocks.size() - 9] |= 1;
  std::array<u32, 8> h = sha2::initial_state;
  for (size_t at = 0; at < blocks.size(); at += 64) {
    // A block of padding alone counts as 0.
    compress_bytes<rounds>(h, &blocks[at], at < message.size() ? 8 * std::min(at + 64, message.size()) : 0);
  }
  return be_bytes(h);
}

}  // namespace

template <int rounds>
blake::Header<rounds>::Header(ByteView header) : midstate(sha2::initial_state), tail(be_words<u32, 3>(&header[64])) {
  compress_bytes<rounds>(midstate, header.data(), 512);
}
template struct blake::Header<14>;
template struct blake::Header<8>;

Bytes blake256(ByteView message) { return hash<14>(message); }
Bytes blake256_8_rounds(ByteView message) { return hash<8>(message); }

}  // namespace warpminer
