#include "algos/ethash/coin.hpp"

#include <cstring>
#include <stdexcept>

namespace warpminer::ethash {
namespace {

u64 whole_cache_bytes(const Coin& coin, const Shape& shape) {
  return shape.cache_bytes() + (coin.progpow ? progpow::table_bytes : 0);
}

Shape shape_with_cache(const Coin& coin, u64 epoch, ByteView cache) {
  const Shape shape = coin.epochs.shape(epoch);
  if (cache.size() != whole_cache_bytes(coin, shape)) throw std::logic_error("the cache is of another epoch");
  return shape;
}

}  // namespace

Dataset::Sizes Coin::sizes(u64 epoch) const {
  const Shape shape = epochs.shape(epoch);
  return {.cache_bytes = whole_cache_bytes(*this, shape), .device_bytes = shape.device_bytes()};
}

void Coin::build_cache(u64 epoch, std::span<u8> cache, const std::stop_token& stop) const {
  const Shape shape = shape_with_cache(*this, epoch, cache);
  dag::build_cache(epochs.seed(epoch), cache.first(shape.cache_bytes()), stop);
  if (!progpow || stop.stop_requested()) return;
  std::array<Item, progpow::table_bytes / sizeof(Item)> table{};
  compute_items(shape, cache, 0, table);
  std::memcpy(&cache[shape.cache_bytes()], &table, sizeof table);
}

Hit Coin::verify(const Work& work, u64 nonce, ByteView cache) const {
  const Shape shape = shape_with_cache(*this, work.epoch, cache);
  const Result result =
      progpow ? progpow::light_hash(*progpow, progpow->period(work.height), shape, cache, header_of(work), nonce)
              : light_hash(shape, cache, header_of(work), nonce);
  return {.nonce = nonce, .digest = digest_of(result.digest), .proof = le_bytes(result.mix)};
}

}  // namespace warpminer::ethash
