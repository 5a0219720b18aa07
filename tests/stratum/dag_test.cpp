// The dialects of Ethash and ProgPoW, with a pool and a clock that are the test.
#include <rapidcheck.h>

#include "algos/primitives/keccak.hpp"
#include "tests/stratum/scripted_pools.hpp"

namespace warpminer {
namespace {

using Kind = SessionEnd::Kind;
using Outcome = Verdict::Outcome;

const std::string header(64, 'a');
const std::string hard = "00000000ff" + std::string(54, '0');

std::string seed_after(int steps) {
  Hash256 seed{};
  for (int i = 0; i < steps; i++) seed = to_hash256(keccak256(seed));
  return to_hex(seed);
}

Json kawpow_job(int seed_steps = 2, const Json& height = 15000) {
  return Json::array({"7", header, seed_after(seed_steps), hard, true, height, "1b00c7e9"});
}

Json nicehash_job(int seed_steps = 2) { return Json::array({"7", seed_after(seed_steps), header, true}); }

std::string work(int id = 0, std::string_view target = "0x0112e0be", std::string_view rest = "") {
  return fmt::format(R"({{"id":{},"result":["0x{}","0x{}","{}"{}]}})", id, header, seed_after(2), target, rest);
}

Share share_at(const JobPtr& job, u64 nonce) {
  return {.job = job, .nonce = nonce, .digest = Digest(32, 1), .proof = Bytes(32, 0xbb)};
}

PoolSettings speaking(std::string_view dialect, std::string_view algorithm) {
  PoolSettings settings = settings_for(algorithm);
  settings.dialect = dialect;
  return settings;
}

struct Subscribed : Talk {
  explicit Subscribed(std::string_view algorithm, const Json& prefix = "863f") : Talk(settings_for(algorithm)) {
    log_in(Json::array({nullptr, prefix}));
  }

  const Job& take(const Json& job) {
    call("mining.notify", job);
    return *jobs.at(jobs.size() - 1);
  }

