// Coming from T-Rex, Rigel and lolMiner.
#include <gtest/gtest.h>

#include "base/json.hpp"
#include "base/machine.hpp"
#include "config/other_miners.hpp"
#include "tests/config/parsing.hpp"

namespace warpminer {
namespace {

std::string printed(const std::string& line) { return parse("--print-config " + line).text; }

TEST(ClosedMiners, SpellingsActAsOurs) {
  const std::pair<std::string, std::string> cases[]{
      {"--pool ssl://b.example:2 --username me --password x", "-o stratum+ssl://b.example:2 -u me -p x"},
      {"--algorithm rvn", "-a kawpow"},
      {"--verthash_file=v.dat --ergo-prebuild 1", "--verthash-data v.dat"},
      {"--verthash-dat-path v.dat --no-verthash-data_verification", "--data-file v.dat"},
      {"--temperature-limit 80 --temperature-start 60 --pl 130", "--max-temp 80 --resume-temp 60 --plimit 130"},
      {"--temp-limit tc[60-70]tm[105-115]", "--max-temp 70 --resume-temp 60 --max-mem-temp 115"},
      {"--temp-limit tm[105-115]", "--max-mem-temp 115"},
      {"--cclk 1200 --coff 100 --mclk 810 --moff 500",
       "--lock-cclock 1200 --cclock 100 --lock-mclock 810 --mclock 500"},
      {"--log-path log --gpu-report-interval=30 --no-strict-ssl", "--log-file log --table-interval 30 --no-tls-verify"},
      {"--api-bind-http 127.0.0.1:4067", "--http 4067"},
      {"--api-bind-http 0 --apiport 0 --tls off --no-watchdog --no-tui", ""},
      {file(R"({"pl": 130, "temperature-limit": 80, "script-start": "", "no-sni": false})"),
       "--plimit 130 --max-temp 80"},
      {file(R"({"pools": [{"pool": "tcp://b.example:2", "username": "me"}]})"),
       file(R"({"pools": [{"url": "stratum+tcp://b.example:2", "user": "me"}]})")},
  };
  for (const auto& [theirs, ours] : cases) EXPECT_EQ(printed(pool + theirs), printed(pool + ours)) << theirs;
  EXPECT_EQ(parse("--list-devices").settings.command, Command::list_devices);
}

TEST(ClosedMiners, EverySynonymMeansAnOptionAndHidesNone) {
  Settings settings;
  const config::Options options = config::options_of(settings, {});
  for (const auto& [theirs, ours] : config::borrowed_names()) {
    EXPECT_EQ(std::ranges::count(options, ours, &config::Option::name), 1) << theirs;
    EXPECT_EQ(std::ranges::count(options, theirs, &config::Option::name), 0) << theirs;
  }
  for (const config::Option& option : options) {
    const auto is_twin = [&](const config::Option& other) { return other.flag() == option.flag(); };
    EXPECT_EQ(std::ranges::count_if(options, is_twin), 1) << option.name;
  }
}

TEST(ClosedMiners, TheirNamesSpoilNoShortFormOfOurs) {
  EXPECT_EQ(printed(pool + "--device 1 --pas x --alg bmw"), printed(pool + "-d 1 -p x -a bmw"));
  EXPECT_EQ(parse("--list").settings.command, Command::list_algorithms);
}

TEST(ClosedMiners, MistakesAndClashesGetTheCure) {
  const std::pair<std::string, std::string> cases[]{
      {pool + "--temp-limit tc[60-70],tc[50-60]", "rules in --cards"},
      {pool + "--temp-limit 70", "--max-temp 70"},
      {pool + "--temp-limit tc[70-60]x", "--max-temp"},
      {pool + "--gen-verthash-data v.dat", "--self-test -a verthash"},
      {pool + "--tls on", "stratum+ssl://"},
      {pool + "--script-crash reboot", "--on-event"},
      {pool + "--api-bind-http 0.0.0.0:4067", "--http-token"},
      {pool + "-a etchash+zil", "--pool-devices"},
      {pool + "-u %WALLET%.rig", "placeholder"},
      {pool + file(R"({"temperature-limt": 80})"), "did you mean max-temp"},
      {pool + file(R"({"pl": 100, "plimit": 200})"), "two spellings"},
      {"-a kawpow -B", "--benchmark"},
      {"-a ETCHASH -p pool.example:1 -u me", "-p is -o here"},
  };
  for (const auto& [line, cure] : cases) EXPECT_TRUE(has(error_of(line), cure)) << line;
  EXPECT_TRUE(has(parse(pool + "-l miner.log").notices.back(), "--log-file"));
}

TEST(ClosedMiners, TheHostsNameIsFilledInOnlyForMining) {
  const std::string host = host_name().substr(0, host_name().find('.'));
  EXPECT_EQ(parse(pool + "-w %HOSTNAME%-a").settings.pools[0].login(), "wallet." + host + "-a");
  EXPECT_EQ(parse(pool + "--check -u me.%HOSTNAME%").settings.pools[0].login(), "me." + host);
  EXPECT_TRUE(has(printed(pool + "-w %HOSTNAME%"), "%HOSTNAME%"));
}

Invocation import_text(const std::string& text) { return parse("import " + file(text).substr(3)); }

TEST(Import, KeepsLimitsBesideAnOverclockAndListsWhatItDrops) {
  const Invocation imported = import_text(R"({
    "pools": [{"user": "me", "url": "stratum2+tcp://a.example:1", "pass": "secret", "worker": "%HOSTNAME%"},
              {"user": "me", "url": "stratum+ssl://b.example:2", "pass": "x", "colour": "red"}],
    "algo": "etchash", "coin": "", "devices": 0, "retries": 3, "intensity": 20, "kernel": 2, "time-limit": 0,
    "api-bind-http": "0.0.0.0:4067", "proxy": "127.0.0.1:1080", "no-watchdog": false, "script-crash": "reboot.sh",
    // as on a rig
    "pl": "130,140", "mclock": 1000, "fan": "t:65", "cclock": "0", "temperature-limit": 80, "temperature-start": 60,
    "monitoring-page": {"graph_interval_sec": 3600},
  })");
  EXPECT_EQ(Json::parse(imported.text), Json::parse(R"({
    "pools": [{"user": "me", "url": "stratum2+tcp://a.example:1", "pass": "secret", "worker": "%HOSTNAME%"},
              {"user": "me", "url": "stratum+ssl://b.example:2", "pass": "x"}],
    "algo": "etchash", "devices": 0, "http": "127.0.0.1:4067", "proxy": "socks5h://127.0.0.1:1080",
    "plimit": "130,140", "mclock": 1000, "fan": "t:65", "max-temp": 80, "resume-temp": 60})"));
  std::string notices;
  for (const std::string& notice : imported.notices) notices += notice + '\n';
  for (const char* part : {"colour", "retries", "intensity", "kernel", "--on-event", "monitoring-page", "http-token"}) {
    EXPECT_TRUE(has(notices, part));
  }
  EXPECT_EQ(imported.notices.size(), 7U);
  EXPECT_TRUE(parse(file(imported.text)).notices.empty());
}

TEST(Import, RefusesAFileThatCouldNotMine) {
  const std::pair<std::string, std::string> cases[]{
      {R"({"algo": "nexapow", "url": "a.example:1", "user": "me"})", "nexapow is not supported"},
      {R"({"algo": "kawpow", "url": "a.example:1", "user": "me", "pl": "lots"})", "plimit"},
      {R"({"algo": "kawpow", "url": "a.example:1", "user": "me", "devices": "1,2", "ab-indexing": true})", "from 0"},
      {R"({"algo": "kawpow"})", "there is no pool"},
      {R"({"algo": "kawpow", "pools": [1]})", "has no \"url\""},
      {"[]", "one object"},
      {"{\n\"algo\" 1}", "line 2"},
  };
  for (const auto& [text, cause] : cases) EXPECT_TRUE(has(error_of("import " + file(text).substr(3)), cause)) << text;
  EXPECT_TRUE(has(error_of("import"), "needs one file"));
}

}  // namespace
}  // namespace warpminer
