// Autolykos v2: the reference, a small table, and a card's tables from block to block.
#include "algos/autolykos/autolykos.hpp"

#include "tests/checked_tables/scans.hpp"

#if WARPMINER_CUDA
#include "algos/autolykos/kernels.hpp"
#include "tests/gpu.hpp"
#endif

namespace warpminer::autolykos {
namespace {

const Algorithm& ergo() { return *find_algorithm("autolykos2"); }
Json known() { return Json::parse_file("tests/data/vectors/autolykos2.json"); }

std::string hex_of(const Number& element) {
  const Bytes bytes = le_bytes(element);
  return to_hex(Bytes(bytes.rbegin() + 1, bytes.rend()));
}

TEST(Autolykos, TheReferenceMatchesVectorsAndRealBlocks) {
  for (const Json& list : {known()["vectors"], known()["real"]}) {
    ASSERT_GT(list.size(), 0U);
    for (const Json& entry : list.items()) {
      const Work work = work_in(entry, ergo());
      const Digest digest = ergo().evaluate(work, nonce_in(entry["nonce"]), {}).digest;
      EXPECT_EQ(ergo().layout.notation->format(digest), text(entry["digest"])) << text(entry["name"]);
      EXPECT_TRUE(meets(digest, work.goal));
    }
  }
}

TEST(Autolykos, TheTableGrowsAsErgosDoesUpToTheLastHeight) {
  for (const Json& size : known()["sizes"].items()) {
    EXPECT_EQ(elements_on_ergo(ergo().dataset->epoch(number(size["height"]))), number(size["elements"]));
  }
  for (const Json& entry : known()["elements"].items()) {
    EXPECT_EQ(hex_of(plain_element(u32(number(entry["index"])), u32(number(entry["height"])))), text(entry["value"]));
  }
  EXPECT_THROW(ergo().dataset->epoch(u64{1} << 31), std::invalid_argument);
}

TEST(Autolykos, TheSmallTableAndEveryDigestOfItsScanAreRight) {
  const Json small = known()["small"];
  const auto elements = u32(number(small["elements"]));
  std::string table;
  for (u32 i = 0; i < elements; i++) table += hex_of(plain_element(i, u32(number(small["scan"]["height"]))));
  EXPECT_EQ(to_hex(single_sha256(from_hex(table).value())), text(small["sha256_of_table"]));
  expect_digests([&](const Work& work, u64 nonce) { return light_hash(work, nonce, elements); }, small["scan"], ergo());
}

TEST(Autolykos, TheCpuPassesTheScan) { expect_scan(*ergo().cpu(InstructionSet::sse2), known()["scan"], ergo()); }

#if WARPMINER_CUDA

using dag::CheckedTable;

TEST(GpuAutolykos, PassesTheFullAndTheSmallScan) {
  REQUIRE_GPU();
  expect_scan(*cuda_searcher({}, [](u64) { return 4099U; }), known()["small"]["scan"], ergo());

  const std::unique_ptr<Searcher> searcher = ergo().cuda({});
  expect_scan(*searcher, known()["scan"], ergo());
  for (const Json& entry : known()["vectors"].items()) {
    Work work = work_in(entry, ergo());
    if (!searcher->ready_for(work)) continue;
    const u64 nonce = nonce_in(entry["nonce"]);
    const u32 top_word = ergo().layout.parse_target(text(entry["digest"])).top_word();
    for (const u32 most : {top_word, top_word - 1}) {
      work.goal = Target::with_top_word(most);
      EXPECT_EQ(found_by(*searcher, work, {nonce, 1}).size(), most == top_word ? 1U : 0U) << text(entry["name"]);
    }
  }
  const Hasher hash = [](const Work& work, u64 nonce) { return ergo().evaluate(work, nonce, {}); };
  expect_agreement(*searcher, hash, work_in(known()["scan"], ergo()), {~u64{0} - 130, 131});
  EXPECT_TRUE(searcher->is_intact());
}

// More chunks than a slice of any card has. It grows at height 100, and from 1000 on no card holds it.
u32 stepped(u64 height) { return height >= 1000 ? 0xffffff00 : (height >= 100 ? 25 << 20 : 24 << 20) + 77; }

class Blocks {
 public:
  explicit Blocks(bool second_table) : searcher_(cuda_searcher({.second_table = second_table}, stepped)) {}

