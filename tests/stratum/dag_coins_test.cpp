// The dialects of Conflux, Iron Fish and Karlsen, beyond their transcripts.
#include <rapidcheck/gtest.h>

#include <ctime>

#include "stratum/fields.hpp"
#include "tests/stratum/talk.hpp"

namespace warpminer {
namespace {

class ConfluxPool : public testing::Test, public Talk {
 protected:
  ConfluxPool() : Talk(settings_for("octopus")) { answer(1, R"("result":true)"); }

  void send_job(const Json& height, std::string_view boundary = "0x1000", const Json& prefix = nullptr) {
    const std::string header = fmt::format("0x{:064x}", ++headers);
    hear(Json::object({{"id", 1},
                       {"method", "mining.notify"},
                       {"params", Json::array({header, height, header, boundary})},
                       {"xn", prefix}})
             .dump());
    said();
  }

  Verdict verdict_of(std::string_view members) {
    answer(submit(share_with(jobs.back(), 1)), members);
    return verdicts.back();
  }

  int headers = 0;
};

TEST_F(ConfluxPool, AHeightIsTextOrANumberAndMayFallButNotBeAbsurd) {
  for (const Json& height : {Json("165163065"), Json(225'968'128), Json("524287")}) send_job(height);
  ASSERT_EQ(jobs.size(), 3U);
  EXPECT_EQ(std::tuple(jobs[0]->epoch, jobs[1]->epoch, jobs[2]->epoch), std::tuple(315U, 431U, 0U));
  for (const Json& height : {Json(1'800'000'000), Json("99999999999999999999"), Json(-1), Json(1.5), Json()}) {
    send_job(height);
    EXPECT_TRUE(mentions(log.back(), "height"));
  }
  EXPECT_EQ(jobs.size(), 3U);
}

TEST_F(ConfluxPool, ADigestMustBeBelowTheBoundary) {
  send_job(1, "0x100");
  Digest digest(32);
  digest[0] = 0xff;
  EXPECT_TRUE(meets(digest, jobs.at(0)->target));
  digest = {0, 1};
  digest.resize(32);
  EXPECT_FALSE(meets(digest, jobs[0]->target));
  send_job(1, "0x0");
  EXPECT_TRUE(mentions(log.back(), "not a positive number"));
}

TEST_F(ConfluxPool, APrefixMayComeWithAnyJobAndSharesOfEarlierJobsAreSent) {
  send_job(1);
  send_job(1, "0x1000", "30a1b2");
  send_job(1, "0x1000", "31");
  EXPECT_NE(jobs.at(0)->first_nonce, 0U);
  EXPECT_EQ(std::pair(jobs.at(1)->first_nonce, jobs[1]->last_nonce),
            std::pair(u64{0x30a1b2} << 40, (u64{0x30a1b3} << 40) - 1));
  EXPECT_EQ(jobs.at(2)->first_nonce, u64{0x31} << 56);
  EXPECT_NE(submit(share_with(jobs[0], 1)), 0U);
}

TEST_F(ConfluxPool, EveryFormOfAVerdictIsRead) {
  using enum Verdict::Outcome;
  send_job(1);
  for (const char* yes : {R"("result":[true])", R"("result":true)", R"("result":"true")", R"("result":["true"])"}) {
    EXPECT_EQ(verdict_of(yes).outcome, accepted) << yes;
  }
  for (const char* no : {R"("result":[false])", R"("result":"false")", R"("result":[])", R"("error":[20,"no"])"}) {
    EXPECT_EQ(verdict_of(no).outcome, refused) << no;
  }
  EXPECT_EQ(verdict_of(R"("result":[false,"Solution for a stale job! job_id 0x21"])").outcome, stale);
  EXPECT_EQ(verdict_of(R"("result":[false,"Problem already solved"])").outcome, stale);
  EXPECT_EQ(verdict_of(R"("result":[false,"Incorrect Nonce: 0x1 for worker rig"])").refusal, Refusal::wrong_hash);
}

TEST_F(ConfluxPool, ARefusedLoginAndAnotherStratumAreToldApart) {
  connect();
  EXPECT_TRUE(mentions(failure_of([&] { answer(1, R"("result":false)"); }), "refused the login"));
  connect();
  EXPECT_TRUE(mentions(failure_of([&] { answer(1, R"("result":[false,"no room"])"); }), "refused the login (no room)"));
  connect();
  EXPECT_TRUE(mentions(failure_of([&] { log_in(); }), "check that this port is for octopus"));
}

class IronFishPool : public testing::Test, public Talk {
 protected:
  IronFishPool() : Talk(settings_for("fishhash")) {}

  // Its ids are its own, and this one is the login's too.
  void tell(std::string_view method, const Json& body = {}) {
    hear(Json::object({{"id", 1}, {"method", method}, {"body", body}}).dump());
  }

  void send_job(int id) {
    tell("mining.notify", Json::object({{"miningRequestId", id}, {"header", fmt::format("{:02x}{:0358}", id, 0)}}));
  }

  void set_target(char digit) { tell("mining.set_target", Json::object({{"target", '0' + std::string(63, digit)}})); }

  void begin() {
    tell("mining.subscribed", Json::object({{"xn", "0001"}}));
    set_target('f');
    send_job(0);
    said();
  }

  void leave_a_share_unanswered() {
    submit(share_with(jobs.back(), 100));
    client->step(now += 60);
  }
};

TEST_F(IronFishPool, TheWorkerIsNamedApartAndTheUserStaysAsItIs) {
  context.settings.user = "ADDRESS";
  context.settings.worker = "rig";
  connect();
  EXPECT_TRUE(mentions(said(), R"("publicAddress":"ADDRESS","name":"rig")"));
  context.settings.user = "ADDRESS.rig";
  connect();
  EXPECT_TRUE(mentions(said(), R"("publicAddress":"ADDRESS.rig","name":"rig")"));
  EXPECT_TRUE(mentions(failure_of([&] { hear(R"({"id":7,"error":{"id":1,"message":"Invalid public address"}})"); }),
                       "wants the worker in -w"));
}

TEST_F(IronFishPool, AJobWaitsForItsPrefixAndTargetAndBothHoldAtOnce) {
  send_job(0);
  tell("mining.subscribed", Json::object({{"xn", "0001"}}));
  EXPECT_TRUE(jobs.empty());
  set_target('f');
  EXPECT_EQ(jobs.at(0)->first_nonce, u64{1} << 48);
  set_target('1');
  EXPECT_LT(jobs.at(1)->target, jobs[0]->target);
  EXPECT_EQ(jobs[1]->identity, jobs[0]->identity);
  call("mining.set_extranonce", Json::array({"abcdef"}));
  EXPECT_EQ(jobs.at(2)->first_nonce, u64{0xabcdef} << 40);
  tell("mining.set_extranonce", Json::object({{"xn", "02"}}));
  EXPECT_EQ(jobs.at(3)->first_nonce, u64{2} << 56);
}

TEST_F(IronFishPool, EveryJobCancelsThoseBeforeAndSoDoesAWait) {
  begin();
  send_job(1);
  EXPECT_EQ(submit(share_with(jobs.at(0), 100)), 0U);
  tell("mining.wait_for_work");
  set_target('1');
  EXPECT_EQ(jobs.size(), 2U);
  EXPECT_EQ(submit(share_with(jobs[1], 100)), 0U);
  send_job(2);
  EXPECT_NE(submit(share_with(jobs.at(2), 100)), 0U);
}

TEST_F(IronFishPool, NoCallIsAnswered) {
  begin();
  for (const char* method : {"mining.status", "mining.ping", "client.get_version"}) tell(method);
  client->report_rate(1e6, now);
  client->step(now += 100);
  EXPECT_EQ(said(), "");
}

TEST_F(IronFishPool, SilenceCountsAgainstOnlyAPoolThatHasGivenAVerdict) {
  begin();
  leave_a_share_unanswered();
  EXPECT_FALSE(verdicts.at(0).counts);
  EXPECT_TRUE(mentions(verdicts[0].reason, "gives no verdicts"));

  const u64 id = submit(share_with(jobs.back(), 100));
  tell("mining.submitted", Json::object({{"id", id}, {"result", false}, {"message", "low difficulty"}}));
  EXPECT_EQ(verdicts.at(1).refusal, Refusal::too_easy);
  now += 1;
  EXPECT_TRUE(mentions(failure_of([&] { leave_a_share_unanswered(); }), "silent"));
  EXPECT_TRUE(verdicts.at(2).counts);

  connect();
  begin();
  now += 1;
  EXPECT_TRUE(mentions(failure_of([&] { leave_a_share_unanswered(); }), "silent"));
  EXPECT_TRUE(verdicts.at(3).counts);
}

TEST_F(IronFishPool, AnErrorIsNoSignThatItGivesVerdicts) {
  begin();
  hear(fmt::format(R"({{"error":{{"id":{},"message":"stale"}}}})", submit(share_with(jobs.back(), 101))));
  leave_a_share_unanswered();
  EXPECT_FALSE(verdicts.at(1).counts);
}

TEST_F(IronFishPool, ANewTargetDoesNotMakeUpForAJobThatCannotBeRead) {
  begin();
  tell("mining.notify", Json::object({{"miningRequestId", 1}, {"header", "00"}}));
  set_target('1');
  EXPECT_TRUE(mentions(failure_of([&] { client->step(now + 31); }), "No job that can be mined"));
}

TEST_F(IronFishPool, OneWithoutVerdictsGetsEveryShareAndIsNamedOnce) {
  begin();
  for (u64 nonce = 100; nonce < 400; nonce++) ASSERT_NE(submit(share_with(jobs.back(), nonce)), 0U) << nonce;
  client->step(now += 60);
  EXPECT_EQ(verdicts.size(), 300U);
  EXPECT_EQ(std::ranges::count_if(log, [](const std::string& line) { return mentions(line, "gives no verdicts"); }), 1);
}

TEST_F(IronFishPool, ABanIsShownAndKeptForAnHourAtMost) {
  for (const double seconds : {300.0, 1e30, -1e30}) {
    connect();
    try {
      tell("mining.disconnect", Json::object({{"reason", "bad_version"},
                                              {"versionExpected", 4},
                                              {"bannedUntil", 1000 * (double(std::time(nullptr)) + seconds)}}));
      FAIL();
    } catch (const SessionEnd& end) {
      EXPECT_TRUE(mentions(end.what(), "bad_version; it wants version 4"));
      EXPECT_NEAR(end.ban_seconds, std::clamp(seconds, 0.0, 3600.0), 60);
    }
  }
}

struct KarlsenTalk : Talk {
  explicit KarlsenTalk(const Json& subscription = Json::array({true, "EthereumStratum/1.0.0"}))
      : Talk(settings_for("karlsenhashv2")) {
    log_in(subscription);
  }

  void send_job(std::string_view fields) {
    hear(fmt::format(R"({{"method":"mining.notify","params":["7",{}]}})", fields));
  }
};

RC_GTEST_PROP(KarlsenPool, EveryWordIsReadExactlyInBothForms, (u64 a, u64 b, u64 c, u64 time)) {
  const std::array<u64, 5> words{~a, b | u64{1} << 63, c, (u64{1} << 53) + 1, ~time};
  Bytes header(48);
  for (size_t i = 0; i < words.size(); i++) store_le(&header[8 * i], words[i]);
  KarlsenTalk talk;
  talk.send_job(fmt::format("[{},{},{},{}],{}", words[0], words[1], words[2], words[3], words[4]));
  talk.send_job(fmt::format(R"("{}")", to_hex(ByteView(header).first(40))));
  RC_ASSERT(talk.jobs.size() == 2U);
  RC_ASSERT(talk.jobs[0]->message(0) == header && talk.jobs[1]->message(0) == header);
}

TEST(KarlsenPool, AWordThatMayHaveBeenRoundedOrDoesNotFitRefusesTheJob) {
  KarlsenTalk talk;
  for (const char* word : {"18446744073709551616", "3.0382872591992203e18", "-1", "null", R"("0x1")"}) {
    talk.send_job(fmt::format("[1,2,3,{}],5", word));
    EXPECT_TRUE(mentions(talk.log.back(), "a word of the hash is not an integer")) << word;
  }
  talk.send_job("[1,2,3],5");
  EXPECT_TRUE(mentions(talk.log.back(), "not four numbers"));
  EXPECT_TRUE(talk.jobs.empty());
}

TEST(KarlsenPool, ThePrefixComesInAnyOfThreeWaysOrNotAtAll) {
  const auto first_nonce = [](KarlsenTalk& talk) {
    talk.send_job("[1,2,3,4],5");
    return talk.jobs.back()->first_nonce;
  };
  KarlsenTalk subscribed(Json::array({nullptr, "56e0"}));
  EXPECT_EQ(first_nonce(subscribed), u64{0x56e0} << 48);
  KarlsenTalk talk(true);
  EXPECT_NE(first_nonce(talk), 0U);
  for (const char* method : {"set_extranonce", "mining.set_extranonce"}) {
    talk.call(method, Json::array({fmt::format("{:02x}", int{method[0]}), 7}));
    EXPECT_EQ(first_nonce(talk), u64(method[0]) << 56);
  }
}

}  // namespace
}  // namespace warpminer
