#include "algos/ethash/ethash.hpp"

namespace warpminer::ethash {

Result light_hash(const Shape& shape, ByteView cache, const Words8& header, u64 nonce) {
  const Item start = keccak_item(with_nonce(header, nonce));
  std::array<u32, 32> state = join_words(start, start);
  for (u32 read = 0; read < page_reads; read++) {
    std::array<Item, 2> page{};
    compute_items(shape, cache, 2 * (fold(read ^ start[0], state[read % 32]) % (shape.items / 2)), page);
    for (size_t i = 0; i < state.size(); i++) state[i] = fold(state[i], page[i / 16][i % 16]);
  }
  const Words8 mix = fold_page(state);
  return {mix, final_digest(start, mix)};
}

}  // namespace warpminer::ethash
