// Autolykos v2: the reference, and a small table.
#include "algos/autolykos/autolykos.hpp"

#include "tests/checked_tables/scans.hpp"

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

}  // namespace
}  // namespace warpminer::autolykos
