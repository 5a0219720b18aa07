// The table of chains, and the orders that a header chooses. The tests of all algorithms check each chain's hashes.
#include <gtest/gtest.h>

#include <set>
#include <sstream>

#include "algos/catalogue.hpp"
#include "algos/chains/chains.hpp"
#include "algos/chains/recipe.hpp"
#include "tests/algos/vectors.hpp"

namespace warpminer {
namespace {

StageOrder order_at(std::string_view name, u64 seed, u32 time) {
  Bytes header(80);
  store_le(&header[4], seed);
  store_le(&header[68], time);
  return find_algorithm(name)->orders.value().of(header);
}

TEST(Chains, AreMeasuredWithEachStageOnce) {
  for (const char* name : {"x16r", "x16rv2", "x16s", "x21s", "x16rt"}) {
    const StageOrders& orders = find_algorithm(name)->orders.value();
    const StageOrder usual = orders.of(orders.usual_message);
    EXPECT_EQ(usual.text, name == std::string("x16rt") ? "F469AC7832B01D5E" : "0123456789ABCDEF") << name;
    EXPECT_EQ(usual.cost, 1) << name;
  }
}

TEST(Chains, CostWhatTheirOrderCosts) {
  EXPECT_LT(order_at("x16r", 0, 0).cost, 0.5);
  EXPECT_GT(order_at("x16r", 0x2222222222222222, 0).cost, 1.5);
  EXPECT_DOUBLE_EQ(order_at("x16s", 0x2222222222222222, 0).cost, 1);
  EXPECT_FALSE(find_algorithm("x11")->orders);
}

TEST(Chains, FollowTheTime) {
  EXPECT_EQ(order_at("timetravel", 0, 1389040865).text, "01234567");
  EXPECT_EQ(order_at("timetravel", 0, 1389040865 + 1).text, "01234576");
  EXPECT_EQ(order_at("timetravel", 0, 1389040865 + 40319).text, "76543210");
  EXPECT_EQ(order_at("timetravel", 0, 1389040865 + 40320).text, "01234567");
  EXPECT_EQ(order_at("x11evo", 0, 1462060800 + 86399).text, "0123456789A");
  EXPECT_EQ(order_at("x11evo", 0, 1462060800 + 86400).text, "012345678A9");
  EXPECT_EQ(order_at("x16rt", 1, 128).text, order_at("x16rt", 2, 255).text);
  EXPECT_NE(order_at("x16rt", 1, 255).text, order_at("x16rt", 1, 256).text);
}

TEST(Chains, ScanInTheirSelfTestIfOneHashLeavesStagesOut) {
  std::set<std::string_view> scanned;
  for (const Algorithm* chain : chain_algorithms()) {
    if (chain->has_many_paths) scanned.insert(chain->name);
  }
  for (const char* name : {"anime", "hmq1725", "jha", "phi2", "quark", "x16r", "x16rt"})
    EXPECT_TRUE(scanned.contains(name));
  EXPECT_FALSE(scanned.contains("x11"));
}

TEST(Chains, HaveTheScalesAndCoinbaseHashesOfTheirPools) {
  const auto rules = [](std::string_view name) {
    const PoolRules& pool = find_algorithm(name)->pool;
    return std::pair(pool.difficulty_scale, pool.coinbase_hash == single_sha256);
  };
  EXPECT_EQ(rules("groestlcoin"), std::pair(256U, true));
  EXPECT_EQ(rules("diamond"), std::pair(256U, false));
  EXPECT_EQ(rules("whirlcoin"), std::pair(1U, true));
  EXPECT_EQ(rules("whirl"), std::pair(1U, false));
  EXPECT_EQ(rules("jackpot"), std::pair(65536U, false));
}

TEST(Chains, RefuseARecipeThatMakesNoSense) {
  for (const char* text : {"blake sha3", "pick{blake bmw}", "choose{blake bmw}", "mask:01 blake/bmw",
                           "permute:0{blake haval}", "permute:x{blake bmw}"}) {
    EXPECT_THROW(chains::Recipe(text, {}), std::invalid_argument) << text;
  }
}

TEST(Catalogue, TakesEachOfCcminersNamesOrSaysWhyNot) {
  std::istringstream names(
      "allium bastion bitcore blake blake2b blake2s blakecoin bmw c11 cryptolight cryptonight decred deep diamond "
      "dmd-gr doom equi equihash exosis flax fresh fugue256 graft groestl heavy hmq17 hmq1725 hshare hsr jackpot jha "
      "keccak keccakc lbry luffa lyra2 lyra2v2 lyra2v3 lyra2z mjollnir monero myr-gr neoscrypt nist5 penta phi phi1612 "
      "phi2 polytimos quark qubit s3 scrypt scrypt-jane sha256d sha256q sha256t sia sib skein skein2 skunk sonoa "
      "stellite thorsriddle timetravel timetravel10 tribus vanilla veltor whirl whirlcoin whirlpool whirlpoolx "
      "wildkeccak x11 x11evo x12 x13 x14 x15 x16r x16s x17 ziftr zr5");
  for (std::string name; names >> name;) {
    EXPECT_NE(find_algorithm(name) != nullptr, !why_lacking(name).value_or("").empty()) << name;
  }
}

}  // namespace
}  // namespace warpminer
