// FishHash, KarlsenHash and Octopus: on the CPU and on a card, with the coins' own datasets and with tiny ones.
#include <rapidcheck/gtest.h>

#include <cmath>
#include <future>
#include <random>

#include "algos/fishhash/fishhash.hpp"
#include "tests/dag/products.hpp"
#include "tests/ethash/cases.hpp"
#include "tests/gpu.hpp"

namespace warpminer::ethash {
namespace {

using fishhash::IronFish;
using fishhash::Karlsen;

// The vectors' `small` tables.
constexpr Shape small_fish{.cache_items = 1021, .items = 2 * 4093, .parents = fishhash::dataset_shape.parents};
constexpr Shape small_octopus{.cache_items = 1021, .items = 4 * 4093, .parents = 256};

struct Relative : Member {
  Shape small;
  Words8 (*light_hash)(const Shape&, ByteView cache, ByteView message, u64 nonce);
  std::unique_ptr<Searcher> (*small_searcher)(const CudaSetup&);
};

template <class SomeCoin>
constexpr Relative fish(std::string_view name) {
  return {{name}, small_fish, fishhash::light_hash<SomeCoin>, WARPMINER_IF_CUDA([](const CudaSetup& setup) {
            return fishhash::cuda_searcher<SomeCoin>(small_fish, setup);
          })};
}

constexpr std::array<Relative, 3> relatives{
    fish<IronFish>("fishhash"),
    fish<Karlsen>("karlsenhashv2"),
    {{"octopus"},
     small_octopus,
     [](const Shape& shape, ByteView cache, ByteView message, u64 nonce) {
       return octopus::light_hash(shape, cache, le_words<u32, 8>(message.data()), nonce);
     },
     WARPMINER_IF_CUDA([](const CudaSetup& setup) {
       return octopus::cuda_searcher([](u64 /*stage*/) { return small_octopus; }, setup);
     })},
};

std::string name_of(const testing::TestParamInfo<Relative>& info) { return std::string(info.param.name); }

class WithVectors : public testing::TestWithParam<Relative> {
 protected:
  const Relative& member = GetParam();
  const Json file = vectors_of(member.algorithm());
};

using Light = WithVectors;

TEST_P(Light, MatchesEveryVectorAndHitAndItsKnownAnswer) {
  const auto expect_answer = [&](const Json& entry, const Json& answer) {
    const Work work = member.work_of(entry);
    const Hit hit = member.evaluate(work, hex_number(answer["nonce"]));
    EXPECT_EQ(hit.digest, member.digest_in(answer)) << answer.dump();
    EXPECT_TRUE(meets(hit.digest, work.goal));
  };
  for (const Json& entry : cases_of(member.algorithm())) expect_answer(entry, entry);
  expect_answer(file["trace"], file["trace"]);
  for (const Json& hit : file["scan"]["hits"].items()) expect_answer(file["scan"], hit);

  const KnownAnswer& known = member.algorithm().known_answer;
  const Work work = member.work_of(Json::object({{"height", known.height}, {"input", known.input}}));
  EXPECT_EQ(member.algorithm().layout.notation->format(member.evaluate(work, known.nonce).digest), known.digest);
}

TEST_P(Light, PassesTheExhaustiveScanAsASearcher) {
  expect_entry(*member.algorithm().cpu(InstructionSet::sse2), member, file["scan"]);
}

INSTANTIATE_TEST_SUITE_P(Real, Light, testing::ValuesIn(relatives), name_of);

class SmallTable : public WithVectors {
 protected:
  SmallTable() { member.dataset().build_cache(work.epoch, cache, {}); }

  [[nodiscard]] Digest digest(const Work& some, u64 nonce) const {
    return digest_of(member.light_hash(member.small, cache, some.message, nonce));
  }

  [[nodiscard]] Nonces by_reference(const Work& some, NonceRange range) const {
    Nonces found;
    for (u64 i = 0; i < range.count; i++) {
      if (meets(digest(some, range.first + i), some.goal)) found.push_back(range.first + i);
    }
    return found;
  }

