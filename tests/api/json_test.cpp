// The limit that every reader of JSON shares.
#include "base/json.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace warpminer {
namespace {

TEST(JsonLimit, HoldsUnlessALargerOneIsNamed) {
  std::string text = "[\n";
  for (size_t i = 1; i < Json::usual_most_values; i++) text += "0,";
  text += "0]";
  EXPECT_EQ(Json::parse(text, Json::usual_most_values + 1).size(), Json::usual_most_values);
  try {
    Json::parse(text);
    ADD_FAILURE();
  } catch (const JsonTooLarge& error) {
    EXPECT_STREQ(error.what(), "there are more than 10000 values");
    EXPECT_EQ(std::pair(error.line, error.column), std::pair(2, 19998));
  }
}

RC_GTEST_PROP(JsonLimit, CountsValuesWhateverTheirTextHolds, ()) {
  const auto word = rc::gen::container<std::string>(rc::gen::elementOf(std::string("\\\",[{a")));
  const auto words = *rc::gen::nonEmpty(rc::gen::container<std::vector<std::string>>(word));
  Json list = Json::array();
  for (const std::string& text : words) list.push(Json::object({{text, text}}));
  const size_t values = 1 + 2 * words.size();
  RC_ASSERT(Json::parse(list.dump(), values) == list);
  RC_ASSERT_THROWS_AS(Json::parse(list.dump(), values - 1), JsonTooLarge);
}

TEST(ExactJson, GivesTheDigitsOfLongIntegersAndLeavesAllElse) {
  EXPECT_EQ(Json::parse_exactly(R"([9223372036854775807,9223372036854775808,{"b":-18446744073709551616}])").dump(),
            R"([9223372036854775807,"9223372036854775808",{"b":"-18446744073709551616"}])");
  const std::string others = R"(["\" 99999999999999999999\\", 99999999999999999999.5, 0.99999999999999999999, true])";
  EXPECT_EQ(Json::parse_exactly(others), Json::parse(others));
  EXPECT_THROW(Json::parse_exactly("[1\\"), JsonError);
}

}  // namespace
}  // namespace warpminer
