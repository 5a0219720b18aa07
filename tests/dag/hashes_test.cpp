// FishHash, KarlsenHash and Octopus: with the coins' own datasets and with tiny ones.
#include "algos/fishhash/fishhash.hpp"
#include "algos/octopus/octopus.hpp"
#include "tests/ethash/cases.hpp"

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
};

template <class SomeCoin>
constexpr Relative fish(std::string_view name) {
  return {{name}, small_fish, fishhash::light_hash<SomeCoin>};
}

constexpr std::array<Relative, 3> relatives{
    fish<IronFish>("fishhash"),
    fish<Karlsen>("karlsenhashv2"),
    {{"octopus"},
     small_octopus,
     [](const Shape& shape, ByteView cache, ByteView message, u64 nonce) {
       return octopus::light_hash(shape, cache, le_words<u32, 8>(message.data()), nonce);
     }},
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

}  // namespace
}  // namespace warpminer::ethash