  // Returns the slices for which the search paused.
  int move_to(u64 height) {
    work_.height = work_.epoch = height;
    const int slices = prepare_for(*searcher_, work_);
    expect_agreement(*searcher_, [&](const Work& work, u64 nonce) { return light_hash(work, nonce, stepped(height)); },
                     work_, {5, 50});
    return slices;
  }

  void mine_for_a_while() {
    for (int batch = 0; batch < 10; batch++) {
      found_by(*searcher_, work_, {0, 1});
      ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
    }
    EXPECT_TRUE(searcher_->is_intact());
  }

 private:
  std::unique_ptr<Searcher> searcher_;
  Work work_ = work_in(known()["scan"], ergo());
};

TEST(GpuAutolykos, BuildsTheNextTableAheadAndAnyOtherOnce) {
  REQUIRE_GPU();
  Blocks blocks(true);
  const int whole_table = blocks.move_to(98);
  ASSERT_GT(whole_table, 1);
  for (const u64 height : {99, 100, 101}) {
    blocks.mine_for_a_while();
    EXPECT_EQ(blocks.move_to(height), 1) << height;
  }
  EXPECT_LE(blocks.move_to(102), whole_table + 1) << "it came early";
  EXPECT_LE(blocks.move_to(101), whole_table + 1);
  EXPECT_EQ(blocks.move_to(102), 1) << "it was kept";
  for (const u64 height : {500, 7, 0, 99}) EXPECT_LE(blocks.move_to(height), whole_table + 1) << height;

  if (free_device_memory() > u64{120} << 30) return;
  EXPECT_THROW(blocks.move_to(1000), DatasetTooLarge);
  EXPECT_EQ(blocks.move_to(99), 0);
}

TEST(GpuAutolykos, TakesNoSecondTableUnlessItMay) {
  REQUIRE_GPU();
  Blocks blocks(false);
  const int whole_table = blocks.move_to(5);
  blocks.mine_for_a_while();
  EXPECT_EQ(blocks.move_to(6), whole_table);
  EXPECT_FALSE(CheckedTable::allocate(open_card(0), 16, u64{1} << 40)) << "it must leave that much free";
}

TEST(GpuAutolykos, OnlyASpoiledChunkIsBuiltAgainAndNotForEver) {
  REQUIRE_GPU();
  const Card card = open_card(0);
  CheckedTable table = CheckedTable::allocate(card, 2 * CheckedTable::chunk_items + 16).value();
  const DeviceArray<BuildClaims> claims = device_array<BuildClaims>(1);
  const WaitedStream stream;
  const auto build = [&] {
    const CheckedTable::Run run = table.take(9, stream.get());
    launch_build({table.items(), run, 7, claims.get()}, Building::beside_search, card, stream.get());
    return run.end_item - run.first_item;
  };
  const auto spoil = [&] { cudaMemsetAsync(table.items() + table.size() - 1, 0, 4, stream.get()); };
  EXPECT_EQ(build(), table.size());
  EXPECT_EQ(table.check(stream), 0U);
  spoil();
  EXPECT_EQ(table.check(stream), 1U);
  EXPECT_EQ(build(), 16U);
  EXPECT_EQ(table.check(stream), 0U);
  EXPECT_TRUE(table.is_ready());
  const auto keep_spoiling = [&] {
    for (spoil(); table.check(stream) != 0; spoil()) build();
  };
  EXPECT_THROW(keep_spoiling(), std::runtime_error);
}

#endif

}  // namespace
}  // namespace warpminer::autolykos
