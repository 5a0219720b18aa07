// Ethash's cache, and the items of a dataset, each of which follows from the cache alone.
#pragma once

#include <algorithm>
#include <stop_token>

#include "algos/primitives/keccak.hpp"
#include "algos/target.hpp"

namespace warpminer::dag {

using Item = std::array<u32, 16>;

constexpr u32 fnv_prime = 0x01000193;

WARPMINER_INLINE constexpr u32 fold(u32 a, u32 b) { return a * fnv_prime ^ b; }

template <size_t size>
WARPMINER_INLINE Item keccak_item(const std::array<u32, size>& message) {
  return on_wide_words(message, [](const auto& lanes) { return keccak::hash_512<1>(lanes); });
}

WARPMINER_INLINE u32 high_product(u32 a, u32 b) {
#ifdef __CUDA_ARCH__
  return __umulhi(a, b);
#else
  return u32(u64{a} * b >> 32);
#endif
}

// Takes remainders by multiplying, so that no kernel depends on an epoch's sizes.
class Divisor {
 public:
  // Of at least 2.
  constexpr explicit Divisor(u32 value) : negated_(-value), inverse_(u32((u64{1} << 32) / value)) {}

  // The quotient is at most one too small.
  [[nodiscard]] WARPMINER_INLINE u32 remainder(u32 x) const {
    const u32 rest = high_product(x, inverse_) * negated_ + x;
#ifdef __CUDA_ARCH__
    return min(rest, rest + negated_);
#else
    return std::min(rest, rest + negated_);
#endif
  }

 private:
  u32 negated_;
  u32 inverse_;
};

// What a CheckedTable takes of a card, with room for the driver's rounding.
constexpr u64 checked_table_bytes(u32 items) { return u64{items} * sizeof(Item) + (4 << 20); }

// All that a dataset is made from, beside the cache's bytes.
struct Shape {
  u32 cache_items = 0;
  u32 items = 0;
  u32 parents = 0;  // cache items that are folded into each; a multiple of 16

  [[nodiscard]] constexpr u64 cache_bytes() const { return u64{cache_items} * sizeof(Item); }
  [[nodiscard]] constexpr u64 dataset_bytes() const { return u64{items} * sizeof(Item); }

  // The most that a card holds while it builds: both, a byte for each 32 items, and room for the driver's rounding.
  [[nodiscard]] constexpr u64 device_bytes() const { return dataset_bytes() + cache_bytes() + items / 32 + (16 << 20); }
};

// Zeros, and then the hash of each seed before.
constexpr u64 most_seed_steps = 8192;
const std::vector<Hash256>& seeds();

// Sizes are the largest primes below round numbers.
u32 prime_below(u64 even);

// Fills all of `cache`, which is whole items. Returns early if it is stopped.
void build_cache(const Hash256& seed, std::span<u8> cache, const std::stop_token& stop);

// Computes the items with these indices in step, so that their waits for memory overlap.
void compute_items(const Shape& shape, ByteView cache, std::span<const u32> indices, std::span<Item> items);

// The same for those from `first` on.
void compute_items(const Shape& shape, ByteView cache, u32 first, std::span<Item> items);

}  // namespace warpminer::dag
