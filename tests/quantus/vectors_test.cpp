// What is particular to Quantus in its vectors. tests/algos runs the rest.
#include <rapidcheck.h>

#include "algos/quantus/exact.hpp"
#include "algos/quantus/sponge.hpp"
#include "tests/quantus/backends.hpp"

namespace warpminer::quantus {
namespace {

State state_of(const Json& elements) {
  State state{};
  for (size_t i = 0; i < state.size(); i++) state[i] = std::stoull(text(elements[i]), nullptr, 16);
  return state;
}

Digest digest_of(const Json& hex) { return plugin().layout.notation->parse_digest(text(hex)); }

TEST(QuantusField, IsExactAtItsEdges) {
  using exact::f, exact::modulus;
  const auto elements =
      rc::gen::map(rc::gen::pair(rc::gen::element<u64>(0, f, f << 31, modulus - f, modulus), rc::gen::arbitrary<int>()),
                   [](auto near) { return (near.first + near.second) % modulus; });
  EXPECT_TRUE(rc::check([&] {
    const u64 a = *elements;
    const u64 b = *elements;
    RC_ASSERT(exact::add(a, b) == u64((__uint128_t{a} + b) % modulus));
    RC_ASSERT(exact::subtract(a, b) == u64((__uint128_t{a} + modulus - b) % modulus));
    RC_ASSERT(exact::multiply(a, b) == u64(__uint128_t{a} * b % modulus));
  }));
}

TEST(QuantusReference, PermutesAsTheCoinsLibraryDoes) {
  const Json steps = vectors_of(plugin())["permutation"];
  State state = state_of(steps["input"]);
  exact::permute(state);
  EXPECT_EQ(state, state_of(steps["output"]));
}

TEST(QuantusReference, WritesThePointsOfALine) {
  const Json scan = vectors_of(plugin())["scan_line"];
  const Work work{plugin().layout.parse_for_search(text(scan["prefix"])), point_field};
  Bytes digests;
  for (u64 i = 0; i < number(scan["count"]); i++) {
    const Digest digest = plugin().hash(work, number(scan["first"]) + i);
    digests.insert(digests.end(), digest.rbegin(), digest.rend());
  }
  EXPECT_EQ(to_hex(single_sha256(digests)), text(scan["sha256_of_all_digests"]));
  EXPECT_EQ(number(scan["first"]) + number(scan["count"]) - 1, last_nonce(point_field));
}

class QuantusSearchers : public testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    if (GetParam()) {
      REQUIRE_GPU();
    }
    searchers = searchers_on(GetParam());
  }

  std::map<std::string, std::unique_ptr<Searcher>> searchers;
  const Json file = vectors_of(plugin());
};

// With an empty nonce field, a searcher hashes a message that lies on none of our lines.
TEST_P(QuantusSearchers, GiveTheTopWordOfEveryVector) {
  for (const Json& vector : cases_of(plugin())) {
    const Bytes message = plugin().layout.parse(text(vector["input"]));
    const u32 top = Target::from_digest(digest_of(vector["digest"])).top_word();
    for (const auto& [name, searcher] : searchers) {
      SCOPED_TRACE(name + ": " + text(vector["name"]));
      EXPECT_EQ(search(*searcher, {message, {}, Target::with_top_word(top)}, {0, 1}), Nonces{0});
      EXPECT_EQ(search(*searcher, {message, {}, Target::with_top_word(top - 1)}, {0, 1}), Nonces{});
    }
  }
}

// A searcher reports the boundary, whose top word is the target's. The reference then drops it.
void expect_hits(const Json& scan, const std::string& key, const std::map<u64, Digest>& candidates) {
  const Target target = plugin().layout.parse_target(text(scan["target"]));
  std::map<u64, Digest> expected;
  for (const Json& hit : scan["hits"].items()) expected[number(hit[key])] = digest_of(hit["digest"]);
  expected[number(scan["boundary_" + key])] = digest_of(scan["target"]);
  EXPECT_EQ(candidates, expected);
  for (const auto& [nonce, digest] : candidates) {
    EXPECT_EQ(meets(digest, target), nonce != number(scan["boundary_" + key])) << nonce;
  }
}

TEST_P(QuantusSearchers, PassTheScanAlongALine) {
  const Json scan = file["scan_line"];
  const Layout& layout = plugin().layout;
  const Work work{layout.parse_for_search(text(scan["prefix"])), point_field,
                  layout.parse_target(text(scan["target"]))};
  for (const auto& [name, searcher] : searchers) {
    SCOPED_TRACE(name);
    std::map<u64, Digest> candidates;
    for (const u64 point : search(*searcher, work, {number(scan["first"]), number(scan["count"])})) {
      candidates[point] = plugin().hash(work, point);
    }
    expect_hits(scan, "t", candidates);
  }
}

TEST_P(QuantusSearchers, PassTheScanOfACounter) {
  const Json scan = file["scan"];
  Work work{plugin().layout.parse(text(scan["input"])), {}, plugin().layout.parse_target(text(scan["target"]))};
  for (const auto& [name, searcher] : searchers) {
    SCOPED_TRACE(name);
    std::map<u64, Digest> candidates;
    for (u64 nonce = number(scan["first"]); nonce < number(scan["first"]) + number(scan["count"]); nonce++) {
      store_be(&work.message[number(scan["nonce_offset"])], nonce);
      if (!search(*searcher, work, {0, 1}).empty()) candidates[nonce] = hash(work.message);
    }
    expect_hits(scan, "nonce", candidates);
  }
}

INSTANTIATE_TEST_SUITE_P(Cpu, QuantusSearchers, testing::Values(false));
INSTANTIATE_TEST_SUITE_P(Gpu, QuantusSearchers, testing::Values(true));

}  // namespace
}  // namespace warpminer::quantus
