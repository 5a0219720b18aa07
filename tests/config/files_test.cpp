#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <sys/stat.h>

#include <filesystem>
#include <fstream>

#include "config/relaxed_json.hpp"
#include "tests/config/parsing.hpp"

namespace warpminer {
namespace {

TEST(SampleFiles, Classic) {
  const auto [settings, notices, text] = parse(sample("01-classic"));
  EXPECT_EQ(notices, Words());
  EXPECT_EQ(settings.pools.at(0).algorithm->name, "lyra2v2");
  EXPECT_EQ(settings.pools[0].password, Secret("c=MONA,d=64"));
  EXPECT_EQ(settings.cards.for_cards(1)[0].batch, 1572864U);
  EXPECT_EQ(settings.api.text, (Endpoint{"127.0.0.1", 4068}));

  const Invocation overridden = parse("-i 19 " + sample("01-classic"));
  EXPECT_EQ(overridden.settings.cards.for_cards(1)[0].batch, 524288U);
  ASSERT_EQ(overridden.notices.size(), 1U);
  EXPECT_TRUE(has(overridden.notices[0], "\"intensity\" is overridden"));
  EXPECT_EQ(parse("-i 20.50 " + sample("01-classic")).notices, Words());
}

TEST(SampleFiles, AllStrings) {
  const Settings s = parse(sample("02-all-strings")).settings;
  EXPECT_EQ(logins(sample("02-all-strings")), "exampleuser.rig2:pa:ss@127.0.0.1 ");
  EXPECT_EQ(s.algorithm->name, "lyra2v2");
  EXPECT_EQ(s.devices.at(0).index, 1U);
  const auto cards = s.cards.for_cards(2);
  EXPECT_EQ(cards[0].batch, 655360U);
  EXPECT_EQ(cards[0].power_limit_watts, 150);
  EXPECT_EQ(cards[1].batch, 1048576U);
  EXPECT_EQ(cards[1].power_limit_watts, 120);
  EXPECT_EQ(s.pools[0].retries, -1);
  EXPECT_EQ(s.pools[0].retry_pause, 10);
  EXPECT_EQ(s.temperature.pause, 78);
  EXPECT_EQ(s.api.text.port, 0);
  EXPECT_TRUE(s.log.quiet && !s.log.color);
}

TEST(SampleFiles, NotepadAndComments) {
  const Invocation notepad = parse(sample("03-notepad-bom-crlf"));
  EXPECT_EQ(notepad.notices, Words());
  EXPECT_EQ(notepad.settings.algorithm->name, "allium");

  EXPECT_EQ(logins(sample("04-comments-trailing-comma")), "mExampleWallet444:x/*y*/,}@max.pool.example ");
  const Settings s = parse(sample("04-comments-trailing-comma")).settings;
  EXPECT_EQ(s.pools[0].difficulty_multiplier, 2);
  EXPECT_EQ(s.cards.for_cards(1)[0].batch, 1U << 29);
}

TEST(SampleFiles, FailoverAndRotation) {
  EXPECT_EQ(logins(sample("05-failover")),
            "ZExampleWallet555.shed:x@127.0.0.1 ZExampleWallet555.shed:x@127.0.0.1 "
            "exampleuser.shed:1234@127.0.0.1 exampleuser.shed:1234@127.0.0.1 ");
  auto pools = parse(sample("05-failover")).settings.pools;
  EXPECT_TRUE(pools.at(0).disabled && !pools.at(1).disabled);
  EXPECT_EQ(std::tuple(pools[1].retries, pools[1].retry_pause, pools[1].timeout), std::tuple(-1, 5, 150));
  EXPECT_EQ(pools.at(3).name, "");

  EXPECT_EQ(logins(sample("06-rotation")), "GExampleWallet666:c=GRLC@127.0.0.1 ops@mail.example:x@127.0.0.1 ");
  const Settings s = parse(sample("06-rotation")).settings;
  EXPECT_EQ(s.pools.at(0).algorithm->name, "allium");
  EXPECT_EQ(s.pools.at(1).algorithm->name, "lyra2v2");
  EXPECT_EQ(std::tuple(s.pools[0].time_limit, s.pools[1].time_limit, s.pools[1].timeout), std::tuple(20, 30, 45));
  EXPECT_EQ(s.time_limit_seconds, 0);
}

TEST(SampleFiles, Typos) {
  const auto [settings, notices, text] = parse(sample("07-typos"));
  ASSERT_EQ(notices.size(), 2U);
  EXPECT_TRUE(has(notices[0], "\"intesity\" (did you mean intensity?)"));
  EXPECT_EQ(settings.temperature.pause, 75);
  EXPECT_TRUE(has(notices[1], "no effect here: --launch-config"));
  EXPECT_EQ(settings.devices.size(), 2U);
  EXPECT_EQ(settings.api.text.port, 4068);
}

TEST(Keys, AreReadInAnyCaseAndWithUnderscores) {
  const Invocation read = parse(file(R"({"ALGO": "bmw", "Max_Temp": 75, "_proxy": "p:1", "_usr": 1,
      "Pools": [{"URL": "stratum+tcp://a:1", "User ": "w", "pool_algo": "m7"}]})"));
  EXPECT_EQ(read.notices, Words());
  EXPECT_EQ(read.settings.temperature.pause, 75);
  const PoolSettings& only = read.settings.pools.at(0);
  EXPECT_TRUE(only.user == "w" && only.algorithm->name == "m7" && !only.proxy);
  EXPECT_TRUE(has(error_of(pool + file(R"({"max-temp": 70, "max_temp": 80})")), "\"max-temp\" is there twice"));
}

TEST(Keys, ThatAreRepeatedAreRefusedIfTheyGuardAndElseNamed) {
  for (const char* text : {R"({"cards": [{"match": "3070", "plimit": 130}], "cards": [{"plimit": 110}]})",
                           R"({"cards": [{"max-temp": 75, "match": "a\",", "max-temp": 95,}]})",
                           R"({"cards": [{"match": "0", "match": "1", "plimit": 100}]})",
                           R"({"pools": [{"url": "stratum+tcp://a:1", "pool-user": "a", "pool-user": "b"}]})"}) {
    EXPECT_TRUE(has(error_of(pool + file(text)), "is there twice")) << text;
  }
  EXPECT_TRUE(has(error_of(pool + R"( --cards [{"plimit":100,"plimit":200}])"), "is there twice"));

  const Invocation read =
      parse(pool + file(R"({"_a": 1, "_a": [{"user": 1, "user": 2}], "fan": [50,60], "fan": [50, /**/ 60],
      "cards": [{"match": "0", "plimit": 100}, {"match": "1", "plimit": 200}], "statsavg": 5,
      "statsavg": 9})"));
  ASSERT_EQ(read.notices.size(), 1U);
  EXPECT_TRUE(has(read.notices[0], "line 3: \"statsavg\" is there twice"));
}

