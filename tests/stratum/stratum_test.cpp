#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <filesystem>
#include <set>

#include "algos/chains/chains.hpp"
#include "base/text.hpp"
#include "stratum/fields.hpp"
#include "tests/stratum/talk.hpp"

namespace warpminer {
namespace {

using Outcome = Verdict::Outcome;

// The miner itself rolls neither time nor version, so a share that did is replayed as a job with those values.
void replay_share(Talk& talk, const Json& share) {
  const Json submit = share["submit"];
  Json job = with_item(share["notify"], 7, submit[3]);
  if (submit.size() > 5) {
    constexpr u64 mask = 0x1fffe000;
    const u64 version = (hex_number_field(job[5], "", 4) & ~mask) | hex_number_field(submit[5], "", 4);
    job = with_item(job, 5, fmt::format("{:08x}", version));
  }
  talk.call("mining.set_difficulty", Json::array({share["difficulty"]}));
  talk.call("mining.notify", job);
  EXPECT_EQ(talk.jobs.back()->target.hex(), text_of(share["target"]));

  const u64 roll = load_le<u32>(hex_field(submit[2], "", 4).data());
  const Share found = share_of(talk.jobs.back(), roll, hex_number_field(submit[4], "", 4));
  EXPECT_EQ(to_hex(found.job->message(roll)), text_of(share["header"]).substr(0, 152) + "00000000");
  EXPECT_EQ(to_hex(found.digest), text_of(share["digest"]));
  EXPECT_TRUE(meets(found.digest, found.job->target));

  talk.client->submit(found, talk.now);
  EXPECT_EQ(Json::parse(talk.said())["params"].dump(),
            Json::array({submit[0], submit[1], submit[2], submit[3], submit[4]}).dump());
}

TEST(Transcripts, EveryAlgorithmRebuildsTheSharesThatAPoolAccepted) {
  std::set<std::string_view> replayed;
  for (const auto& file : std::filesystem::directory_iterator("tests/data/transcripts")) {
    if (file.is_directory()) continue;
    SCOPED_TRACE(file.path());
    const Json transcript = Json::parse_file(file.path());
    PoolSettings settings = settings_for(text_of(transcript["algo"]));
    settings.user = text_of(transcript["shares"][0]["submit"][0]);
    ASSERT_NE(settings.algorithm, nullptr);
    EXPECT_EQ(settings.algorithm->pool.difficulty_scale, transcript["scale"].integer());
    Talk talk(settings);
    talk.log_in(transcript["subscribe_result"]);
    for (const Json& share : transcript["shares"].items()) {
      replay_share(talk, share);
      replayed.insert(settings.algorithm->name);
    }
  }
  // No pool was found for these. gostd is gostcoin's hash with sha256d's merkle tree, and the others have sha256d's
  // rules.
  const std::set<std::string_view> unrecorded{"gostd", "sha256csm", "sha256q", "sha256t", "sha512256d"};
  for (const Algorithm* algorithm : all_algorithms()) {
    if (algorithm->pool.dialects != PoolRules().dialects || unrecorded.contains(algorithm->name)) continue;
    if (std::ranges::count(chain_algorithms(), algorithm) != 0) continue;  // twelve of them stand for all
    if (algorithm->dataset) continue;  // verthash's shares are judged by a mock, in tests/e2e
    EXPECT_TRUE(replayed.contains(algorithm->name)) << algorithm->name << " needs a file in tests/data/transcripts";
  }
}

TEST(Transcripts, APoolsOwnLinesWorkHoweverTheyAreCut) {
  const Json transcript = Json::parse_file("tests/data/transcripts/lyra2v2.json");
  std::string stream;
  for (const Json& item : transcript["wire"].items()) {
    if (item["from"].string() == "pool") stream += text_of(item["line"]) + "\r\n\n";
  }
  EXPECT_TRUE(rc::check([&] {
    Talk talk(settings_for("lyra2v2"));
    for (std::string_view rest = stream; !rest.empty();) {
      const std::string_view piece = rest.substr(0, *rc::gen::inRange<size_t>(1, 400));
      talk.client->receive(piece, talk.now);
      rest.remove_prefix(piece.size());
    }
    RC_ASSERT(talk.jobs.size() == 1U);
    RC_ASSERT(talk.jobs[0]->height == 132U);
    RC_ASSERT(to_hex(share_of(talk.jobs[0], 0, 0x661).digest) == text_of(transcript["shares"][0]["digest"]));
    RC_ASSERT(talk.log == std::vector<std::string>{"Stratum difficulty set to 0.008 (0.00003)"});
  }));
}

TEST(Jobs, OneForALongerHeaderIsRefusedWithTheCause) {
  Talk talk(settings_for("phi2"));
  talk.log_in();
  const Json job = Json::array({"1", std::string(64, '1'), std::string(128, '2'), "0102", "0304", Json::array(),
                                "20000000", "1a00ffff", "65000000", true});
  talk.call("mining.notify", job);
  EXPECT_TRUE(mentions(talk.log.back(),
                       "it is for a header of 144 bytes, and phi2 is supported only for coins with one of 80"));
  EXPECT_TRUE(talk.jobs.empty());
}

TEST(M7, TheWorkedExampleReplaysByteForByte) {
  const std::string parent = "8cabd2eb74ff58ddd40a4aad28c95f94c6861839692cc67aa63725564fcd936b";
  const std::string first = "d41f34b437d27f5e5c7cc0a1052b87342aa449f86b8c30f8d229725077372608";
  const std::string second = "2e1b07b3c9104587cd7ad9652dfcbc4920844603d05800b01b02fbf1e0fde8bb";
  Talk talk(settings_for("m7"));
  talk.log_in(Json::array({nullptr, "ff89", 2}));
  talk.call("mining.notify", Json::array({"7", parent, first, second, 1827302, "0001", "00000000578e351f", true}));
  const Share share = share_of(talk.jobs.at(0), 0x62ba, 0x6d7b);
  EXPECT_EQ(share.job->target.hex(), "0000ffff" + std::string(56, '0'));
  EXPECT_EQ(to_hex(share.job->message(0x62ba)),
            parent + first + second + "1f358e5700000000e6e11b0000000000ff89ba62000000000100");
  EXPECT_EQ(to_hex(share.digest), "449cb648dc0aca82620bafb40d668586b25a4f607a74fb58df78441477aa0000");
  talk.client->submit(share, talk.now);
  EXPECT_EQ(talk.said(),
            R"({"id":4,"method":"mining.submit","params":["WALLET.rig1","7","ba62","00000000578e351f","00006d7b"]})"
            "\n");
}

TEST(M7, ExtranoncesThatDoNotFitAreAClearError) {
  const std::string expected = "extranonce1 and extranonce2, of 4 and 4 bytes, do not fit the header's 4";
  EXPECT_TRUE(mentions(failure_of([] { Talk(settings_for("m7")).log_in(); }), expected));
  Talk talk(settings_for("m7"));
  talk.log_in(Json::array({nullptr, "ff89", 2}));
  EXPECT_TRUE(
      mentions(failure_of([&] { talk.call("mining.set_extranonce", Json::array({"01020304", 4})); }), expected));
}

TEST(Login, GoesStepByStepAndKeepsAnEarlyJob) {
  PoolSettings settings = settings_for("sha256d");
  settings.password = Secret(R"(c=BTC,"d"=8)");
  settings.protocol_dump = true;
  Talk talk(settings);
  EXPECT_EQ(talk.said(),
            fmt::format(R"({{"id":1,"method":"mining.subscribe","params":["{}"]}}{})", user_agent(), '\n'));
  talk.call("mining.notify", notify("early"));
  talk.hear(R"({"result":[["mining.notify","1"],"",8],"id":"1"})");
  EXPECT_EQ(Json::parse(talk.said())["params"], Json::array({"WALLET.rig1", settings.password.reveal()}));
  EXPECT_TRUE(talk.jobs.empty());
  talk.hear(R"({"id":2,"result":true})");
  EXPECT_TRUE(mentions(talk.said(), R"("method":"mining.extranonce.subscribe","params":[])"));
  EXPECT_EQ(talk.jobs.at(0)->id, "early");

  talk.call("client.show_message", Json::array({"you said " + settings.password.reveal() + "\x1b[2J\n"}));
  EXPECT_EQ(talk.log.back(), "Message from the pool: you said *** [2J ");
  for (const std::string& line : talk.log) EXPECT_FALSE(mentions(line, "c=BTC"));
}

TEST(Secrets, AServerThatRepeatsTheKeyInItsUrlIsMasked) {
  PoolSettings settings = settings_for("sha256d");
  settings.address = parse_pool_url("https://node.example/v1/0123456789abcdef/?token=fedcba9876543210").address;
  const SessionContext context(settings, 0, {});
  EXPECT_EQ(context.quote("v1: 0123456789abcdef and fedcba9876543210"), "v1: *** and ***");
}

TEST(Login, EachFailureNamesItsCause) {
  const auto after = [](std::initializer_list<std::string_view> lines) {
    return failure_of([&] {
      Talk talk;
      for (const std::string_view line : lines) talk.hear(line);
      talk.client->step(talk.now + 31);
    });
  };
  EXPECT_TRUE(mentions(after({R"({"id":1,"result":[0,"00",4]})", R"({"id":2,"result":false,"error":[24,"No!"]})"}),
                       "Stratum authentication failed: pool.example:3333 refused the login (No!)"));
  EXPECT_TRUE(mentions(after({R"({"id":1,"error":{"message":"no"}})"}), "refused the subscription (no)"));
  EXPECT_TRUE(mentions(after({R"({"id":1,"result":[0,"0g",4]})"}), "extranonce1 is not a string of hex"));
  EXPECT_TRUE(mentions(after({R"({"id":1,"result":[0,"00",4000000000]})"}), "size of extranonce2 is not"));
  EXPECT_TRUE(mentions(after({"HTTP/1.1 400 Bad Request"}), "write http://pool.example:3333"));
  EXPECT_TRUE(mentions(after({}), "did not answer the login within 30 s"));
}

class Mining : public testing::Test, public Talk {
 protected:
  Mining() {
    log_in();
    call("mining.notify", notify("a"));
  }

