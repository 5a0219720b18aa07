// Ergo's dialect, and its nodes' candidates.
#include "stratum/dialects/ergo.hpp"

#include "tests/stratum/talk.hpp"

namespace warpminer {
namespace {

const Json ergo_blocks = Json::parse_file("tests/data/vectors/autolykos2.json")["real"];
const std::string b_of_network = text_of(ergo_blocks[4]["b"]);
constexpr std::string_view b_of_share = "26959535291011309493156476344723991336010898738574164086137773096960";

Digest digest_of_number(const Target& number) {
  const Bytes bytes = *from_hex(number.hex());
  return {bytes.rbegin(), bytes.rend()};
}

class ErgoPool : public testing::Test, public Talk {
 protected:
  ErgoPool() : Talk(settings_for("autolykos2")) { log_in(Json::array({nullptr, "CAc7", 6})); }

  // Both are JSON.
  void job(std::string_view height, std::string_view b) {
    hear(fmt::format(R"({{"method":"mining.notify","params":["j",{},"{}","","",4,{},"",false]}})", height,
                     text_of(ergo_blocks[4]["input"]), b));
  }
};

TEST_F(ErgoPool, ADigestMustBeLessThanBWhichIsReadExactlyFromAStringOrANumber) {
  for (const Json& block : ergo_blocks.items()) {
    for (const std::string& b : {block["b"].dump(), text_of(block["b"])}) {
      job("7", b);
      const Target largest = *Target::from_hex(text_of(block["target"]));
      EXPECT_TRUE(meets(digest_of_number(largest), jobs.back()->target));
      EXPECT_FALSE(meets(digest_of_number(ergo::read_bound(block["b"])), jobs.back()->target));
      EXPECT_EQ(ergo::read_bound(block["b"]).words[7], largest.words[7] + 1);
    }
  }
}

TEST_F(ErgoPool, TheDifficultyMultipliesOnlyTheNetworksB) {
  call("mining.set_difficulty", Json::array({4e9}));
  job("7", b_of_share);
  EXPECT_EQ(jobs.back()->target.hex(), "00000000ffff" + std::string(52, '0'));
  EXPECT_FALSE(jobs.back()->network_target);

  job("7", b_of_network);
  call("mining.set_difficulty", Json::array({65536}));
  EXPECT_EQ(jobs.back()->target.hex(), "000000022efe349290989e6aa0a4cb522ee8c77166608fc051f9fc426b590000");
  EXPECT_TRUE(
      Share({.job = jobs.back(), .digest = digest_of_number(*Target::from_hex(text_of(ergo_blocks[4]["digest"])))})
          .is_block());
}

TEST_F(ErgoPool, AnotherHeightVoidsEarlierJobsAndHasNoncesOfItsOwn) {
  for (const char* height : {"7", "7", "\"8\"", "6"}) job(height, b_of_share);
  ASSERT_EQ(jobs.size(), 4U);
  EXPECT_TRUE(!jobs[1]->clean && jobs[2]->clean && jobs[3]->clean);
  EXPECT_EQ(jobs[2]->epoch, 8U);
  EXPECT_EQ(jobs[1]->identity, jobs[0]->identity);
  EXPECT_NE(jobs[2]->identity, jobs[0]->identity);
  EXPECT_EQ(submit(share_with(jobs[2], 1e10)), 0U);
}

TEST_F(ErgoPool, ThePrefixKeepsItsCaseAndANewOneHoldsFromTheNextJob) {
  job("7", b_of_share);
  call("mining.set_extranonce", Json::array({"00ff00ff", 4}));
  job("7", b_of_share);
  EXPECT_EQ(std::pair(jobs[1]->first_nonce, jobs[1]->last_nonce),
            std::pair(0x00ff00ff00000000UL, 0x00ff00ffffffffffUL));
  client->submit({.job = jobs[0], .nonce = jobs[0]->first_nonce + 10, .digest = share_with(jobs[0], 1e10).digest}, now);
  EXPECT_TRUE(mentions(said(), R"(["WALLET.rig1","j","00000000000a","undefined","CAc700000000000a"])"));
}

TEST_F(ErgoPool, AnAbsurdHeightOrBIsSkippedWithItsCause) {
  for (const char* height : {"-1", "0", "1.5", "null", "\"0x10\"", "18446744073709551616", "2147483647"}) {
    job(height, b_of_share);
    EXPECT_TRUE(mentions(log.back(), "the height is")) << height;
    now += 10;
  }
  const char* too_large = "115792089237316195423570985008687907853269984665640564039457584007913129639936";
  for (const char* b : {"0", "\"\"", "-5", "2.7e67", "\"ff\"", "null", too_large}) {
    job("7", b);
    EXPECT_TRUE(mentions(log.back(), "b is not a whole decimal number")) << b;
    now += 10;
  }
  EXPECT_TRUE(jobs.empty());
}

TEST(ErgoNode, ACandidateMustPayTheAddressThatIsNamed) {
  constexpr const char* address = "9fRAWhdxEsTcdb8PhGNrZfwqa65zfkuYHAMmkQLcic1gdLSV5vA";
  Json fields = Json::object({{"msg", ergo_blocks[4]["input"]},
                              {"b", b_of_network},
                              {"h", 1795072},
                              {"pk", "02764ea2b0b9b06b5730a4257bba71fd7797eb1ec12bc3ae6025a01d7fba53830e"}});
  PoolSettings settings = settings_for("autolykos2");
  const auto objection = [&] {
    return failure_of<std::invalid_argument>([&] { ergo::Candidate(fields, settings, false); });
  };
  EXPECT_EQ(ergo::Candidate(fields, settings, false).payee, address);
  EXPECT_EQ(ergo::Candidate(fields, settings, true).payee.front(), '3');
  settings.user = fmt::format("{}.rig", address);
  EXPECT_EQ(objection(), "no failure");
  settings.user[5] = 'x';
  EXPECT_TRUE(mentions(objection(), fmt::format("pays {}, not 9fRAWx", address)));
  fields.set("pk", nullptr);
  EXPECT_TRUE(mentions(objection(), "does not tell whether it pays"));
}

}  // namespace
}  // namespace warpminer