  const Json scan = file["small"]["scan"];
  const Work work = member.work_of(scan);
  Bytes cache = Bytes(member.small.cache_bytes());
};

TEST_P(SmallTable, HasThePublishedItemsAndDigests) {
  std::vector<Item> items(member.small.items);
  compute_items(member.small, cache, 0, items);
  EXPECT_EQ(to_hex(single_sha256({reinterpret_cast<const u8*>(items.data()), member.small.dataset_bytes()})),
            text(file["small"]["sha256_of_table"]));

  const NonceRange range = range_of(scan);
  Bytes written;
  Nonces found;
  for (u64 nonce = range.first; nonce < range.first + range.count; nonce++) {
    const Digest own = digest(work, nonce);
    append(written, from_hex(member.algorithm().layout.notation->format(own)).value());
    if (meets(own, work.goal)) found.push_back(nonce);
  }
  EXPECT_EQ(to_hex(single_sha256(written)), text(scan["sha256_of_all_digests"]));
  EXPECT_EQ(found, hits_of(scan));
}

INSTANTIATE_TEST_SUITE_P(Cpu, SmallTable, testing::ValuesIn(relatives), name_of);

TEST(OctopusStages, HaveThePublishedSeedsAndSizesAndALast) {
  const Dataset& dataset = relatives.back().dataset();
  for (const Json& entry : vectors_of(relatives.back().algorithm())["stages"].items()) {
    const u64 stage = number(entry["stage"]);
    EXPECT_EQ(dataset.epoch(stage << 19), stage);
    EXPECT_EQ(dataset.epoch(((stage + 1) << 19) - 1), stage);
    EXPECT_EQ(to_hex(seeds().at(stage)), text(entry["seed"]));
    EXPECT_EQ(dataset.sizes(stage).cache_bytes, 64 * number(entry["cache_items"]));
    EXPECT_EQ(octopus::shape_of(stage).dataset_bytes(), 256 * number(entry["pages"]));
  }
  EXPECT_THROW(dataset.epoch(1'000'000'000), std::invalid_argument);
  EXPECT_THROW(dataset.epoch(~u64{0}), std::invalid_argument);
}

// What mma.m16n8k32 gives a lane, by the PTX manual's layout.
octopus::Sums product_for(u32 lane, const std::vector<octopus::Operands>& warp) {
  octopus::Sums sums{};
  for (u32 i = 0; i < 4; i++) {
    for (u32 k = 0; k < 32; k++) {
      const u32 row = warp[lane / 4 * 4 + k % 16 / 4].rows.words[i / 2 + k / 16 * 2];
      const u32 column = warp[(lane % 4 * 2 + i % 2) * 4 + k % 16 / 4].column.words[k / 16];
      sums[i] += u32{u8(row >> k % 4 * 8)} * u8(column >> k % 4 * 8);
    }
  }
  return sums;
}

// The kernel's own code. No operand depends on a sum, so a first pass over the lanes collects them for the second.
TEST(OctopusTiles, GiveTheValuesOfHornersRule) {
  using namespace octopus;
  constexpr Words8 header{1, 2, 3, 4, 5, 6, 7, 8};
  constexpr u64 first = 0x1234'ffff'ffc0;
  std::array<Coefficients, most_groups * group_nonces> nonces{};
  for (u32 i = 0; i < nonces.size(); i++) nonces[i] = as_rows(coefficients_of(header, first + i));
  for (const u32 number : {0U, 37U, tiles - 1}) {
    Tile tile{};
    for (u32 i = 0; i < 32 * steps; i++) fill_tile(tile, points_of(header), number, i / 32, i % 32);
    std::vector<std::vector<Operands>> products(group_nonces / piece_nonces * steps * limbs);
    for (u32 turn = 0; turn < 64; turn++) {
      const u32 lane = turn % 32;
      const auto rows_of = [&](u32 place, u32 step) { return nonces[lane / 4 * group_nonces + place][step]; };
      auto product = products.begin();
      const auto values = evaluate_tile(tile, lane, rows_of, [&](Sums& sums, Rows rows, Column column) {
        if (turn < 32) return product++->push_back({rows, column});
        sums = add_words(sums, product_for(lane, *product++));
      });
      if (turn < 32) continue;
      const Residues right = values_of(header, first + lane / 4 * group_nonces + place_of(number));
      EXPECT_TRUE(std::ranges::equal(values, std::span(right).subspan(first_read_of(number) + lane % 4 * 4, 4)))
          << number << " " << lane;
    }
  }
}

TEST(OctopusTiles, HoldEveryResidueInLimbs) {
  using namespace octopus;
  const auto is_held = [](u32 first, u32 second) {
    const auto [own, shared] = limbs_of(first, second);
    return shared < 256 && (own % 65536 + shared * shared_weight(0)) % prime == first &&
           (own / 65536 + shared * shared_weight(1)) % prime == second;
  };
  for (u32 residue = 0; residue < prime; residue++) {
    ASSERT_TRUE(is_held(residue, 0) && is_held(residue, 65535) && is_held(prime - 1, residue)) << residue;
  }
}

RC_GTEST_PROP(OctopusTiles, JoinLimbsExactlyAtTheExtremes, (u32 value, u32 point, bool member, u8 slack, u8 large)) {
  using namespace octopus;
  const auto sum = [&](int bit) { return (large >> bit & 1) != 0 ? largest_sum - slack : slack; };
  const u64 exact = u64{value} * (point % prime) + sum(0) + u64{256} * sum(1) + u64{shared_weight(member)} * sum(2);
  RC_ASSERT(add_piece(value, factor_of(point % prime), member, sum(0), sum(1), sum(2)) % prime == exact % prime);
}

#if WARPMINER_CUDA
TEST(GpuProducts, AreTheSameByEveryInstruction_octopus) {
  REQUIRE_GPU();
  std::mt19937 generator(1);
  const auto word = [&] { return u32(generator()); };
  std::vector<octopus::Operands> warp(32);
  for (octopus::Operands& lane : warp) lane = {{word(), word(), word(), word()}, {word(), word()}};
  const auto results = products_on_device(warp);
  for (u32 lane = 0; lane < warp.size(); lane++) {
    for (const octopus::Sums& sums : results[lane]) EXPECT_EQ(sums, product_for(lane, warp)) << lane;
  }
}

using RealDataset = WithVectors;

TEST_P(RealDataset, GivesEveryVectorAndTheScan) {
  REQUIRE_GPU();
  const auto searcher = member.algorithm().cuda({});
  std::multimap<u64, Json> by_epoch{{member.work_of(file["scan"]).epoch, file["scan"]}};
  std::vector<std::future<ByteView>> caches;
  for (const Json& entry : cases_of(member.algorithm())) {
    const u64 epoch = by_epoch.emplace(member.work_of(entry).epoch, entry)->first;
    caches.push_back(std::async(std::launch::async, &Member::cache, &member, epoch));
  }
  try {
    for (const auto& [epoch, entry] : by_epoch) expect_entry(*searcher, member, entry);
    EXPECT_TRUE(searcher->is_intact());
  } catch (const DatasetTooLarge& error) {
    GTEST_SKIP() << error.what();
  }
}

class SmallDataset : public SmallTable {
 protected:
  void SetUp() override {
    REQUIRE_GPU();
    open({});
  }

  void open(const CudaSetup& setup) {
    searcher = member.small_searcher(setup);
    prepare(*searcher, work, cache);
  }

  [[nodiscard]] Work work_with(double chance, u8 header = 0x5a) const {
    return {Bytes(work.message.size(), header), work.nonce, goal_with_probability(GoalKind::target, chance), 0,
            work.epoch};
  }

  std::unique_ptr<Searcher> searcher;
};

TEST_P(SmallDataset, AgreesWithTheReferenceOnUnalignedRanges) {
  EXPECT_EQ(search(*searcher, work, range_of(scan)), hits_of(scan));
  for (const NonceRange range : {NonceRange{0, 1}, {31, 2}, {0xffffffef, 35}, {0x01fffe9b, 256}, {~u64{0} - 70, 71}}) {
    EXPECT_EQ(search(*searcher, work_with(0.3), range), by_reference(work_with(0.3), range)) << range.first;
  }
}

TEST_P(SmallDataset, KeepsTheBatchesOfTwoJobsApart) {
  constexpr NonceRange large{5, 1 << 22};
  const Work first = work_with(100.0 / large.count);
  const Work second = work_with(0.3, 0xc3);
  const Nonces alone = search(*searcher, first, large);
  searcher->submit(first, large);
  searcher->submit(second, {7, 100});
  EXPECT_EQ(collect(*searcher), alone);
  EXPECT_EQ(collect(*searcher), by_reference(second, {7, 100}));
}

// Only a large range fills the card, and makes a block go round its loop.
TEST_P(SmallDataset, GivesTheSameHitsInTheShapesOfSmallerCards) {
  const NonceRange range{0xfff80007, (1 << 20) - 9};
  const Work rare = work_with(400.0 / double(range.count));
  const Nonces found = search(*searcher, rare, range);
  EXPECT_NEAR(double(found.size()), 400, 5 * std::sqrt(400));
  for (const u64 nonce : found) EXPECT_TRUE(meets(digest(rare, nonce), rare.goal)) << nonce;
  EXPECT_EQ(std::ranges::adjacent_find(found), found.end());

  for (const u32 kilobytes : {99, 64, 48}) {
    for (size_t variant = 0; variant == 0 || variant < searcher->variants().size(); variant++) {
      open({.shared_memory_limit = kilobytes << 10, .variant = variant});
      EXPECT_EQ(search(*searcher, rare, range), found) << kilobytes << " kB, variant " << variant;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Gpu, RealDataset, testing::ValuesIn(relatives), name_of);
INSTANTIATE_TEST_SUITE_P(Gpu, SmallDataset, testing::ValuesIn(relatives), name_of);
#endif

}  // namespace
}  // namespace warpminer::ethash
