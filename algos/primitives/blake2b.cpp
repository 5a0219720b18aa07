#include "algos/primitives/blake2b.hpp"

#include <algorithm>

#include "algos/primitives/message.hpp"

namespace warpminer {

Bytes blake2b_256(ByteView message) {
  blake2b::State h = blake2b::start_256();
  for (size_t done = 0;;) {
    std::array<u8, sizeof(blake2b::Block)> block{};
    const size_t size = std::min(block.size(), message.size() - done);
    std::ranges::copy(message.subspan(done, size), block.begin());
    done += size;
    blake2b::compress(h, le_words<u64, 16>(block.data()), done, done == message.size());
    if (done == message.size()) return le_bytes(first_words<4>(h));
  }
}

}  // namespace warpminer