  Json sent_for(const JobPtr& job, u64 nonce) {
    client->submit(share_at(job, nonce), now);
    return Json::parse(said());
  }
};

struct Proxied : Talk {
  explicit Proxied(std::string_view algorithm = "etchash") : Talk(speaking("ethproxy", algorithm)) {
    answer(1, R"("result":true)");
    said();
  }
};

Kind kind_of(const auto& action) {
  try {
    action();
  } catch (const SessionEnd& end) {
    return end.kind;
  }
  throw std::logic_error("the session goes on");
}

TEST(DagJobs, APrefixOfAnyLengthIsTheRangeAndIsCutFromTheShare) {
  EXPECT_TRUE(rc::check([](u64 bits) {
    const std::string prefix = fmt::format("{:016x}", bits).substr(0, *rc::gen::inRange<size_t>(1, 13));
    Subscribed talk("ethash", prefix);
    const Job& job = talk.take(nicehash_job());
    RC_ASSERT(fmt::format("{:016x}", job.first_nonce) == fmt::format("{:0<16}", prefix));
    RC_ASSERT(fmt::format("{:016x}", job.last_nonce) == fmt::format("{:f<16}", prefix));
    talk.call("mining.set_extranonce", Json::array({"ff"}));
    RC_ASSERT(talk.take(nicehash_job()).first_nonce == u64{0xff} << 56);
    RC_ASSERT(text_of(talk.sent_for(talk.jobs.back(), ~u64{0})["params"][2]) == std::string(14, 'f'));
  }));
}

TEST(DagJobs, AShareIsCutByThePrefixThatItsJobHad) {
  Subscribed talk("ethash", "abc");
  talk.take(nicehash_job());
  talk.call("mining.set_extranonce", Json::array({"ff"}));
  EXPECT_NE(talk.take(with_item(nicehash_job(), 3, false)).identity, talk.jobs[0]->identity);
  EXPECT_EQ(talk.sent_for(talk.jobs[0], 0xabc0000000000012)["params"][2], Json("0000000000012"));
}

TEST(DagJobs, WithoutAPrefixTheRangeStartsAtRandomAndAHeaderKeepsIt) {
  Proxied talk;
  talk.hear(work());
  talk.hear(work(0, "0x0212e0be"));
  Proxied reconnected;
  reconnected.hear(work());
  ASSERT_EQ(talk.jobs.size(), 2U);
  EXPECT_GT(talk.jobs[0]->first_nonce, 0xffffffU);
  EXPECT_EQ(talk.jobs[0]->last_nonce, ~u64{0});
  for (const JobPtr& again : {talk.jobs[1], reconnected.jobs.at(0)}) {
    EXPECT_EQ(std::pair(again->identity, again->first_nonce),
              std::pair(talk.jobs[0]->identity, talk.jobs[0]->first_nonce));
  }
}

TEST(DagJobs, WhatIsOfTheWrongFormIsRefused) {
  const std::vector<std::tuple<size_t, Json, std::string>> flaws{
      {0, 7, "id is not a string"},
      {1, "abcd", "the header has 2 bytes"},
      {2, std::string(64, '1'), "the seed is that of no epoch of kawpow"},
      {2, nullptr, "the seed is not"},
      {3, "0x", "the target is not"},
      {3, "1" + hard, "the target is not"},
      {3, "-1", "the target is not"},
      {3, 5, "the target is not"},
      {3, nullptr, "the target is not"},
      {5, -1, "the height is not"},
      {5, 1.5, "the height is not"},
      {5, "12x", "the height is not"},
      {5, 1e18, "the height is not"},
      {5, 100'000'000, "past the last supported epoch"},
  };
  for (const auto& [index, value, cause] : flaws) {
    Subscribed talk("kawpow");
    talk.call("mining.notify", with_item(kawpow_job(), index, value));
    EXPECT_TRUE(talk.jobs.empty()) << cause;
    EXPECT_TRUE(mentions(talk.log.at(0), cause));
  }
  for (const Json& prefix : {Json("1234567890abc"), Json("xy"), Json("-1"), Json(12)}) {
    Subscribed talk("kawpow", prefix);
    talk.call("mining.notify", kawpow_job());
    EXPECT_TRUE(mentions(talk.log.at(0), "prefix is not a string of at most 12 hex digits"));
    talk.call("mining.set_extranonce", Json::array({"12"}));
    EXPECT_EQ(talk.take(kawpow_job()).first_nonce, u64{0x12} << 56);
  }
}

TEST(DagJobs, TheSeedGivesTheDatasetAndTheHeightOnlyThePeriod) {
  Subscribed talk("kawpow");
  for (const Json& height : {Json(1'000'000), Json("1000000"), Json("0x0F4240")}) {
    const Job& job = talk.take(kawpow_job(3, height));
    EXPECT_EQ(std::pair(job.epoch, job.height.value_or(0)), std::pair(u64{3}, u64{1'000'000}));
  }
  EXPECT_EQ(Subscribed("etchash").take(nicehash_job(866)).epoch, 433U);
  EXPECT_EQ(Subscribed("firopow").take(kawpow_job(650, 1'437'001)).epoch, 650U);
}

TEST(DagJobs, TheAlgorithmThatThePoolSeemsToMineIsNamed) {
  const auto failure = [](std::string_view algorithm, const Json& job) {
    return failure_of([&] { Subscribed(algorithm).take(job); });
  };
  EXPECT_TRUE(mentions(failure("kawpow", kawpow_job(650, 1'437'001)), "seems to mine firopow, not kawpow: check -a"));
  EXPECT_TRUE(mentions(failure("meraki", kawpow_job(586, 4'401'536)), "seems to mine kawpow or meowpow, not meraki"));
  EXPECT_TRUE(mentions(failure("ethash", kawpow_job(586, 4'401'536)), "seems to mine kawpow or meowpow, not ethash"));
  EXPECT_TRUE(mentions(failure("kawpow", nicehash_job(866)), "seems to mine etchash or ethash, not kawpow"));
  EXPECT_TRUE(mentions(failure("etchash", nicehash_job(857)), "seems to mine ethash, not etchash"));
  EXPECT_EQ(Subscribed("ethash").take(nicehash_job(866)).lookalikes, "etchash");
  EXPECT_EQ(Subscribed("kawpow").take(kawpow_job(586, 4'401'536)).lookalikes, "meowpow");
}

TEST(Kawpow, AJobsOwnTargetCountsAndIsShownInHashes) {
  Subscribed talk("kawpow");
  talk.call("mining.set_target", Json::array({"0xFF"}));
  const Job& job = talk.take(kawpow_job());
  talk.call("mining.set_difficulty", Json::array({8}));
  EXPECT_EQ(job.target.hex(), hard);
  EXPECT_EQ(talk.log, std::vector<std::string>{"Stratum difficulty set to 4.31 G"});
  EXPECT_NEAR(job.difficulty, 4.3118e9, 1e5);
  EXPECT_NEAR(job.network_difficulty().value_or(0), 83923, 1) << "as Ravencoin's nodes count";
  EXPECT_EQ(talk.take(with_item(kawpow_job(), 3, "")).target, Target::from_difficulty(8));
}

TEST(Kawpow, TheOlderEthashFormHasTheWorkerApart) {
  Talk talk(settings_for("ethash"));
  talk.log_in(true);
  talk.call("mining.notify", Json::array({"0x1", "0x" + header, "0x" + seed_after(2), "0x" + hard}));
  talk.client->submit(share_at(talk.jobs.at(0), 5), talk.now);
  const Json sent = Json::parse(talk.said());
  EXPECT_EQ(sent["params"],
            Json::array({"WALLET", "0x1", "0x0000000000000005", "0x" + header, "0x" + std::string(64, 'b')}));
  EXPECT_EQ(sent["worker"], Json("rig1"));
}

TEST(EthereumStratum, TheDifficultyIsOneUntilSetAndHoldsFromTheNextJob) {
  Subscribed talk("ethash");
  EXPECT_EQ(talk.take(nicehash_job()).target, Target::from_difficulty(1));
  talk.call("mining.set_difficulty", Json::array({0.25}));
  EXPECT_EQ(talk.jobs.size(), 1U);
  EXPECT_EQ(talk.take(nicehash_job()).target, Target::from_difficulty(0.25));
  EXPECT_EQ(talk.log.back(), "Stratum difficulty set to 1.07 G");
  EXPECT_FALSE(talk.client->suggest_difficulty(1e9, talk.now));
}

TEST(Ethproxy, AJobIsAJobWhateverItsIdAndLeavesEarlierSharesGood) {
  Proxied talk;
  talk.hear(work(2));
  EXPECT_EQ(talk.jobs.at(0)->target.hex(), std::string(56, '0') + "0112e0be");
  const u64 id = talk.submit(share_at(talk.jobs[0], 1));
  talk.hear(work(int(id), "0x02", R"(,"0x5f5e100000",7)"));
  EXPECT_FALSE(talk.jobs.at(1)->height) << "that is a time";
  EXPECT_TRUE(talk.verdicts.empty());
  talk.answer(id, R"("result":true)");
  EXPECT_EQ(talk.verdicts.at(0).outcome, Outcome::accepted);
  EXPECT_NE(talk.submit(share_at(talk.jobs[0], 2)), 0U);
}

TEST(Ethproxy, APoolWhoseNewJobsCannotBeMinedIsLeft) {
  Proxied talk;
  talk.hear(work());
  talk.hear(work(0, "no target"));
  talk.hear(work());
  EXPECT_NO_THROW(talk.client->step(talk.now += 31)) << "the job that it repeats is sound";
  talk.hear(work(0, "no target"));
  EXPECT_NO_THROW(talk.client->step(talk.now + 29));
  EXPECT_EQ(kind_of([&] { talk.client->step(talk.now + 31); }), Kind::dropped) << "so it is dialled again at once";
}

TEST(Ethproxy, ProgpowTakesItsHeightFromTheFourthPlace) {
  Proxied talk("progpowz");
  talk.hear(work(2, "0x01", R"(,"0x000000000000ea60")"));
  EXPECT_EQ(talk.jobs.at(0)->height, 60000U);
}

TEST(Ethproxy, AQuietPoolIsAskedForWorkAndTheSameWorkIsNoNews) {
  Proxied talk;
  talk.now += 20;
  talk.hear(work());
  talk.client->step(talk.now += 29);
  EXPECT_EQ(talk.said(), "");
  talk.client->step(talk.now += 2);
  talk.client->step(talk.now += 2);
  EXPECT_EQ(Json::parse(talk.said())["method"], Json("eth_getWork"));
  talk.hear(work(3));
  EXPECT_EQ(talk.jobs.size(), 1U);
}

TEST(Detection, OnlyWhatShowsAnotherDialectLeadsToTheNext) {
  const auto after = [](const std::vector<std::string>& replies, double seconds = 0) {
    return kind_of([&] {
      Talk talk(speaking("ethproxy", "etchash"));
      talk.connect(true);
      for (const std::string& reply : replies) talk.hear(reply);
      talk.client->step(talk.now + seconds);
    });
  };
  const std::string welcome = R"({"id":1,"result":true})";
  EXPECT_EQ(after({R"({"id":1,"error":{"code":-1,"message":"Invalid login"}})"}), Kind::failed);
  EXPECT_EQ(after({R"({"id":1,"result":false})"}), Kind::failed);
  EXPECT_EQ(after({welcome, R"({"id":2,"error":{"code":0,"message":"Work not ready"}})"}), Kind::failed);
  EXPECT_EQ(after({R"({"id":1,"error":[20,"Unknown method eth_submitLogin"]})"}), Kind::misunderstood);
  EXPECT_EQ(after({R"({"id":1,"error":[20,"Not supported."]})"}), Kind::misunderstood);
  EXPECT_EQ(after({welcome, R"({"id":2,"error":[20,"Unsupported request eth_getWork"]})"}), Kind::misunderstood);
  EXPECT_EQ(after({}, 6), Kind::misunderstood);
  EXPECT_EQ(after({welcome}, 31), Kind::misunderstood);
  EXPECT_EQ(after({welcome, work(2, "no target")}, 6), Kind::misunderstood);
  EXPECT_THROW(after({"Welcome!", welcome, work(2)}, 31), std::logic_error);
}

TEST(Detection, EachDialectIsDialledAtOnceAndTheOneThatWorkedIsKept) {
  std::vector<PoolSettings> list = ScriptedPools::list_of(1, "etchash");
  list[0].retries = 0;
  ScriptedPools pools(list);
  std::vector<std::string> tried;
  pools.scripts[0].lifetime = 20;
  pools.scripts[0].greet = [&](SessionContext&, const Route& route) {
    tried.push_back(fmt::format("{}{}", route.dialect, route.guessed ? "?" : ""));
    if (route.dialect != "ethproxy") throw SessionEnd(Kind::misunderstood, "no");
  };
  pools.run(1);
  EXPECT_EQ(pools.mined(), 0);
  pools.run(25);
  EXPECT_EQ(tried, (std::vector<std::string>{"ethereumstratum?", "ethproxy?", "ethproxy"}));
  EXPECT_EQ(pools.lines_with("speaks the dialect ethproxy"), 1U);
}

TEST(RateReports, GoEachMinuteUntilThePoolRefusesOne) {
  Proxied talk;
  talk.hear(work(2));
  const auto report_after = [&](double seconds) {
    talk.client->report_rate(5e8, talk.now += seconds);
    return talk.said();
  };
  const Json first = Json::parse(report_after(0));
  EXPECT_EQ(first["method"], Json("eth_submitHashrate"));
  EXPECT_EQ(first["params"][0], Json("0x1dcd6500"));
  EXPECT_EQ(text_of(first["params"][1]).size(), 66U);
  EXPECT_EQ(report_after(59), "");
  const Json second = Json::parse(report_after(2));
  EXPECT_EQ(second["params"], first["params"]);
  talk.answer(u64(*second["id"].integer()), R"("error":{"code":-3,"message":"Method not found"})");
  EXPECT_EQ(report_after(61), "");
}

TEST(RateReports, GoOnlyToPoolsThatHaveTheCall) {
  const auto report = [](std::string_view algorithm, const Json& job, bool wanted) {
    Subscribed talk(algorithm);
    talk.context.settings.report_rate = wanted;
    talk.take(job);
    talk.client->report_rate(1, talk.now);
    return talk.said();
  };
  EXPECT_TRUE(mentions(report("ethash", nicehash_job(), true), "eth_submitHashrate"));
  EXPECT_EQ(report("ethash", nicehash_job(), false), "");
  EXPECT_EQ(report("kawpow", kawpow_job(), true), "");
}

TEST(ExplicitTargets, HaveNoScaleToLearn) {
  ScriptedPools pools(ScriptedPools::list_of(1, "kawpow"));
  pools.scripts[0].difficulty = 1e9;
  pools.scripts[0].refuse = [](double difficulty) {
    return difficulty < 2e9 ? std::optional(fmt::format("low difficulty share ({})", difficulty / 2)) : std::nullopt;
  };
  pools.run(600, 0.5);
  EXPECT_GT(pools.scripts[0].refused, 20U);
  EXPECT_EQ(pools.lines_with("scale"), 0U);
}

TEST(ExplicitTargets, ADifficultyThatDoesNotSuitTheRigIsToldInHashes) {
  ScriptedPools pools(ScriptedPools::list_of(1, "kawpow"));
  pools.scripts[0].difficulty = 0x1p40;
  pools.failover.set_pace({find_algorithm("kawpow"), 2e7, 100});
  pools.run(20);
  EXPECT_EQ(pools.lines_with("about 15 hours. Choose a port whose shares take about 268 M hashes"), 1U);
}

TEST(Worker, JoinsTheUserOrStandsApart) {
  const auto names = [](std::string user, std::string worker) {
    const PoolSettings settings{.user = std::move(user), .worker = std::move(worker)};
    return fmt::format("{} {}|{}", settings.login(), settings.wallet_and_worker().wallet,
                       settings.wallet_and_worker().worker);
  };
  EXPECT_EQ(names("W", ""), "W W|");
  EXPECT_EQ(names("W.a.b", ""), "W.a.b W|a.b");
  EXPECT_EQ(names("W", "rig"), "W.rig W|rig");
  EXPECT_EQ(names("W.rig", "rig"), "W.rig W|rig");
  EXPECT_EQ(names("me@mail.example", "rig"), "me@mail.example.rig me@mail.example|rig");
  EXPECT_EQ(names("W/rig", "rig"), "W/rig W/rig|");
  EXPECT_EQ(names("W.rig/me@mail.example", "rig"), "W.rig/me@mail.example W|rig/me@mail.example");
  EXPECT_EQ(names("W/rig/me@mail.example", ""), "W/rig/me@mail.example W/rig/me@mail.example|");
}

TEST(DagJobs, MayHaveBitsWith0xOrTheHeightInNiceHashsPlace) {
  Subscribed talk("kawpow");
  EXPECT_EQ(talk.take(with_item(kawpow_job(), 6, "0x1b00c7e9")).network_target, Target::from_nbits(0x1b00c7e9));
  EXPECT_EQ(talk.take(with_item(nicehash_job(), 3, 15001)).height, 15001U);
}

// It may have withdrawn the job that is being mined.
TEST(DagJobs, OneThatCannotBeMinedEndsTheSessionUnlessAnotherFollows) {
  Subscribed talk("kawpow");
  talk.take(kawpow_job());
  talk.call("mining.notify", with_item(kawpow_job(), 1, "short"));
  talk.take(kawpow_job());
  talk.client->step(talk.now += 40);
  talk.call("mining.notify", with_item(kawpow_job(), 1, "short"));
  EXPECT_TRUE(mentions(failure_of([&] { talk.client->step(talk.now + 31); }), "in mining.notify, the header"));
}

TEST(DagJobs, AnEthproxyThatGivesNoneIsLeft) {
  Talk talk(speaking("ethproxy", "ethash"));
  talk.hear(R"({"id":1,"result":true})");
  talk.hear(R"({"id":2,"result":null})");
  EXPECT_TRUE(mentions(failure_of([&] { talk.client->step(talk.now + 31); }), "no work"));
}

}  // namespace
}  // namespace warpminer
