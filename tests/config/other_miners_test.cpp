#include <gtest/gtest.h>

#include <algorithm>
#include <regex>

#include "base/json.hpp"
#include "tests/config/parsing.hpp"

namespace warpminer {
namespace {

// Most of them are for algorithms that we lack, which would hide the rest of the line.
Words with_our_algorithm(const Json& entry) {
  if (entry.contains("config")) return split(file(entry["config"].set("algo", "scrypt").dump()));
  Words words;
  for (const Json& item : entry["args"].items()) {
    const std::regex name(!words.empty() && words.back() == "-a" ? "^()[^:]+" : "^(--algo=)[^:]+");
    words.push_back(std::regex_replace(std::string(*item.string()), name, "$1scrypt"));
  }
  return words;
}

TEST(PublishedSettings, AreTakenOrRefusedWithTheCure) {
  const Json entries = Json::parse_file("tests/data/published-settings.json");
  ASSERT_GT(entries.size(), 50U);
  for (const Json& entry : entries.items()) {
    SCOPED_TRACE(entry.dump());
    try {
      const Words notices = parse(with_our_algorithm(entry)).notices;
      EXPECT_FALSE(entry.contains("refused"));
      ASSERT_EQ(notices.size(), entry.contains("notice") ? 1U : 0U);
      for (const std::string& notice : notices) EXPECT_TRUE(has(notice, std::string(*entry["notice"].string())));
    } catch (const UsageError& error) {
      EXPECT_TRUE(has(error.what(), std::string(entry["refused"].string().value_or("no error"))));
    }
  }
}

TEST(OtherMiners, OptionsWithoutEffectGetOneNotice) {
  const std::string all =
      "--coinbase-sig x --segwit --donate 1 --donation 1 --no-donation --eco --hwmonitor --no-cpu-verify -g 2 -X 20 -C "
      "--broken-neo-wallet -H 2 --loop-pools --randomize --hash-meter --bell --stratum-keepalive --verify "
      "--single-memory 1 -v 8 --no-getwork";
  const Words notices = parse(pool + all).notices;
  ASSERT_EQ(notices.size(), 1U);
  EXPECT_EQ(std::ranges::count(split(notices[0]), true, [](const std::string& word) { return word.starts_with("--"); }),
            22);
  EXPECT_EQ(parse(pool + all + " --print-config").text, parse(pool + "--print-config").text);
}

TEST(OtherMiners, OptionsAndValuesActAsOurs) {
  const std::pair<std::string, std::string> cases[]{
      {"--no-redirect", "--redirects none"},
      {"-e", "--no-extranonce"},
      {"--logfile log", "--log-file log"},
      {file(R"({"protocol": true, "no-redirect": false})"), "-P"},
      {"--gpu-engine 1400 --gpu-memclock 5000", "--lock-cclock 1400 --lock-mclock 5000"},
      {"--tlimit 80", "--max-temp 80"},
      {"--tlimit 80,0,75", "--max-temp 75"},
      {"--max-temp 70 --tlimit 80", "--max-temp 70"},
      {"--tlimit 70 --max-temp 80 --resume-temp 75", "--max-temp 70 --resume-temp 70"},
      {file(R"({"cpu-affinity": -1, "shares-limit": -1, "max-diff": -1, "max-rate": -1, "time-limit": -5})"), ""},
      {"--max-temp -1 --resume-temp -1 --resume-diff -1 --resume-rate -1", ""},
      {"--max-rate 5GH/s --resume-rate 10MH", "--max-rate 5G --resume-rate 10M"},
      {"-N 0 --max-log-rate -1", "-N 1 --max-log-rate 0"},
      {"-i auto,20", "-i _,20"},
      {"-o stratum+tcps://b.example:2", "-o stratum+ssl://b.example:2"},
      {"-a scrypt:1024", "-a scrypt"},
      {"-a scrypt:0", "-a scrypt"},
  };
  for (const auto& [theirs, ours] : cases) {
    EXPECT_EQ(parse("--print-config " + pool + theirs).text, parse("--print-config " + pool + ours).text) << theirs;
  }
  EXPECT_TRUE(has(parse(pool + "--tlimit 80,75").notices.at(0), "every card pauses above 75 C"));
}

TEST(OtherMiners, OptionsThatMustNotBeIgnoredAreRefused) {
  for (const std::string flag : {"--param-n", "--param-r", "--param-key", "--key", "--nfactor", "-K"}) {
    EXPECT_TRUE(has(error_of(pool + flag + " 8"), "this changes the hash")) << flag;
  }
  EXPECT_TRUE(has(error_of("-a bmw -o http://node:1 --no-getwork"), "Add --coinbase-addr"));
  EXPECT_TRUE(has(error_of(pool + "--gpu-clock +100"), "An offset goes in --cclock"));
}

}  // namespace
}  // namespace warpminer
