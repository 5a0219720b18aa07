#include "algos/octopus/octopus.hpp"

#include <fmt/core.h>

#include <numeric>

#include "algos/algorithm.hpp"
#include "algos/search/cpu_searcher.hpp"

namespace warpminer::octopus {
namespace {

constexpr u64 stage_heights = 1 << 19;
constexpr u64 last_stage = 1792;

// A primitive root, as 11 is one.
u32 generator(u64 word) {
  auto exponent = u32(word % (prime - 2) + 1);
  while (std::gcd(exponent, prime - 1) > 1) exponent /= std::gcd(exponent, prime - 1);
  return power(11, exponent);
}

u64 stage_at(u64 height) {
  if (height / stage_heights <= last_stage) return height / stage_heights;
  throw std::invalid_argument(
      fmt::format("height {} is past the last supported epoch: its dataset would be over 32 GB", height));
}

Hit verify(const Work& work, u64 nonce, ByteView cache) {
  const Shape shape = shape_of(work.epoch);
  if (cache.size() != shape.cache_bytes()) throw std::logic_error("the cache is of another epoch");
  return {nonce, digest_of(light_hash(shape, cache, header_of(work), nonce))};
}

Dataset::Sizes sizes_of(u64 stage) {
  const Shape shape = shape_of(stage);
  return {.cache_bytes = shape.cache_bytes(), .device_bytes = shape.device_bytes()};
}

}  // namespace

Points points_of(const Words8& header) {
  const auto word = [&](size_t i) { return join_halves(header[2 * i], header[2 * i + 1]); };
  Points points{generator(word(0)), generator(word(1)), generator(word(2)), generator(word(3))};
  for (u64 next = word(2) + 1; times(points.b, points.b) == times(4 * points.a, points.c); next++) {
    points.c = generator(next);
  }
  return points;
}

Residues values_of(const Words8& header, u64 nonce) {
  const auto own_place = u32(nonce % group_nonces);
  std::array<Residues, group_nonces> coefficients{};
  for (u32 place = 0; place < group_nonces; place++) {
    coefficients[place] = coefficients_of(header, nonce - own_place + place);
  }
  const Points all_points = points_of(header);
  Residues points{};
  for (u32 read = 0; read < page_reads; read++) points[read] = all_points.at(own_place, read);

  Residues values{};
  for (u32 degree = group_nonces * page_reads; degree-- > 0;) {
    const u32 coefficient = coefficients[degree % group_nonces][degree / group_nonces];
    for (u32 read = 0; read < page_reads; read++) {
      values[read] = u32((u64{values[read]} * points[read] + coefficient) % prime);
    }
  }
  return values;
}

Shape shape_of(u64 stage) {
  return {
      .cache_items = prime_below((1 << 18) + 1024 * stage),
      .items = page_items * prime_below((1 << 24) + 65536 * stage),
      .parents = 256,
  };
}

Words8 light_hash(const Shape& shape, ByteView cache, const Words8& header, u64 nonce) {
  const Residues values = values_of(header, nonce);
  const Item seed = seed_of(header, values);
  std::array<Item, page_items> state{seed, seed, seed, seed};
  for (u32 read = 0; read < page_reads; read++) {
    const u32 key = fold(seed[0] ^ read ^ values[read], state[read / 16][read % 16]);
    std::array<Item, page_items> page{};
    compute_items(shape, cache, page_items * (key % (shape.items / page_items)), page);
    for (u32 i = 0; i < 64; i++) state[i / 16][i % 16] = fold(state[i / 16][i % 16], page[i / 16][i % 16]);
  }
  Words8 mix = fold_page(join_words(state[0], state[1]));
  const Words8 upper = fold_page(join_words(state[2], state[3]));
  for (size_t i = 0; i < mix.size(); i++) mix[i] = fold(mix[i], upper[i]);
  return final_digest(seed, mix);
}

}  // namespace warpminer::octopus

namespace warpminer::plugins {

namespace hash = warpminer::octopus;

extern const Algorithm octopus{
    .name = "octopus",
    .description = "Ethash with wider pages, after a polynomial",
    .used_by = "Conflux",
    .layout =
        {
            .message_size = 40,
            .nonce_fields = {{.offset = 32, .size = 8}},
            .nonce_apart = true,
            .notation = &high_byte_first_digest,
        },
    .pool = {.dialects = {"conflux"}, .counts_hashes = true, .needs_height = true},
    .dataset = Dataset{
        .epoch = hash::stage_at,
        .height_of = [](const Hash256& /*seed*/) { return std::optional<u64>(); },  // no pool sends one
        .sizes = hash::sizes_of,
        .build_cache = [](u64 stage, std::span<u8> cache,
                          std::stop_token stop) { dag::build_cache(dag::seeds().at(stage), cache, stop); },
        .verify = hash::verify,
        .block_seconds = 1.2,  // a height has several blocks
    },
    .known_answer =
        {
            .source = "a Conflux share",
            .input = "2115dd73ee8e3e15e65d218eedd6846514ac782b636bc5943fbe4f980e2d395b",
            .digest = "00000001b739e70d59c01c97652fa4c9540b1028cee284a72cb7c13bcab7536f",
            .nonce = 0xd653b35d4689284f,
            .height = 45749306,
        },
    .cpu = [](InstructionSet /*set*/) { return make_light_searcher(hash::verify); },
    .cuda = WARPMINER_IF_CUDA([](const CudaSetup& setup) { return hash::cuda_searcher(hash::shape_of, setup); }),
};

}  // namespace warpminer::plugins