  bool is_sent(const JobPtr& job) {
    client->submit(share_of(job, 0, 0), now);
    return !said().empty();
  }
};

TEST_F(Mining, VerdictsAreReadInEveryPoolsShape) {
  const std::vector<std::tuple<std::string, Outcome, std::string>> cases{
      {R"("result":true,"error":null)", Outcome::accepted, ""},
      {R"("result":true)", Outcome::accepted, ""},
      {R"("result":true,"error":[20,"odd"])", Outcome::accepted, ""},
      {R"("result":null,"error":[23,"low difficulty share"])", Outcome::refused, "low difficulty share"},
      {R"("result":false,"error":[21,"Invalid job id",null])", Outcome::stale, "Invalid job id"},
      {R"("result":false,"error":{"code":21,"message":"job not found"})", Outcome::stale, "job not found"},
      {R"("result":false,"error":null,"reject-reason":"Above target")", Outcome::refused, "Above target"},
      {R"("result":false,"error":"Worker mismatch")", Outcome::refused, "Worker mismatch"},
      {R"("result":false,"error":null)", Outcome::refused, ""},
      {R"("result":"no")", Outcome::refused, "no"},
  };
  for (u64 nonce = 0; nonce < cases.size(); nonce++) client->submit(share_of(jobs[0], 0, nonce), now);
  for (size_t i = cases.size(); i-- > 0;) {  // out of order, and each twice
    const auto& [reply, outcome, reason] = cases[i];
    for (int repeat = 0; repeat < 2; repeat++) hear(fmt::format(R"({{"id":{},{}}})", 4 + i, reply));
    EXPECT_EQ(verdicts.back().share.nonce, i);
    EXPECT_EQ(verdicts.back().outcome, outcome) << reply;
    EXPECT_EQ(verdicts.back().reason, reason);
  }
  EXPECT_EQ(verdicts.size(), cases.size());
}

TEST_F(Mining, EveryShareGetsOneVerdictEvenWithoutAnAnswer) {
  const size_t count = 2 * ShareTraffic::max_waiting;
  for (u64 nonce = 0; nonce < count; nonce++) client->submit(share_of(jobs[0], 0, nonce), now);
  const size_t overflowed = verdicts.size();
  const auto sent = size_t(std::ranges::count(said(), '\n'));
  EXPECT_EQ(overflowed + sent + ShareTraffic::max_waiting, count);
  now += 31;
  call("mining.ping", {});
  client->step(now);
  hear(R"({"id":4,"result":true})");
  EXPECT_EQ(verdicts.size(), overflowed + sent);
  EXPECT_TRUE(verdicts.back().counts);
  client.reset();
  EXPECT_EQ(verdicts.size(), count);
  EXPECT_EQ(std::ranges::count(verdicts, Outcome::accepted, &Verdict::outcome), 0);
}

TEST_F(Mining, ALinkThatIsSilentAfterAShareIsDeadWhateverTheTimeout) {
  now += 1;
  submit(share_of(jobs[0], 0, 0));
  client->step(now + 29);
  EXPECT_TRUE(mentions(failure_of([&] { client->step(now + 31); }), "silent for 30 s after a share"));
}

TEST_F(Mining, AStalledPoolNeverHasMoreToReadThanNompTakes) {
  for (u64 nonce = 0; nonce < 240; nonce++) client->submit(share_of(jobs[0], 0, nonce), now);
  size_t answered = 0;
  for (std::string burst = said(); !burst.empty(); burst = said()) {
    EXPECT_LT(burst.size(), 10'240U);
    for (auto lines = std::ranges::count(burst, '\n'); lines > 0; lines--) answer(4 + answered++, R"("result":true)");
  }
  EXPECT_EQ(answered, 240U);
}

TEST_F(Mining, ABlockOnTheCurrentParentIsSentThoughItsJobWasWithdrawn) {
  call("mining.notify", notify("b", true));
  EXPECT_EQ(submit(share_with(jobs[0], 2)), 0U);
  EXPECT_NE(submit(share_with(jobs[0], 1e12)), 0U);
  call("mining.notify", notify("c", true, "65000000", '2'));
  EXPECT_EQ(submit(share_with(jobs[1], 1e12)), 0U);
}

TEST_F(Mining, OnlyACleanJobVoidsTheEarlierOnes) {
  call("mining.notify", notify("b", false));
  EXPECT_TRUE(is_sent(jobs[0]));
  call("mining.notify", notify("c", true));
  EXPECT_FALSE(is_sent(jobs[1]));
  EXPECT_EQ(verdicts.back().outcome, Outcome::stale);

  Talk other;
  other.log_in();
  other.call("mining.notify", notify("c"));
  EXPECT_FALSE(is_sent(other.jobs[0])) << "a job of another connection";
}

TEST(SubmitStale, SendsSharesOfWithdrawnJobsButNotOfEarlierBlocks) {
  PoolSettings settings = settings_for("sha256d");
  settings.submit_stale = true;
  Talk talk(settings);
  talk.log_in();
  for (const char parent : {'1', '2', '2'}) talk.call("mining.notify", notify("a", true, "65000000", parent));
  for (const JobPtr& job : talk.jobs) talk.client->submit(share_of(job, 0, 0), talk.now);
  EXPECT_EQ(talk.client->shares_in_flight(), 2U);
  EXPECT_EQ(talk.verdicts.at(0).share.job, talk.jobs[0]);
}

TEST_F(Mining, ANewDifficultyWaitsForTheNextJob) {
  call("mining.set_difficulty", Json::array({"0.5"}));
  ASSERT_EQ(jobs.size(), 1U);
  call("mining.notify", notify("b", false));
  EXPECT_EQ(jobs.at(1)->target, Target::from_difficulty(0.5));
  hear(R"({"method":"mining.set_difficulty","params":[36893488147419103232]})");
  ASSERT_EQ(jobs.size(), 2U);
  EXPECT_TRUE(is_sent(jobs[1]));
  call("mining.notify", notify("c"));
  EXPECT_EQ(jobs.at(2)->target, Target::from_difficulty(0x1p65));

  call("mining.set_target", Json::array({"00ff" + std::string(60, '0')}));
  call("mining.notify", notify("d"));
  EXPECT_EQ(jobs.back()->target.top_word(), 0x00ff0000U);
}

TEST_F(Mining, ARefusalShowsThatAPoolWantsAHigherDifficultyAtOnce) {
  const u64 id = submit(share_with(jobs[0], 2));
  // Even if the refusal comes first.
  hear(fmt::format(
      R"({{"id":{},"error":[26,"Low difficulty share"]}}{}{{"method":"mining.set_difficulty","params":[16]}})", id,
      '\n'));
  EXPECT_FALSE(verdicts.at(0).counts);
  client->step(now);
  EXPECT_EQ(jobs.at(1)->target, Target::from_difficulty(16));
  EXPECT_EQ(jobs[1]->identity, jobs[0]->identity) << "the same contents must not be searched again";
  EXPECT_FALSE(jobs[1]->clean);
  EXPECT_EQ(submit(share_with(jobs[0], 8)), 0U);

  connect();
  log_in();
  call("mining.notify", notify("a"));
  call("mining.set_difficulty", Json::array({4}));
  EXPECT_EQ(jobs.back()->difficulty, 4) << "it is remembered";
  answer(submit(share_with(jobs.back(), 5)), R"("error":[26,"Low difficulty share"])");
  EXPECT_TRUE(verdicts.back().counts);
}

TEST_F(Mining, ThatRefusalMayCallTheShareInvalid) {
  const u64 id = submit(share_with(jobs[0], 2));
  call("mining.set_difficulty", Json::array({16}));
  answer(id, R"("error":[20,"high-hash"])");
  EXPECT_TRUE(context.memory.raises_at_once);
}

TEST_F(Mining, SharesThatAreAlwaysTooLateCountAgainstThePool) {
  for (int i = 0; i < 10; i++) {
    const std::array ids{submit(share_with(jobs.back(), 1)), submit(share_with(jobs.back(), 2))};
    call("mining.notify", notify(std::to_string(i), false));
    for (const u64 id : ids) answer(id, i == 5 ? R"("result":true)" : R"("error":[21,"Job not found"])");
    EXPECT_EQ(verdicts.back().counts, i % 6 >= 3) << i;
  }
}

TEST_F(Mining, APoolMayHoldToAHigherDifficultyForOneJobMore) {
  call("mining.set_difficulty", Json::array({0.25}));
  for (const bool counts : {false, true}) {
    call("mining.notify", notify(counts ? "c" : "b", false));
    answer(submit(share_with(jobs.back(), 0.5)), R"("result":false,"reject-reason":"Above target")");
    EXPECT_EQ(verdicts.back().counts, counts);
  }
}

TEST_F(Mining, ADifficultyThatWasRoundedToZeroIsTheEasiestThatYiimpTakes) {
  hear(R"({"id":null,"method":"mining.set_difficulty","params":[0.000]})");
  call("mining.notify", notify("b"));
  EXPECT_EQ(jobs.back()->target.hex(), "0000" + std::string(60, 'f'));
}

TEST_F(Mining, ANewExtranonceMakesTheNextJobNewWork) {
  call("mining.set_extranonce", Json::array({"aabb", 2}));
  EXPECT_EQ(jobs.size(), 1U);
  call("mining.notify", notify("a", false));
  EXPECT_NE(jobs.at(1)->identity, jobs[0]->identity);
  for (const auto& [job, digits] : {std::pair(jobs[0], "01020000"), std::pair(jobs[1], "0102")}) {
    client->submit(share_of(job, 0x0201, 0), now);
    EXPECT_EQ(text_of(Json::parse(said())["params"][2]), digits);
  }
}

TEST_F(Mining, TheTimeRollsOnlyWhereExtranonce2IsTiny) {
  const auto submitted = [&](size_t size, const auto& roll_of) {
    call("mining.set_extranonce", Json::array({"aabb", size}));
    call("mining.notify", notify("a"));
    client->submit(share_of(jobs.back(), roll_of(*jobs.back()), 0), now);
    const Json params = Json::parse(said())["params"];
    return text_of(params[2]) + " " + text_of(params[3]);
  };
  const auto first = [](const Job& job) { return job.first_roll; };
  const auto last = [](const Job& job) { return job.end_roll - 1; };
  EXPECT_EQ(submitted(0, first), " 65000000");
  EXPECT_EQ(submitted(0, last), " 65000258");
  EXPECT_EQ(submitted(1, [](const Job& job) { return job.first_roll + 257; }), "01 65000001");
  EXPECT_EQ(submitted(2, last), "ffff 65000000");
  EXPECT_EQ(submitted(10, last), "feffffffffffffff0000 65000000");
}

TEST(Identity, EqualIdentitiesMeanEqualMessagesAndOthersNever) {
  EXPECT_TRUE(rc::check([] {
    const auto size = *rc::gen::inRange<size_t>(0, 4);
    Talk talk;
    talk.log_in(Json::array({nullptr, "aa", size}));
    for (int i = 0; i < 2; i++) {
      talk.call("mining.notify",
                notify("a", true, *rc::gen::element("65000000", "65000002"), *rc::gen::element('1', '2')));
    }
    const Job& a = *talk.jobs[0];
    const Job& b = *talk.jobs[1];
    const u64 roll = std::max(a.first_roll, b.first_roll) + *rc::gen::inRange<u64>(0, 300);
    RC_ASSERT((a.identity == b.identity) == (a.message(roll) == b.message(roll)));
  }));
}

TEST_F(Mining, CallsAreAnsweredWithTheCallersOwnId) {
  const auto answer = [&](std::string_view id, std::string_view method) {
    hear(fmt::format(R"({{"id":{},"method":"{}","params":["1"]}})", id, method));
    return std::string(trimmed(said()));
  };
  EXPECT_EQ(answer("42", "mining.ping"), R"({"id":42,"result":"pong","error":null})");
  EXPECT_EQ(answer(R"("q")", "client.get_algo"), R"({"id":"q","result":"sha256d","error":null})");
  EXPECT_TRUE(mentions(answer("0", "client.get_version"), R"({"id":0,"result":"warpminer/)"));
  EXPECT_EQ(answer("5", "client.show_message"), R"({"id":5,"result":true,"error":null})");
  EXPECT_EQ(answer("6", "client.dance"), R"({"id":6,"result":null,"error":[20,"Not supported",null]})");
  EXPECT_EQ(answer("null", "client.dance"), "");
  EXPECT_EQ(answer("7", "mining.set_difficulty"), "");
}

std::string redirect(std::string_view from, std::string_view params, Redirects allowed = Redirects::domain) {
  PoolSettings settings = settings_for("sha256d");
  settings.address = parse_pool_url(from).address;
  settings.redirects = allowed;
  Talk talk(settings);
  try {
    talk.call("client.reconnect", Json::parse(params));
  } catch (const Redirect& order) {
    return fmt::format("{} after {}", order.address.url(), order.wait_seconds);
  }
  return talk.log.at(0);
}

TEST(Reconnect, ChangesHostAndPortButNeverDropsTls) {
  const auto anywhere = [](const char* params) {
    return redirect("stratum+ssl://pool.example:3333", params, Redirects::any);
  };
  EXPECT_EQ(anywhere("[]"), "stratum+ssl://pool.example:3333 after 0");
  EXPECT_EQ(anywhere(R"(["b.example","3334",2])"), "stratum+ssl://b.example:3334 after 2");
  EXPECT_EQ(anywhere(R"(["::1",1,1e99])"), "stratum+ssl://[::1]:1 after 60");
  for (const char* bad : {R"(["stratum+tcp://b.example",1])", R"(["u@b.example",1])", R"([7])", R"(["b",65536])"}) {
    EXPECT_TRUE(mentions(anywhere(bad), "Ignoring client.reconnect")) << bad;
  }
}

TEST(Reconnect, StaysWithinThePoolsDomain) {
  const std::vector<std::tuple<std::string, std::string, bool>> cases{
      {"eu.pool.example", "us.pool.example", true},
      {"pool.example", "A.b.POOL.example.", true},
      {"eu.pool.co.uk", "us.pool.co.uk", true},
      {"192.0.2.1", "192.0.2.1", true},
      {"localhost", "localhost", true},
      {"pool.example", "thief.example", false},
      {"pool.example", "pool.example.thief.example", false},
      {"pool.example", "notpool.example", false},
      {"pool.co.uk", "thief.co.uk", false},
      {"pool.duckdns.org", "thief.duckdns.org", false},
      {"192.0.2.1", "198.51.2.1", false},
      {"localhost", "127.0.0.1", false},
      {"[2001:db8::1]", "2001:db8::2", false},
  };
  for (const auto& [from, to, followed] : cases) {
    const std::string outcome = redirect(fmt::format("stratum+tcp://{}:1", from), Json::array({to, 2}).dump());
    EXPECT_TRUE(mentions(outcome, followed ? ":2 after 0" : "add --redirects any")) << from << " to " << to;
  }
  EXPECT_TRUE(mentions(redirect("stratum+tcp://a.example:1", R"(["a.example",2])", Redirects::none), "Not moving"));
  EXPECT_TRUE(mentions(redirect("stratum+tcp://a.example:1", "[]", Redirects::none), "after 0"));
}

TEST_F(Mining, AMalformedMessageGetsOneLineAndChangesNothing) {
  const auto job_with = [](size_t index, const Json& item) {
    return Json::object({{"method", "mining.notify"}, {"params", with_item(notify("b"), index, item)}}).dump();
  };
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"({"id":4,"result":tr)", "not valid JSON"},
      {"\xff\x1b[2J", "not valid JSON"},
      {std::string(5000, '['), "not valid JSON"},
      {"[1,2]", "not a JSON object"},
      {R"({"method":"mining.notify"})", "id is not a string"},
      {job_with(0, std::string(2000, 'a')), "id is not a string"},
      {job_with(1, "00"), "previous hash has 1 bytes, not 32"},
      {job_with(2, "abc"), "first part is not a string of hex"},
      {job_with(3, 7), "second part is not a string of hex"},
      {job_with(4, "none"), "branches are not a list"},
      {job_with(4, Json::array({std::string(64, 'z')})), "a merkle branch is not"},
      {job_with(7, 1694498816), "the time is not"},
      {R"({"method":"mining.set_difficulty","params":[-1]})", "not a positive number"},
      {R"({"method":"mining.set_difficulty","params":["nan"]})", "not a positive number"},
      {R"({"method":"mining.set_difficulty","params":{"0":1}})", "not a positive number"},
      {R"({"method":"mining.set_target","params":["ff"]})", "64 hex digits"},
  };
  for (const auto& [line, cause] : cases) {
    now += 10;
    log.clear();
    hear(line);
    ASSERT_EQ(log.size(), 1U) << line;
    EXPECT_TRUE(mentions(log[0], cause));
    EXPECT_EQ(log[0], printable(log[0], 1000));
  }
  EXPECT_EQ(jobs.size(), 1U);
  EXPECT_TRUE(is_sent(jobs[0]));
}

TEST(Limits, WhatNeverEndsEndsTheConnection) {
  const auto repeating = [](const std::string& bytes, double seconds_apart = 0) {
    Talk talk;
    talk.log_in();
    const std::string failure = failure_of([&] {
      for (int i = 0; i < 2500; i++) {
        talk.client->receive(bytes, talk.now += seconds_apart);
        talk.client->step(talk.now);
      }
    });
    EXPECT_LT(talk.log.size(), 50U);
    return failure;
  };
  const std::string message = "{\"method\":\"client.show_message\",\"params\":[\"hello\"]}\n";
  EXPECT_TRUE(mentions(repeating(std::string(1000, 'a')), "longer than 1 MB"));
  EXPECT_TRUE(mentions(repeating("junk\n"), "keeps sending malformed messages"));
  EXPECT_TRUE(mentions(repeating("\n"), "floods"));
  EXPECT_TRUE(mentions(repeating("{\"id\":99,\"result\":true}\n"), "floods"));
  EXPECT_TRUE(mentions(repeating(message), "floods"));
  EXPECT_EQ(repeating(message, 0.02), "no failure");
  EXPECT_TRUE(mentions(repeating(" ", 1), "was silent for 300 s")) << "a trickle that makes no line";
  const std::string ping = fmt::format("{{\"id\":\"{}\",\"method\":\"mining.ping\"}}\n", std::string(100'000, 'a'));
  EXPECT_TRUE(mentions(repeating(ping, 1), "does not read"));
}

TEST(Addresses, PunctuationInALoginStaysInTheLogin) {
  const PoolUrl url = parse_pool_url(" Stratum+TCP://WALLET.rig1/ops@mail.example:c=BTC,d=8@127.0.0.1:3333\r\n");
  EXPECT_EQ(url.user, "WALLET.rig1/ops@mail.example");
  EXPECT_EQ(url.password, Secret("c=BTC,d=8"));
  EXPECT_EQ(url.address.url(), "stratum+tcp://127.0.0.1:3333");
  EXPECT_EQ(parse_pool_url("[::1]:8332/wallet/a").address.url(), "http://[::1]:8332/********");
  EXPECT_EQ(parse_pool_url("https://a.example?key=1").address.http_url(), Secret("https://a.example:443/?key=1"));
  for (const char* suffix : {"#xnsub", "/#xnsub", "/"}) {
    EXPECT_EQ(parse_pool_url(std::string("stratum+tcp://a.example:1") + suffix).address.url(),
              "stratum+tcp://a.example:1");
  }
  EXPECT_EQ(parse_proxy("socks5h://u:p@proxy.example").url(), "socks5h://proxy.example:1080");
}

TEST(Addresses, MistakesAreNamed) {
  for (const auto& [url, cause] : std::vector<std::pair<std::string, std::string>>{
           {"stratum+tcp://WALLET@127.0.0.1:3333/rig1/ops@mail.example", "-u"},
           {"stratum+tpc://a:1", "'stratum+tpc://': use stratum+tcp://"},
           {"stratum+tcp://a", "no port"},
           {"stratum+tcp://a:99999", "1 to 65535"},
           {"stratum+tcp://:1", "no host"},
           {"stratum+tcp://a b:1", "not a host name"},
       }) {
    const std::string& text = url;
    EXPECT_TRUE(mentions(failure_of<std::invalid_argument>([&] { parse_pool_url(text); }), cause));
  }
}

TEST(Text, AnyBytesBecomeValidJsonAndOneHarmlessLine) {
  EXPECT_EQ(printable("a\x1b[0m\xc2\x9b\xe2\x80\xae\xc3\xa9\xff"), "a [0m  \xc3\xa9\xef\xbf\xbd");  // NOLINT(*-bidi*)
  EXPECT_TRUE(rc::check([](const std::string& bytes) {
    const std::string line = printable(bytes, 20);
    RC_ASSERT(line.size() <= 23U && line == valid_utf8(line));
    RC_ASSERT(std::ranges::none_of(line, [](char c) { return u8(c) < 0x20 || c == 0x7f; }));
    RC_ASSERT(Json::parse(Json(bytes).dump()).string() == valid_utf8(bytes));
  }));
}

}  // namespace
}  // namespace warpminer
