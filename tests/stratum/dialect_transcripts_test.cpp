// Whole conversations, in the dialects that do not build Bitcoin's header.
#include <filesystem>
#include <set>

#include "stratum/fields.hpp"
#include "tests/stratum/talk.hpp"

namespace warpminer {
namespace {

// Checks that the job is the transcript's, and returns the share that it tells of.
Share share_in(const Json& transcript, const JobPtr& job) {
  const Algorithm& algorithm = *job->algorithm;
  Share share{.job = job,
              .nonce = hex_number_field(transcript["nonce"], "", 8),
              .digest = algorithm.layout.notation->parse_digest(text_of(transcript["digest"])),
              .proof = from_hex(text_of(transcript["mix"])).value()};
  EXPECT_EQ(job->message(0), algorithm.layout.parse(text_of(transcript["input"])));
  EXPECT_EQ(job->nonce, algorithm.layout.nonce_fields.front());
  const u64 height = u64(transcript["height"].integer().value_or(0));
  EXPECT_EQ(job->epoch, epoch_at(height, algorithm));
  EXPECT_EQ(job->height.value_or(height), height);
  EXPECT_TRUE(meets(share.digest, job->target));
  return share;
}

void replay(const Json& transcript) {
  PoolSettings settings = settings_for(text_of(transcript["algo"]));
  settings.dialect = text_of(transcript["dialect"]);
  settings.user = text_of(transcript["user"]);
  settings.password = Secret(text_of(transcript["password"]));
  Talk talk(settings);
  for (const Json& item : transcript["wire"].items()) {
    std::string line = item["message"].dump();
    if (item["from"].string() == "pool") {
      talk.hear(line);
      continue;
    }
    if (talk.client->output().empty()) talk.client->submit(share_in(transcript, talk.jobs.at(0)), talk.now);
    if (const size_t at = line.find("AGENT"); at != std::string::npos) {
      line = fmt::format("{}{}{}", line.substr(0, at), user_agent(), line.substr(at + 5));
    }
    EXPECT_EQ(Json::parse(talk.client->output()), Json::parse(line)) << talk.client->output();
    talk.client->sent(talk.client->output().size());
  }
  EXPECT_EQ(talk.said(), "");
  EXPECT_EQ(talk.verdicts.at(0).outcome, Verdict::Outcome::accepted);
}

TEST(Transcripts, EveryOtherDialectSaysWhatItsPoolsExpect) {
  std::set<std::string, std::less<>> replayed{"bitcoin", "cryptonite", "quantus", "xelis"};  // by tests of their own
  for (const auto& file : std::filesystem::directory_iterator("tests/data/transcripts/dialects")) {
    SCOPED_TRACE(file.path());
    const Json transcript = Json::parse_file(file.path());
    replay(transcript);
    replayed.insert(text_of(transcript["dialect"]));
  }
  for (const Algorithm* algorithm : all_algorithms()) {
    for (const std::string_view dialect : algorithm->pool.dialects) EXPECT_TRUE(replayed.contains(dialect)) << dialect;
  }
}

// It is too short to be masked wherever it occurs.
TEST(Dialects, NoneDumpsThePassword) {
  for (const char* algorithm : {"kawpow", "ethash", "progpowz", "octopus", "karlsenhashv2", "quantus", "xelishashv3"}) {
    PoolSettings settings = settings_for(algorithm);
    settings.password = Secret("p!w");
    settings.protocol_dump = true;
    Talk talk(settings);
    if (talk.client->output().find("p!w") == std::string_view::npos) {
      talk.hear(Json::object({{"id", 1}, {"result", Json::array({"", "00", 1, std::string(64, '0')})}}).dump());
    }
    EXPECT_TRUE(mentions(talk.said(), "p!w"));
    EXPECT_TRUE(mentions(talk.log.back(), "***"));
    EXPECT_FALSE(mentions(talk.log.back(), "p!w"));
  }
}

}  // namespace
}  // namespace warpminer
