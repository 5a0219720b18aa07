// XELIS's dialect, on the session in the vectors.
#include "stratum/fields.hpp"
#include "tests/stratum/talk.hpp"

namespace warpminer {
namespace {

PoolSettings rig_settings() {
  PoolSettings settings = settings_for("xelishashv3");
  settings.user = "xel:address+500.rig";
  return settings;
}

class XelisPool : public testing::Test, public Talk {
 protected:
  XelisPool() : Talk(rig_settings()) { begin(); }

  // Of a new connection.
  std::string failure_at(std::string_view method, const Json& params) {
    connect();
    begin();
    return failure_of([&] { call(method, params); });
  }

  void begin() {
    for (const Json& line : session["from_pool"].items()) hear(text_of(line));
    greeting = said();
  }

  [[nodiscard]] Json job_with(size_t index, const Json& value) const {
    return with_item(Json::parse(text_of(session["from_pool"][3]))["params"], index, value);
  }

  const Json session = Json::parse_file("tests/data/vectors/xelishashv3.json")["stratum"];
  std::string greeting;
};

TEST_F(XelisPool, TheSessionReplaysByteForByte) {
  EXPECT_EQ(greeting, fmt::format(R"({{"id":1,"method":"mining.subscribe","params":["{}",["xel/v3"]]}}{})"
                                  R"({{"id":2,"method":"mining.authorize","params":["xel:address+500","rig","x"]}}{})",
                                  user_agent(), '\n', '\n'));
  const Share share = share_of(jobs.at(0), 0, 0x1122334455667754);
  EXPECT_EQ(to_hex(share.digest_high_byte_first()), text_of(session["digest"]));
  EXPECT_EQ(share.job->target.hex(), text_of(session["target"]));
  client->submit(share, now);
  EXPECT_EQ(said(), text_of(session["submit"]) + '\n');

  hear(R"({"id":3,"method":"mining.ping"})");
  EXPECT_EQ(said(), "{\"id\":3,\"method\":\"mining.pong\"}\n");
  EXPECT_TRUE(verdicts.empty()) << "a call is never a reply";
  answer(3, R"("result":true)");
  EXPECT_EQ(verdicts.at(0).outcome, Verdict::Outcome::accepted);
}

TEST_F(XelisPool, ANewExtraNonceHoldsFromTheNextJobAndLateSharesAreSent) {
  call("mining.set_extranonce", Json::array({"abcd", 2}));
  call("mining.notify", job_with(0, "next"));
  const std::string input = text_of(session["input"]);
  EXPECT_EQ(to_hex(jobs.at(1)->message(0)).substr(96), "abcd" + std::string(60, '0') + input.substr(160));
  EXPECT_NE(jobs[1]->identity, jobs[0]->identity);
  EXPECT_NE(submit(share_with(jobs[0], 100)), 0U);
}

TEST_F(XelisPool, AJobWaitsForTheFirstDifficulty) {
  connect();
  jobs.clear();
  for (const size_t line : {0, 1, 3, 2}) hear(text_of(session["from_pool"][line]));
  ASSERT_EQ(jobs.size(), 1U);
  EXPECT_EQ(jobs.back()->difficulty, 98);
}

TEST_F(XelisPool, OneThatSetsNoDifficultyIsLeft) {
  connect();
  for (const size_t line : {0, 1, 3}) hear(text_of(session["from_pool"][line]));
  EXPECT_NE(failure_of([&] { client->step(now + 31); }).find("sets no difficulty"), std::string::npos);
}

TEST_F(XelisPool, MessagesAreLoggedAndTheRateIsTold) {
  hear(R"({"id":9,"method":"mining.print","params":[1,"the pool moves\u001b"]})");
  EXPECT_EQ(log.back(), "Message from the pool: the pool moves ");
  client->report_rate(12345.6, now);
  EXPECT_EQ(said(), "{\"id\":3,\"method\":\"mining.hashrate\",\"params\":[12345]}\n");
}

TEST_F(XelisPool, AFieldOfTheWrongSizeOrAnotherVersionIsRefused) {
  for (const auto& [job, cause] : std::vector<std::pair<Json, std::string>>{
           {job_with(1, std::string(17, '1')), "the time is not a hex number of at most 8 bytes"},
           {job_with(2, "abcd"), "the header's hash has 2 bytes, not 32"},
           {job_with(3, true), "names no algorithm"},
       }) {
    call("mining.notify", job);
    EXPECT_TRUE(mentions(log.back(), cause));
  }
  EXPECT_EQ(jobs.size(), 1U);
  for (const char* name : {"xel/v3", "xel/3"}) call("mining.notify", job_with(3, name));
  EXPECT_EQ(jobs.size(), 3U);
  for (const char* name : {"xel/v1", "xel/0", "xel/v2", "xel/1", "xel/v4"}) {
    EXPECT_TRUE(mentions(failure_at("mining.notify", job_with(3, name)), "not version 3 of the hash"));
  }
  const auto set = [&](const Json& params) { return failure_at("mining.set_extranonce", params); };
  EXPECT_TRUE(mentions(set(Json::array({std::string(66, '0'), 33})), "the extra nonce has 33 bytes"));
  EXPECT_TRUE(mentions(set(Json::array({"00", 1, "00"})), "the public key has 1 bytes"));
}

}  // namespace
}  // namespace warpminer
