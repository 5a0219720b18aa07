// The schemes, dialects and workers' names that the users of other miners type.
#include "tests/config/parsing.hpp"

namespace warpminer {
namespace {

PoolSettings pool_at(const std::string& scheme, const std::string& more = "") {
  return parse("-a etchash -u wallet -o " + scheme + "://a.example:1 " + more).settings.pools.at(0);
}

TEST(Schemes, EachIsShownInOneSpellingThatMeansTheSame) {
  for (const auto& [typed, shown] : std::vector<std::pair<Words, std::string>>{
           {{"stratum", "tcp"}, "stratum+tcp"},
           {{"stratums", "stratumss", "ssl", "stratum+tls12"}, "stratum+ssl"},
           {{"stratum1+tcp", "ETHPROXY+TCP"}, "ethproxy+tcp"},
           {{"stratum1+ssl", "ethproxy+tls"}, "ethproxy+ssl"},
           {{"stratum2+tcp", "nicehash+tcp"}, "ethstratum+tcp"},
           {{"stratum2+tls12", "nicehash+ssl"}, "ethstratum+ssl"},
           {{"getwork", "stratum+http"}, "http"},
       }) {
    for (const std::string& scheme : typed) {
      EXPECT_EQ(pool_at(scheme).address.url(), shown + "://a.example:1");
      EXPECT_TRUE(pool_at(scheme) == pool_at(shown)) << scheme;
    }
  }
}

TEST(Schemes, ADialectThatIsNamedIsTheOnlyOneTried) {
  using Names = std::vector<std::string_view>;
  EXPECT_EQ(pool_at("stratum+tcp").dialects(), (Names{"ethereumstratum", "ethproxy"}));
  EXPECT_EQ(pool_at("stratum1+tcp").dialects(), Names{"ethproxy"});
  EXPECT_EQ(pool_at("stratum+tcp", "--dialect EthProxy").dialects(), Names{"ethproxy"});
  EXPECT_EQ(pool_at("stratum2+tcp", "--dialect ethproxy").dialects(), Names{"ethereumstratum"});
}

TEST(Schemes, WhatCannotBeSpokenIsRefusedWithTheCure) {
  EXPECT_TRUE(has(error_of("-a keccak -u w -o stratum2+ssl://a.example:1"), "Write stratum+ssl://"));
  EXPECT_TRUE(has(error_of(pool + "--dialect ethproxy"), "keccak is mined in the dialect bitcoin, not 'ethproxy'"));
  EXPECT_TRUE(has(error_of(pool + "--dialect plain"), "not 'plain'"));
  EXPECT_TRUE(has(error_of("-a etchash -u w -o stratum3+tcp://a.example:1"), "EthereumStratum/2.0.0 is not supported"));
  EXPECT_TRUE(has(error_of("-a etchash -u w -o ws://a.example:1/getwork/w/rig"), "WebSocket is left out"));
}

TEST(Worker, GoesToEveryPoolButNotIntoANodesLogin) {
  const std::vector<PoolSettings> pools =
      parse(pool + "-w rig1 -o stratum+tcp://b.example:1 --pool-worker other -o http://c.example -u rpc")
          .settings.pools;
  EXPECT_EQ(pools.at(0).login(), "wallet.rig1");
  EXPECT_EQ(pools.at(1).login(), "wallet.other");
  EXPECT_EQ(pools.at(2).login(), "rpc");
  EXPECT_EQ(parse(pool + file(R"({"worker": "rig2"})")).settings.pools.at(0).login(), "wallet.rig2");
  EXPECT_TRUE(has(parse(pool + "-u wallet.rig1 -w rig2").notices.at(0), "name a worker already"));
  EXPECT_EQ(parse(pool + "-u a.b@mail.example -w rig2").notices, Words());
}

}  // namespace
}  // namespace warpminer
