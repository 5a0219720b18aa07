#include "algos/search/cpu_searcher.hpp"
#include "algos/stages/cpu_stages.hpp"
#include "tests/stages/cases.hpp"

namespace warpminer::stages {
namespace {

TEST(Stages, ReferencesGiveThePublishedDigests) {
  for (size_t number = 0; number < size_t(Stage::lyra2_v2); number++) {
    const std::vector<StageCase> cases = published_cases(Stage(number));
    EXPECT_EQ(cases.size(), 4);
    for (const auto& [message, digest] : cases) {
      EXPECT_EQ(to_hex(reference(Stage(number), message)), to_hex(digest))
          << name_of(Stage(number)) << " of " << message.size() << " bytes";
    }
  }
}

TEST(Stages, APlanWithABranchLyra2AndAFoldLeavesThePublishedTrail) {
  const Json chain = Json::parse_file("tests/data/vectors/stages512.json")["chains"]["phi2"];
  Json trail = Json::array();
  reference(parse_plan("cubehash lyra2_re_halves jh gost/(echo,echo) skein fold32", 1),
            from_hex(chain["input"].string().value()).value(), [&](Stage stage, ByteView buffer) {
              trail.push(std::string(name_of(stage)) + ' ' + to_hex(buffer.first(4)));
            });
  EXPECT_EQ(trail.dump(), chain["stages"].dump());
}

TEST(Stages, APlanIsWrittenAsItIsRead) {
  const std::string text = "tiger+0,keccak gost/(echo,haval+0) fold32";
  const Plan plan = parse_plan(text, 8);
  EXPECT_EQ(plan, (Plan{{.calls = {{Stage::tiger, true}, {Stage::keccak}}},
                        {.calls = {{Stage::gost}}, .otherwise = {{Stage::echo}, {Stage::haval, true}}, .mask = 8},
                        {.calls = {{Stage::fold32}}}}));
  EXPECT_EQ(to_string(plan), text);
}

TEST(Stages, APlanThatCannotRunIsRefused) {
  for (const char* text : {"", "blake blak", "gost blake", "blake/bmw", "blake jh/", "blake jh/bmw/echo"}) {
    EXPECT_THROW(parse_plan(text, 1), std::invalid_argument) << text;
  }
  EXPECT_THROW(parse_plan("blake jh/bmw"), std::invalid_argument);
}

TEST(Stages, EachIsRightOnEveryInstructionSet) {
  for (const InstructionSet set : supported_instruction_sets()) {
    SCOPED_TRACE(name_of(set));
    expect_every_stage_to_be_right([&](Call call, std::vector<Bytes>& buffers, ByteView header, u32 first_nonce) {
      std::vector<Words<u32>> words(buffers.size());
      std::vector<Words<u32>*> places;
      for (size_t i = 0; i < buffers.size(); i++) places.push_back(&(words[i] = le_words<u32, 16>(buffers[i].data())));
      run_on_cpu(call.stage, set, {places, call.clears_rest, header, first_nonce});
      for (size_t i = 0; i < buffers.size(); i++) buffers[i] = le_bytes(words[i]);
    });
  }
}

TEST(Stages, TheCpuSearchesAnyPlan) {
  expect_any_plan_to_be_searched(
      [](const PlanOf& plan_of) { return cpu_searcher(plan_of, supported_instruction_sets().back()); });
}

}  // namespace
}  // namespace warpminer::stages
