#include "algos/fishhash/fishhash.hpp"

#include "algos/algorithm.hpp"
#include "algos/search/cpu_searcher.hpp"

namespace warpminer::fishhash {
namespace {

constexpr std::string_view cache_seed = "eb0163aef2ab1c5a66310c1c14d60f4255a9b39b0edf26539844f117ad672119";

// Of a header that is padded with zeros to the end of its last block.
Midstate absorb(ByteView header, size_t blocks) {
  Bytes bytes(header.begin(), header.end());
  bytes.resize(blocks * blake3::block_bytes);
  Midstate midstate{blake3::initial_node<u32>(), le_words<u32, 16>(bytes.data())};
  for (size_t next = 1; next < blocks; next++) {
    const u32 flags = next == 1 ? blake3::chunk_start : 0;
    midstate = {first_words<8>(blake3::compress(midstate.node, midstate.last_block, 0U, blake3::block_bytes, flags)),
                le_words<u32, 16>(&bytes[next * blake3::block_bytes])};
  }
  return midstate;
}

template <class Coin>
Algorithm of_coin(const Notation& notation, double block_seconds, Algorithm algorithm) {
  constexpr auto verify = [](const Work& work, u64 nonce, ByteView cache) {
    return Hit{nonce, digest_of(light_hash<Coin>(dataset_shape, cache, work.message, nonce))};
  };
  algorithm.layout = {
      .message_size = Coin::header_bytes + 8,
      .nonce_fields = {{.offset = Coin::header_bytes, .size = 8}},
      .nonce_apart = true,
      .notation = &notation,
  };
  algorithm.dataset = {
      .epoch = [](u64 /*height*/) { return u64{0}; },
      .height_of = [](const Hash256& /*seed*/) { return std::optional<u64>(); },
      .sizes = [](u64 /*epoch*/) { return Dataset::Sizes{dataset_shape.cache_bytes(), dataset_shape.device_bytes()}; },
      .build_cache = [](u64 /*epoch*/, std::span<u8> cache,
                        std::stop_token stop) { build_cache(to_hash256(from_hex(cache_seed).value()), cache, stop); },
      .verify = verify,
      .block_seconds = block_seconds,
  };
  algorithm.cpu = [](InstructionSet /*set*/) { return make_light_searcher(decltype(verify){}); };
  algorithm.cuda = WARPMINER_IF_CUDA([](const CudaSetup& setup) { return cuda_searcher<Coin>(dataset_shape, setup); });
  return algorithm;
}

}  // namespace

Midstate IronFish::midstate(ByteView message) { return absorb(message.first(header_bytes), 3); }
Midstate Karlsen::midstate(ByteView message) { return absorb(message.first(header_bytes), 2); }

template <class Coin>
Words8 light_hash(const Shape& shape, ByteView cache, ByteView message, u64 nonce) {
  const Item seed = Coin::seed(Coin::midstate(message), nonce);
  std::array<u32, 32> state = join_words(seed, seed);
  for (u32 round = 0; round < rounds; round++) {
    std::array<u32, 2 * pages_a_round> indices{};
    for (u32 page = 0; page < pages_a_round; page++) {
      const auto after = [&](u32 quarters) {
        const u32* words = &state[4 * ((page + quarters) % 8)];
        return Coin::share_of_key({words[0], words[1], words[2], words[3]});
      };
      indices[2 * page] = 2 * (Coin::key(after, page, round) % (shape.items / 2));
      indices[2 * page + 1] = indices[2 * page] + 1;
    }
    std::array<Item, indices.size()> items{};
    compute_items(shape, cache, indices, items);
    for (u32 i = 0; i < state.size(); i += 2) {
      const auto of_page = [&](u32 page) {
        const Item& item = items[2 * page + i / 16];
        return Pair{item[i % 16], item[i % 16 + 1]};
      };
      std::ranges::copy(mix_pair({state[i], state[i + 1]}, of_page(0), of_page(1), of_page(2)), &state[i]);
    }
  }
  return Coin::digest(seed, fold_page(state));
}

template Words8 light_hash<IronFish>(const Shape&, ByteView, ByteView, u64);
template Words8 light_hash<Karlsen>(const Shape&, ByteView, ByteView, u64);

}  // namespace warpminer::fishhash

namespace warpminer::plugins {

// No solved header of either chain is published with its fields.
extern const Algorithm fishhash = warpminer::fishhash::of_coin<warpminer::fishhash::IronFish>(
    big_endian_notation, 60,
    {
        .name = "fishhash",
        .aliases = {"ironfish"},
        .description = "FishHash: BLAKE3 around a fixed dataset",
        .used_by = "Iron Fish",
        .pool = {.dialects = {"ironfish"}, .counts_hashes = true},
        .known_answer =
            {
                .source = "a search of a made-up header",
                .input =
                    "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f202122232425262728292a2b2c2d2e2f"
                    "303132333435363738393a3b3c3d3e3f404142434445464748494a4b4c4d4e4f505152535455565758595a5b5c5d5e5f"
                    "606162636465666768696a6b6c6d6e6f707172737475767778797a7b7c7d7e7f808182838485868788898a8b8c8d8e8f"
                    "909192939495969798999a9b9c9d9e9fa0a1a2a3a4a5a6a7a8a9aaab",
                .digest = "000000d98b6de44c0d505216b80bf18164c063741937f6fbcd960f6d6c2ffce0",
                .nonce = 0x12345678014c0fdb,
            },
    });

extern const Algorithm karlsenhashv2 = warpminer::fishhash::of_coin<warpminer::fishhash::Karlsen>(
    hex_notation, 1,
    {
        .name = "karlsenhashv2",
        .aliases = {"karlsenv2"},
        .description = "FishHash, with another choice of pages",
        .used_by = "Karlsen",
        .pool = {.dialects = {"karlsen"}},
        .known_answer =
            {
                .source = "a search of a made-up header",
                .input = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f2021222324252627",
                .digest = "8440a9ec0c166fca26b86cf5304e953f7ba077ed435c077747605f18ca000000",
                .nonce = 0x1234567800513295,
            },
    });

}  // namespace warpminer::plugins
