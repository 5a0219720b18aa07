#include "algos/dag/cache.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "algos/primitives/word_arrays.hpp"

namespace warpminer::dag {
namespace {

// The host is little-endian, as the items are.
template <class T>
T item_at(const u8* cache, u32 index) {
  T item;
  std::memcpy(&item, cache + index * sizeof(Item), sizeof item);
  return item;
}

void prefetch(const u8* cache, u32 index) { __builtin_prefetch(cache + index * sizeof(Item)); }

bool is_odd_prime(u32 odd) {
  for (u32 factor = 3; factor * factor <= odd; factor += 2) {
    if (odd % factor == 0) return false;
  }
  return true;
}

}  // namespace

const std::vector<Hash256>& seeds() {
  static const std::vector<Hash256> chain = [] {
    std::vector<Hash256> list(most_seed_steps + 1);
    for (size_t i = 1; i < list.size(); i++) list[i] = to_hash256(keccak256(list[i - 1]));
    return list;
  }();
  return chain;
}

u32 prime_below(u64 even) {
  auto candidate = u32(even - 1);
  while (!is_odd_prime(candidate)) candidate -= 2;
  return candidate;
}

void build_cache(const Hash256& seed, std::span<u8> cache, const std::stop_token& stop) {
  using Lanes = std::array<u64, 8>;
  constexpr int passes = 4;
  const auto count = u32(cache.size() / sizeof(Item));
  const Divisor divisor(count);
  const auto partner_of = [&](u32 index) { return divisor.remainder(item_at<u32>(cache.data(), index)); };

  Lanes item = keccak::hash_512(le_words<u64, 4>(seed.data()));
  for (int pass = 0; pass < passes; pass++) {
    for (u32 i = 0; i < count; i++) {
      if (stop.stop_requested()) return;
      if (pass > 0) {
        prefetch(cache.data(), partner_of(std::min(i + 2, count - 1)));
        item = xor_words(item, item_at<Lanes>(cache.data(), partner_of(i)));
      }
      if (pass > 0 || i > 0) item = keccak::hash_512(item);
      std::memcpy(&cache[i * sizeof(Item)], &item, sizeof item);
    }
  }
}

void compute_items(const Shape& shape, ByteView cache, std::span<const u32> indices, std::span<Item> items) {
  const Divisor count(shape.cache_items);
  std::vector<u32> parents(items.size());
  const auto choose_parent = [&](u32 k, u32 step) {
    parents[k] = count.remainder(fold(indices[k] ^ step, items[k][step % 16]));
    prefetch(cache.data(), parents[k]);
  };

  for (u32 k = 0; k < items.size(); k++) {
    Item start = item_at<Item>(cache.data(), count.remainder(indices[k]));
    start[0] ^= indices[k];
    items[k] = keccak_item(start);
    choose_parent(k, 0);
  }
  for (u32 step = 1; step <= shape.parents; step++) {
    for (u32 k = 0; k < items.size(); k++) {
      using Words = Vector<u32, sizeof(Item)>;
      Words own;
      Words parent;
      std::memcpy(&own, &items[k], sizeof own);
      std::memcpy(&parent, &cache[parents[k] * sizeof(Item)], sizeof parent);
      own = own * fnv_prime ^ parent;
      std::memcpy(&items[k], &own, sizeof own);
      choose_parent(k, step);
    }
  }
  for (Item& item : items) item = keccak_item(item);
}

void compute_items(const Shape& shape, ByteView cache, u32 first, std::span<Item> items) {
  std::vector<u32> indices(items.size());
  std::iota(indices.begin(), indices.end(), first);
  compute_items(shape, cache, indices, items);
}

}  // namespace warpminer::dag
