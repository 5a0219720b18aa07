// The reference hashes, and what the registry says of each algorithm.
#include <gtest/gtest.h>

#include <map>

#include "algos/catalogue.hpp"
#include "algos/primitives/blake256.hpp"
#include "algos/primitives/bmw.hpp"
#include "algos/primitives/cubehash.hpp"
#include "algos/primitives/groestl.hpp"
#include "algos/primitives/haval.hpp"
#include "algos/primitives/keccak.hpp"
#include "algos/primitives/lyra2.hpp"
#include "algos/primitives/ripemd160.hpp"
#include "algos/primitives/sha512.hpp"
#include "algos/primitives/skein.hpp"
#include "algos/primitives/streebog.hpp"
#include "algos/primitives/tiger.hpp"
#include "algos/primitives/whirlpool.hpp"
#include "tests/algos/vectors.hpp"

namespace warpminer {
namespace {

TEST(Primitives, MatchTheirVectors) {
  const std::map<std::string_view, Bytes (*)(ByteView)> primitives{
      {"blake256", blake256},
      {"blake256r8", blake256_8_rounds},
      {"bmw256", bmw256},
      {"bmw512", bmw512},
      {"cubehash256", cubehash256},
      {"groestl256", groestl256},
      {"keccak256", keccak256},
      {"keccak512", keccak512},
      {"lyra2_re", lyra2_re},
      {"sha256", sha256},
      {"sha512", sha512},
      {"whirlpool", whirlpool512},
      {"haval256_5", haval256_5},
      {"tiger", tiger192},
      {"ripemd160", ripemd160},
      {"streebog512", streebog512},
      {"streebog256", streebog256},
      {"sha3_256", sha3_256},
      {"skein512_256", skein512_256},
  };
  const Json file = Json::parse_file("tests/data/vectors/primitives.json");
  for (const auto& [name, hash] : primitives) {
    ASSERT_GT(file["primitives"][name].size(), 0) << name;
    for (const Json& vector : file["primitives"][name].items()) {
      EXPECT_EQ(to_hex(hash(from_hex(text(vector["input"])).value())), text(vector["output"])) << name;
    }
  }
}

TEST(References, MatchVectorsAndRealBlocks) {
  for (const Algorithm* algorithm : algorithms_without_datasets()) {
    const Layout& layout = algorithm->layout;
    ASSERT_FALSE(cases_of(*algorithm).empty()) << algorithm->name;
    for (const Json& vector : cases_of(*algorithm)) {
      SCOPED_TRACE(std::string(algorithm->name) + ": " + text(vector["name"]));
      const Digest digest = algorithm->reference(layout.parse(text(vector["input"])));
      EXPECT_EQ(layout.notation->format(digest), text(vector["digest"]));
      if (!vector.contains("target")) continue;
      const Target target = Target::from_hex(text(vector["target"])).value();
      EXPECT_TRUE(meets(digest, target));
      if (!vector.contains("nbits")) continue;
      EXPECT_EQ(Target::from_nbits(std::stoul(text(vector["nbits"]), nullptr, 16)), target);
    }
  }
}

TEST(References, MatchTheirKnownAnswers) {
  for (const Algorithm* algorithm : algorithms_without_datasets()) {
    const KnownAnswer& known = algorithm->known_answer;
    const Bytes message = algorithm->layout.parse(known.input);
    const Work work{message, algorithm->layout.nonce_fields_in(message.size()).front()};
    EXPECT_EQ(algorithm->layout.notation->format(algorithm->hash(work, known.nonce)), known.digest) << algorithm->name;
  }
}

TEST(Registry, FindsEachAlgorithmByEveryName) {
  for (const Algorithm* algorithm : all_algorithms()) {
    EXPECT_EQ(find_algorithm(algorithm->name), algorithm);
    for (const std::string_view alias : algorithm->aliases) EXPECT_EQ(find_algorithm(alias), algorithm) << alias;
    EXPECT_FALSE(algorithm->description.empty() || algorithm->used_by.empty()) << algorithm->name;
    EXPECT_EQ(algorithm->cuda != nullptr, bool{WARPMINER_CUDA}) << algorithm->name;
  }
  EXPECT_EQ(find_algorithm("lyra2v"), nullptr);
}

TEST(Catalogue, ListsEachAlgorithmAndEachCoinOnce) {
  for (const Listing& listing : catalogue()) EXPECT_NE(find_algorithm(listing.algorithm), nullptr) << listing.algorithm;
  for (const Algorithm* algorithm : all_algorithms()) {
    const Listing& listing = listing_of(*algorithm);
    EXPECT_EQ(listing.algorithm, algorithm->name);
    for (const std::string_view coin : listing.coins) {
      EXPECT_EQ(algorithm_of_coin(coin, all_algorithms()), algorithm) << coin;
      EXPECT_EQ(find_algorithm(coin), nullptr) << coin;
    }
  }
}

TEST(Catalogue, PutsWhatIsMinedTodayFirst) {
  const auto mined = [](const Algorithm* algorithm) { return listing_of(*algorithm).mined; };
  EXPECT_TRUE(std::ranges::is_sorted(all_algorithms(), {}, mined));
  EXPECT_EQ(mined(all_algorithms().front()), Mined::gpus);
}

// Against the rates that other miners publish for an RTX 3070: 46 multiprocessors at 1,725 MHz, and 448 GB/s.
TEST(Catalogue, EstimatesAConsumerCardWithinAFactorOfTwo) {
  for (const auto& [name, published] : {std::pair("quantus", 382e6), {"xelishashv3", 3.83e3}}) {
    const double ratio = listing_of(*find_algorithm(name)).rough_rate(46 * 1725e6, 448e9) / published;
    EXPECT_TRUE(ratio > 0.5 && ratio < 2) << name << ": " << ratio;
  }
}

}  // namespace
}  // namespace warpminer
