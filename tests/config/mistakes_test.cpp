#include <gtest/gtest.h>

#include "tests/config/parsing.hpp"

namespace warpminer {
namespace {

TEST(Mistakes, AreNamedWithTheirCure) {
  const std::pair<std::string, std::string> cases[]{
      {sample("08-windows-path"),
       R"(08-windows-path.conf: line 5, column 14: invalid escape; in a path, write \\ or /)"},
      {sample("09-smart-quotes"), "line 4, column 11: this is a curly or single quote; use \""},
      {sample("10-bad-pool-algo"), "pool 2 of 2: \"algo\": unknown algorithm 'alium' (did you mean allium?)"},
      {sample("11-powershell-utf16"), "the file is not UTF-8 text; save it as UTF-8"},
      {sample("missing"), "No such file"},
      {"-c tests", "Is a directory"},
      {"-c /dev/zero", "over 1 MiB"},
      {"-c http://a.example/rig.conf", "not a URL"},
      {file(" // nothing\n"), "the file is empty"},
      {file("[]"), "must hold one object"},
      {file("{\"user\": \"K\xfc\"}"), "save it as UTF-8"},
      {file(R"({"cert": "C:\temp\new.pem"})"), R"(write \\ or /)"},
      {file(R"({"cert": "C:\users"})"), R"(write \\ or /)"},
      {file("{\"a\": 1\n \"b\": 2}"), "line 2, column 4: '}' expected; is a comma missing"},
      {file("/* \u00fc */ {,}"), "line 1, column 10"},
      {file("```json\n{}\n```"), "must start with {"},
      {file(R"({"user": "a\u0000"})"), "cannot hold a zero byte"},
      {file("{} /*"), "comment has no end"},
      {file(std::string(5000, '[')), "depth"},
      {file(R"({"quiet": "perhaps"})"), "\"quiet\": 'perhaps' is not true or false"},
      {file(R"({"user": true})"), "\"user\": write a number, or text"},
      {file(R"({"pass": 1.50})"), "put it in quotes"},
      {file(R"({"pools": [{"user": "u"}]})"), "pool 1 of 1 has no \"url\""},
      {file(R"({"pools": {}})"), "\"pools\" is a list"},
      {"", "there is no pool"},
      {"-o stratum+tcp://a.example:1", "has no algorithm"},
      {"-a all -o stratum+tcp://a.example:1", "has no algorithm"},
      {"-a curl -o stratum+tcp://a.example:1", "`warpminer pow` and `warpminer serve`"},
      {pool + "--pool-disabled 1", "every pool is disabled"},
      {"-a lyra2vv2", "(did you mean lyra2v2?)"},
      {"-a equi", "equi is not supported: Equihash 200,9 has been mined by ASICs since 2018. warpminer --list-algos"},
      {"-a heavy", "heavy is not supported: it is a chain with HEFTY1"},
      {"-a lyra2h", "lyra2h is not supported"},
      {"-a m7m", "another function"},
      {"-a scrypt:14", "the cost ':14' is not supported"},
      {"--intesity=20", "unknown option --intesity (did you mean --intensity?)"},
      {"--resume 1", "--resume could be any of --resume-diff, --resume-rate, --resume-temp"},
      {"--passwd x", "(did you mean --pass?)"},
      {"--usrname x", "(did you mean --user?)"},
      {"-user WALLET", "unknown option -user (did you mean --user?)"},
      {"-q -algo=keccak", "(did you mean --algo?)"},
      {pool + "-u -p x", "--user needs a value (NAME), but the option -p follows it"},
      {pool + "--log-file --quiet", "the option --quiet follows it"},
      {"-d cpu sum a.txt", "write `warpminer sum ...`"},
      {"-o stratum+tcp:/u:x@a.example:1", "not followed by ://"},
      {"-o stratum+tcp//u:x@a.example:1", "not followed by ://"},
      {pool + "--max-diff 1 --resume-diff 2", "--resume-diff needs a --max-diff"},
      {pool + "--pool-max-rate 1G --resume-rate 2G", "--resume-rate needs a --max-rate"},
      {"-Z", "unknown option -Z"},
      {"-q -u", "--user needs a value"},
      {"--quiet=1", "--quiet takes no value"},
      {"\u2013a keccak", "typographic dash"},
      {"benchmark", "(did you mean --benchmark?)"},
      {"scna", "(did you mean scan?)"},
      {"-r abc", "--retries: 'abc' is not a whole number from -1 to 9999"},
      {"-t 1.5", "not a whole number"},
      {"-m 0", "not a number from"},
      {"-m nan", "not a number from"},
      {"-i 20,32", "'32' is not a number"},
      {"--plimit 80%", "9999 W"},
      {"-O user", "no colon"},
      {"-d 0:zz", "not a PCI address"},
      {"-d 1080#0", "not a device"},
      {"-d 2-0", "not a range of indices"},
      {"-d 0-", "not a range of indices"},
      {"-d 0,!", "not a device"},
      {"-d 0-3!1", "not a device"},
      {"-d 9,a", "the indices after 9 are 10, 11"},
      {"-d 0 1 2", "with commas and no spaces: --devices 0,..."},
      {"-d 0, cpu", "with commas and no spaces: --devices 0,..."},
      {"--lock-cclock 1500 1400 1300", "with commas and no spaces: --lock-cclock 1500,..."},
      {"--cclock=100 -50", "with commas and no spaces"},
      {"--plimit 150 ,120", "with commas and no spaces"},
      {"--max-temp 80 70", "--max-temp takes one value"},
      {pool + "max-temp=80", "max-temp stands without its dashes"},
      {pool + "-p x \"plimit\": 150", "Write --plimit LIST"},
      {file(std::string("{\0}\0", 4)), "save it as UTF-8"},
      {"-b 70000", "not a port"},
      {"-b rig.example:4068", "not a port"},
      {"--api-allow 10.0.0.0/33", "not an IPv4 address"},
      {"-o stratum+tpc://a.example:1", "unknown scheme 'stratum+tpc://'"},
      {pool + "--max-temp 60 --resume-temp 70", "--resume-temp needs a --max-temp"},
      {pool + "--http 0.0.0.0:4080", "Add --http-token"},
      {"--http-token short", "16 to 256"},
      {"hash -a keccak", "hash needs one input"},
      {"hash 00", "hash needs one algorithm"},
      {"scan -a curl --input 9 --first 0 --count 1", "--weight alone for curl"},
      {"scan -a keccak --input 00 --first 0", "scan needs --count"},
      {"scan --count 18446744073709551616", "not a whole number"},
      {"pow", "pow needs --weight"},
      {"sum --status", "needs --check"},
      {"serve -o x", "unknown option -o"},
  };
  for (const auto& [line, part] : cases) EXPECT_TRUE(has(error_of(line), part)) << line;
}

TEST(Hints, NeverLowerSafety) {
  for (const std::string name :
       {"no-gpu-verify", "no-ssl-verify", "tls-verify", "no-api-remote", "api-remote-off", "no-keep-clocks", "clock"}) {
    EXPECT_EQ(error_of(pool + "--" + name), "unknown option --" + name + ". See --help");
  }
  const Words notices =
      parse(pool + file(R"({"tls-verify": true, "pools": [{"url": "b", "no-api-remote": 1}]})")).notices;
  ASSERT_EQ(notices.size(), 2U);
  for (const std::string& notice : notices) EXPECT_FALSE(has(notice, "("));
}

}  // namespace
}  // namespace warpminer
