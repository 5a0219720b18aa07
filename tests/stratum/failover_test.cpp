// Which pool is mined and when each is dialled, on a given clock.
#include <gtest/gtest.h>

#include "tests/stratum/scripted_pools.hpp"

namespace warpminer {
namespace {

using Kind = SessionEnd::Kind;
using Reason = std::optional<std::string>;

auto refusing(int of_five, const std::string& reason = "no") {
  return [=, count = 0](double) mutable { return count++ % 5 < of_five ? Reason(reason) : Reason(); };
}

// The part of so many seconds in which this pool is mined.
double part_mined(ScriptedPools& pools, int pool, int seconds) {
  int mined = 0;
  for (int i = 0; i < seconds; i++) {
    pools.run(0.99);
    mined += pools.mined() == pool;
  }
  return double(mined) / seconds;
}

TEST(Failover, APoolThatHangsUpAndAnswersNoShareLosesToASlowerOne) {
  for (const double lifetime : {2, 20}) {
    ScriptedPools pools(ScriptedPools::list_of(2));
    pools.scripts[0] = {.lifetime = lifetime, .answers = false};
    pools.scripts[1].latency = 0.15;
    EXPECT_GT(part_mined(pools, 1, 300), 0.9) << lifetime;
  }
}

TEST(Failover, OneDropOfAPoolThatPaysChangesNothingIfItIsBackFirst) {
  ScriptedPools pools(ScriptedPools::list_of(2));
  pools.scripts[0].lifetime = 100;
  pools.scripts[1].latency = 1;
  EXPECT_GT(part_mined(pools, 0, 300), 0.99);
  EXPECT_EQ(pools.lines_with("Switch"), 0U);
}

TEST(Failover, TheStatusTellsABackupFromAChoiceAndCountsWhatWasNotPaidFor) {
  ScriptedPools pools(ScriptedPools::list_of(2));
  pools.scripts[0].refuse = refusing(5, "banned");
  pools.run(300);
  std::vector<PoolStatus> status = pools.failover.status(pools.now);
  EXPECT_TRUE(status[0].preferred && !status[1].preferred);
  EXPECT_GE(status[0].unpaid, 10U);
  EXPECT_EQ(status[0].last_loss, "banned");
  EXPECT_EQ(status[1].unpaid, 0U);

  pools.failover.switch_to(status[1].id, pools.now);
  status = pools.failover.status(pools.now);
  EXPECT_TRUE(!status[0].preferred && status[1].preferred);
}

TEST(Failover, OnlyARedirectToAnotherServerIsCounted) {
  for (const int port : {0, 1}) {
    ScriptedPools pools(ScriptedPools::list_of(1));
    pools.scripts[0].greet = [port, is_first = true](SessionContext&, const Route& route) mutable {
      Redirect order{route.address};
      order.address.port = std::uint16_t(port);
      if (std::exchange(is_first, false)) throw Redirect(order);
    };
    pools.run(10);
    EXPECT_EQ(pools.failover.status(pools.now)[0].redirects, u64(port));
  }
}

TEST(Failover, WhatBefallsAPoolThatIsNotMinedIsNoRelapse) {
  ScriptedPools pools(ScriptedPools::list_of(2));
  pools.scripts[0] = {.lifetime = 5, .job_seconds = 63};
  pools.share_seconds = 1000;
  pools.run(200);
  ASSERT_EQ(pools.mined(), 1);
  pools.scripts[0].lifetime = 1e9;
  pools.run(40);
  EXPECT_EQ(part_mined(pools, 0, 300), 1);
}

TEST(Failover, OverHalfOfTheLastFiftySharesRefusedIsTrouble) {
  for (const int of_five : {2, 3, 4}) {
    ScriptedPools pools(ScriptedPools::list_of(2));
    pools.scripts[0].refuse = refusing(of_five);
    pools.share_seconds = 0.5;
    EXPECT_EQ(part_mined(pools, 1, 600) > 0.9, of_five > 2) << of_five;
    EXPECT_EQ(pools.lines_with("shares were refused (no)"), of_five > 2 ? 1U : 0U);
  }
}

TEST(Failover, ThePoolThatPaysAPartIsKeptWhereThereIsNoOther) {
  for (const size_t count : {1, 2}) {
    ScriptedPools pools(ScriptedPools::list_of(count));
    pools.scripts[0].refuse = refusing(4);
    pools.scripts[1].down = true;
    pools.share_seconds = 0.5;
    EXPECT_EQ(part_mined(pools, 0, 300), 1);
    EXPECT_EQ(pools.lines_with("shares were refused"), 1U);
  }
}

TEST(Failover, TheAlgorithmIsBlamedOnlyOnEvidence) {
  for (const auto& [reason, cure] :
       std::vector<std::pair<std::string, std::string>>{{"Worker is not authorized", "after -u"},
                                                        {"Worker is temporarily banned", "banned this miner"},
                                                        {"Worker mismatch", "after -u"},
                                                        {"Invalid address", "after -u"},
                                                        {"Invalid extranonce2 size", "the form"},
                                                        {"Job expired", "its own latest job"},
                                                        {"", "ask its operator"},
                                                        {"Invalid share", "check -a"},
                                                        {"Above target", "check -a and the port; if they are right"}}) {
    ScriptedPools pools(ScriptedPools::list_of(1));
    pools.scripts[0].refuse = refusing(5, reason);
    pools.share_seconds = 0.5;
    pools.run(20);
    EXPECT_EQ(pools.lines_with("10 shares in a row were refused"), 1U) << reason;
    EXPECT_EQ(pools.lines_with(cure), 1U) << reason;
    EXPECT_EQ(pools.lines_with("-a") + pools.lines_with("-m") != 0, cure.starts_with("check -a")) << reason;
  }
}

TEST(Redial, ARequestOnWhichThePoolHangsUpIsLeftOutAndCostsNoRetry) {
  std::vector<PoolSettings> list = ScriptedPools::list_of(1);
  list[0].retries = 0;
  ScriptedPools pools(list);
  pools.scripts[0].greet = [](SessionContext& context, const Route&) {
    SessionEnd end(Kind::dropped, "it hung up");
    end.provoked_by = "mining.extranonce.subscribe";
    if (!context.memory.unwelcome.contains(end.provoked_by)) throw SessionEnd(end);
  };
  EXPECT_EQ(part_mined(pools, 0, 60), 1);
  EXPECT_EQ(pools.lines_with("hung up on mining.extranonce.subscribe"), 1U);
}

TEST(Redial, APoolThatGivesAJobAndHangsUpObeysTheRetriesAndTheirPause) {
  std::vector<PoolSettings> list = ScriptedPools::list_of(1);
  list[0].retries = 2;
  ScriptedPools pools(list);
  pools.scripts[0].lifetime = 0.2;
  pools.run(50);
  EXPECT_EQ(pools.scripts[0].dials.size(), 3U);
  EXPECT_FALSE(pools.gave_up);
  pools.run(50);
  EXPECT_TRUE(pools.gave_up);
}

TEST(Redial, AnOperatorWhoKeepsChoosingADeadPoolDoesNotHammerIt) {
  ScriptedPools pools(ScriptedPools::list_of(2));
  pools.scripts[0].down = true;
  for (int i = 0; i < 200; i++) {
    pools.failover.switch_to(0, pools.now);
    pools.tick(0.05);
  }
  EXPECT_LE(pools.scripts[0].dials.size(), 11U);
}

TEST(Routes, OneHiccupDoesNotLeaveAnAddressWithTheWrongProtocol) {
  using Protocol = PoolAddress::Protocol;
  std::vector<PoolSettings> list = ScriptedPools::list_of(1);
  list[0].address.protocol = Protocol::either;
  ScriptedPools pools(list);
  pools.scripts[0].greet = [&](SessionContext&, const Route& route) {
    if (route.address.protocol == Protocol::http) throw SessionEnd(Kind::dropped, "no HTTP");
    if (pools.scripts[0].dials.size() == 1) throw SessionEnd(Kind::misunderstood, "it hung up");
  };
  pools.run(40);
  EXPECT_EQ(pools.mined(), 0);
}

TEST(Routes, AnAddressWithoutASchemeIsTriedBothWaysAndTheOneThatWorkedIsKept) {
  using Protocol = PoolAddress::Protocol;
  std::vector<PoolSettings> list = ScriptedPools::list_of(1);
  list[0].address.protocol = Protocol::either;
  list[0].retries = 0;
  ScriptedPools pools(list);
  std::vector<Protocol> tried;
  std::optional spoken = Protocol::http;
  pools.scripts[0].lifetime = 20;
  pools.scripts[0].greet = [&](SessionContext&, const Route& route) {
    tried.push_back(route.address.protocol);
    if (tried.back() != spoken) throw SessionEnd(Kind::misunderstood, fmt::format("attempt {}", tried.size()));
  };
  pools.run(30);
  EXPECT_EQ(tried, (std::vector{Protocol::stratum, Protocol::http, Protocol::http}));
  EXPECT_EQ(pools.lines_with("attempt"), 0U);
  spoken.reset();
  pools.run(30);
  EXPECT_TRUE(pools.gave_up);
  EXPECT_EQ(std::pair(pools.lines_with("attempt"), pools.lines_with("attempt 4")), std::pair(size_t{1}, size_t{1}));
}

TEST(Failover, APoolWhoseAlgorithmNoDeviceCanMineIsSetAside) {
  std::vector<PoolSettings> list = ScriptedPools::list_of(2);
  list[1].algorithm = find_algorithm("scrypt");
  ScriptedPools pools(list);
  pools.scripts[0].down = true;
  pools.run(1);
  pools.scripts[0].down = false;
  pools.run(10);
  ASSERT_EQ(pools.mined(), 1);
  pools.failover.set_aside({list[1].algorithm});
  EXPECT_EQ(part_mined(pools, 0, 5), 1);
  EXPECT_EQ(pools.lines_with("set aside while no device can mine scrypt"), 1U);
}

TEST(Reload, UnchangedPoolsKeepTheirConnectionsCountsAndTheOperatorsChoice) {
  ScriptedPools pools(ScriptedPools::list_of(2));
  pools.failover.switch_to(1, pools.now);
  pools.run(60);
  const u64 accepted = pools.failover.status(pools.now)[1].accepted;
  ASSERT_GT(accepted, 0U);

  std::vector<PoolSettings> list = ScriptedPools::list_of(3);
  std::ranges::rotate(list, list.begin() + 2);
  list[2].timeout = 99;
  pools.failover.reconfigure(list, pools.now);
  EXPECT_EQ(pools.failover.status(pools.now)[2].accepted, accepted);
  EXPECT_EQ(part_mined(pools, 1, 60), 1);
  EXPECT_EQ(pools.scripts[1].dials.size(), 1U);
  EXPECT_EQ(pools.lines_with("Pool 0 (pool.example:2) is added"), 1U);

  list[2].user = "another wallet";
  const Share late = share_with(pools.job, 1);
  const size_t verdicts = pools.verdicts;
  pools.share_seconds = 1e9;
  pools.failover.reconfigure(list, pools.now);
  pools.failover.submit(late, pools.now);
  pools.run(5);
  EXPECT_EQ(pools.mined(), 1);
  EXPECT_EQ(pools.scripts[1].dials.size(), 2U);
  EXPECT_EQ(pools.verdicts, verdicts + 1);
  EXPECT_EQ(pools.lines_with("pool.example:1 is removed, for WALLET.rig1"), 1U);

  list.pop_back();
  pools.failover.reconfigure(list, pools.now);
  pools.run(5);
  EXPECT_EQ(pools.mined(), 2);
}

TEST(Reload, AChoiceDoesNotPassToAnotherWalletOnItsServer) {
  std::vector<PoolSettings> list = ScriptedPools::list_of(3);
  list[2].address = list[1].address;
  list[2].user = "a friend";
  ScriptedPools pools(list);
  pools.failover.switch_to(1, pools.now);
  pools.run(5);
  list.erase(list.begin() + 1);
  pools.failover.reconfigure(list, pools.now);
  EXPECT_TRUE(pools.failover.status(pools.now)[0].preferred);
}

// Gives the pool a mood at random, and returns whether it is healthy.
bool change_mood(Script& script, std::mt19937_64& random) {
  const auto between = [&](double least, double most) { return std::uniform_real_distribution(least, most)(random); };
  Script next{.latency = between(0.05, 1), .job_seconds = between(5, 63), .dials = std::move(script.dials)};
  const u64 mood = random() % 12;
  if (mood == 0) next.down = true;
  if (mood == 1) next.greet = [](SessionContext&, const Route&) { throw SessionEnd(Kind::failed, "no login"); };
  if (mood == 2) next.greet = [](SessionContext&, const Route& route) { throw Redirect{route.address}; };
  if (mood == 1 || mood == 2) next.lifetime = 2;  // which ends an earlier connection
  if (mood == 3) next.lifetime = between(0.1, 3);
  if (mood == 3 || mood == 4 || mood == 5) next.answers = false;
  if (mood == 4) next.lifetime = between(3, 60);
  if (mood == 6 || mood == 7) next.refuse = refusing(mood == 6 ? 4 : 5);
  script = std::move(next);
  return mood > 7;
}

TEST(FailoverProperty, WorkGoesToAHealthyPoolAndNoneIsDialledInATightLoop) {
  constexpr double hours = 3;
  const u64 schedules = WARPMINER_SCHEDULES;
  double worst = 1;
  for (u64 seed = 0; seed < schedules; seed++) {
    SCOPED_TRACE(seed);
    const size_t count = 2 + seed % 3;
    ScriptedPools pools(ScriptedPools::list_of(count), seed);
    std::vector<double> next_change(count);
    std::vector<bool> healthy(count);
    double possible = 0;
    double paid = 0;
    for (const double end = pools.now + hours * 3600; pools.now < end || possible < 3600;) {
      for (size_t i = 0; i < count; i++) {
        if (pools.now < next_change[i]) continue;
        healthy[i] = change_mood(pools.scripts[i], pools.random);
        next_change[i] = pools.now + std::uniform_real_distribution<double>(600, 3600)(pools.random);
      }
      // Closely only now and then, which would show a tight loop.
      const double seconds = std::fmod(pools.now, 600) < 10 ? 0.05 : 2.5;
      if (std::ranges::count(healthy, true) != 0) possible += seconds;
      if (pools.mined() >= 0 && healthy[pools.mined()]) paid += seconds;
      pools.tick(seconds);
    }
    ASSERT_GE(paid / possible, 0.9);
    worst = std::min(worst, paid / possible);
    for (const Script& script : pools.scripts) {
      // Six redirects in a row are the most that come without a pause.
      for (size_t i = 1; i < script.dials.size(); i++) ASSERT_GT(script.dials[i] - script.dials[i - 1], 0.24);
      for (size_t i = 8; i < script.dials.size(); i++) ASSERT_GT(script.dials[i] - script.dials[i - 8], 5);
    }
  }
  fmt::print("In the worst of {} schedules, {:.1f}% of the work went to a healthy pool\n", schedules, 100 * worst);
}

}  // namespace
}  // namespace warpminer