TEST(Keys, DoNotShowAUrlThatIsInTheWrongPlace) {
  for (const std::string key : {"on-event", "notify-test", "max-temp", "plimit"}) {
    const std::string error = error_of(pool + file("{\"" + key + R"(": "https://hooks.example/TOKEN"})"));
    EXPECT_TRUE(has(error, key) && !has(error, "TOKEN")) << error;
  }
}

TEST(Keys, ThatNearlyNameAGuardAreRefused) {
  const auto at_top = [](const std::string& key) { return pool + file("{\"" + key + "\": 1}"); };
  const auto in_entry = [](const std::string& key) {
    return pool + file(R"({"pools": [{"url": "b", ")" + key + "\": 1}]}");
  };
  const std::pair<std::string, std::string> cases[]{
      {"usr", "user"},       {"usrname", "user"},    {"wallet", "user"},        {"passwd", "pass"},
      {"proxi", "proxy"},    {"algorithms", "algo"}, {"cookie", "cookie-file"}, {"coinbase-address", "coinbase-addr"},
      {"tlspin", "tls-pin"}, {"login", "user"},
  };
  for (const auto& [typed, meant] : cases) {
    const std::string cure = "unknown key \"" + typed + "\" (did you mean " + meant + "?). Correct it";
    EXPECT_TRUE(has(error_of(at_top(typed)), cure));
    EXPECT_TRUE(has(error_of(in_entry(typed)), cure));
  }
  for (const char* key :
       {"maxtemp", "max temp", "--max-temp", "plimt", "power_limit", "fans", "device", "pols", "http-tokn", "cclok"}) {
    EXPECT_TRUE(has(error_of(at_top(key)), "Correct it")) << key;
  }
  EXPECT_TRUE(has(error_of(in_entry("max-temp")), "max-temp belongs at the top level"));
  for (const char* key : {"comment", "note", "path", "port", "rig", "quite", "intesity"}) {
    EXPECT_TRUE(has(parse(at_top(key)).notices.at(0), "ignoring the unknown key"));
    EXPECT_TRUE(has(parse(in_entry(key)).notices.at(0), "ignoring the unknown key"));
  }

  std::string many = "{";
  for (int i = 0; i < 30; i++) many += "\"remark " + std::to_string(i) + "\": 1, ";
  EXPECT_TRUE(has(error_of(pool + file(many + "\"usr\": 1}")), "Correct it"));
}

