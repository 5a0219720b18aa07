// FishHash and KarlsenHash: on the CPU and on a card, with the coins' own datasets and with tiny ones.

#include <cmath>
#include <future>

#include "algos/fishhash/fishhash.hpp"
#include "tests/ethash/cases.hpp"
#include "tests/gpu.hpp"

namespace warpminer::ethash {
namespace {

using fishhash::IronFish;
using fishhash::Karlsen;

// The vectors' `small` tables.
constexpr Shape small_fish{.cache_items = 1021, .items = 2 * 4093, .parents = fishhash::dataset_shape.parents};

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

constexpr std::array<Relative, 2> relatives{
    fish<IronFish>("fishhash"),
    fish<Karlsen>("karlsenhashv2"),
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

#if WARPMINER_CUDA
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
