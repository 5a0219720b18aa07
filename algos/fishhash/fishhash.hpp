// FishHash and KarlsenHash v2: 32 rounds that each read three 128-byte pages of one fixed dataset, between BLAKE3
// hashes.
#pragma once

#include "algos/dag/mix.hpp"
#include "algos/primitives/blake3.hpp"
#include "algos/searcher.hpp"

namespace warpminer::fishhash {

using namespace dag;

constexpr Shape dataset_shape{.cache_items = 1'179'641, .items = 2 * 37'748'717, .parents = 512};
constexpr u32 rounds = 32;
constexpr u32 pages_a_round = 3;

// Two words of the state, from the same two of itself and of the three pages.
using Pair = std::array<u32, 2>;
WARPMINER_INLINE Pair mix_pair(Pair m, Pair a, Pair b, Pair c) {
  const u64 sum =
      join_halves(a[0], a[1]) * join_halves(fold(m[0], b[0]), fold(m[1], b[1])) + join_halves(m[0] ^ c[0], m[1] ^ c[1]);
  return {u32(sum), u32(sum >> 32)};
}

// A message up to its last BLAKE3 block, which has the nonce.
struct Midstate {
  blake3::Node<u32> node;
  blake3::Block<u32> last_block;
};

constexpr u32 last_block_flags = blake3::chunk_end | blake3::root;

// A coin has its own BLAKE3 hashes, and its own choice of pages. Each quarter of an item of the state has a share in
// that, and the key of page k takes `after(n)` for the share of quarter k + n. Digests are big-endian.
struct IronFish {
  static constexpr u32 header_bytes = 172;

  static Midstate midstate(ByteView message);

  WARPMINER_INLINE static Item seed(Midstate midstate, u64 nonce) {
    midstate.last_block[11] = swap_bytes(u32(nonce >> 32));
    midstate.last_block[12] = swap_bytes(u32(nonce));
    return blake3::compress(midstate.node, midstate.last_block, 0U, 52, last_block_flags);
  }

  WARPMINER_INLINE static u32 share_of_key(const std::array<u32, 4>& words) { return words[0]; }

  template <class Shares>
  WARPMINER_INLINE static u32 key(Shares after, u32 /*page*/, u32 /*round*/) {
    return after(0);
  }

  WARPMINER_INLINE static Words8 digest(const Item& seed, const Words8& mix) {
    const auto node = blake3::compress(blake3::initial_node<u32>(), seed, 0U, 64, blake3::chunk_start);
    return first_words<8>(blake3::compress(first_words<8>(node), join_words(mix, Words8{}), 0U, 32, last_block_flags));
  }
};

struct Karlsen {
  static constexpr u32 header_bytes = 40;  // the hash puts 32 zeros between these and the nonce

  static Midstate midstate(ByteView message);

  WARPMINER_INLINE static Item seed(const Midstate& midstate, u64 nonce) {
    const auto node = blake3::compress(midstate.node, {0, 0, u32(nonce), u32(nonce >> 32)}, 0U, 16, last_block_flags);
    return join_words(first_words<8>(node), Words8{});
  }

  WARPMINER_INLINE static u32 share_of_key(const std::array<u32, 4>& words) {
    return words[0] ^ words[1] ^ words[2] ^ words[3];
  }

  template <class Shares>
  WARPMINER_INLINE static u32 key(Shares after, u32 page, u32 round) {
    const u32 last = after(6);
    return after(0) ^ after(3) ^ (page == 2 ? round : last);
  }

  WARPMINER_INLINE static Words8 digest(const Item& /*seed*/, const Words8& mix) {
    const auto node = blake3::compress(blake3::initial_node<u32>(), join_words(mix, Words8{}), 0U, 32,
                                       blake3::chunk_start | last_block_flags);
    Words8 reversed{};
    WARPMINER_UNROLL
    for (size_t i = 0; i < reversed.size(); i++) reversed[i] = swap_bytes(node[7 - i]);
    return reversed;
  }
};

// Tests use other shapes than the coins' own.
template <class Coin>
Words8 light_hash(const Shape& shape, ByteView cache, ByteView message, u64 nonce);

template <class Coin>
std::unique_ptr<Searcher> cuda_searcher(const Shape& shape, const CudaSetup& setup);

}  // namespace warpminer::fishhash