TEST(Outputs, AreNeverInputs) {
  namespace fs = std::filesystem;
  const std::string folder = testing::TempDir() + "config-outputs-" + std::to_string(getpid()) + "/";
  fs::create_directory(folder);
  std::ofstream(folder + "rig.1") << R"({"pools": [{"url": "node", "cookie-file": ")" << folder << R"(cookie"}]})";
  fs::create_symlink("rig.1", folder + "soft");
  fs::create_hard_link(folder + "rig.1", folder + "hard");
  const std::string line = "--benchmark -c " + folder + "rig.1 ";
  for (const std::string flag : {"--json ", "--log-file "}) {
    for (const char* name : {"rig.1", "./rig.1", "soft", "hard"}) {
      EXPECT_TRUE(has(error_of(line + flag + folder + name), "which is the config file")) << flag << name;
    }
    EXPECT_TRUE(has(error_of(line + flag + folder + "cookie"), "which is the file of --cookie-file"));
    EXPECT_EQ(error_of(line + flag + folder + "new"), "no error");
  }
  EXPECT_TRUE(has(error_of(line + "--log-file " + folder + "rig"), "rig.1, which is the config file"));
  EXPECT_TRUE(has(error_of("--benchmark --json new --log-file ./new"), "which is the file of --log-file"));
  EXPECT_EQ(error_of("--benchmark --json /dev/null --log-file /dev/null"), "no error");
  fs::remove_all(folder);
}

TEST(Reload, RefusesAPipeWithoutWaitingForItsWriter) {
  const std::string path = testing::TempDir() + "config-pipe-" + std::to_string(getpid());
  ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
  const auto reload = [](const std::string& line) {
    parse_command_line(split(line), named_algorithms(), Occasion::reload);
  };
  EXPECT_THROW(reload(pool + "-c " + path), UsageError);
  unlink(path.c_str());
  EXPECT_NO_THROW(reload(sample("01-classic")));
}

TEST(Comments, EndAtEveryKindOfLineEnd) {
  for (const std::string end : {"\n", "\r\n", "\r", " K\xfc\n"}) {
    EXPECT_TRUE(parse(pool + file("// rig" + end + "# shed" + end + R"({"quiet": true})")).settings.log.quiet);
  }
}

TEST(PrintConfig, ReadsBackAsTheSameSettings) {
  const std::string many = pool +
                           "-u a -x socks5h://p.example:9 -f 8 --cclock ,5,_ --fan 50, -d 1080#2,01:00,!0-2,all "
                           "--mem-clock +0,-5 -S --hide-diff " +
                           "--api-allow W:10/8 --cpu-affinity 0xffffffffffffffff -o B --pool-proxy= --pool-retries 4 ";
  for (const std::string& line :
       {sample("01-classic"), sample("02-all-strings"), sample("05-failover"), sample("06-rotation"), many,
        pool + "-o node:1 --cookie-file f -o https://b.example -u b "}) {
    Invocation first = parse(line + "--print-config");
    const Invocation second = parse(file(first.text) + "--print-config");
    EXPECT_EQ(second.text, first.text);
    for (PoolSettings& p : first.settings.pools) p.password = Secret(p.password.empty() ? "" : Secret::mask);
    EXPECT_TRUE(second.settings.pools == first.settings.pools) << first.text;
  }
}

RC_GTEST_PROP(RelaxedJson, CommentsAndCommasChangeNothing, (const Words& texts, const std::string& remark)) {
  std::string comment = remark;
  std::erase_if(comment, [](char c) { return c == '\n' || c == '\r' || c == '/'; });
  Json expected = Json::array();
  std::string text = "\xef\xbb\xbf[";
  for (const std::string& item : texts) {
    const Json value = Json(item.c_str()).string()->empty() ? Json("//,]") : Json(item.c_str());
    expected.push(value);
    text += "/*" + comment + "*/" + value.dump() + ", //" + comment + "\r\n";
  }
  RC_ASSERT(config::parse_relaxed_json(text + "]").dump() == expected.dump());
}

}  // namespace
}  // namespace warpminer
