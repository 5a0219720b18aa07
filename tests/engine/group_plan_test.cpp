#include "src/engine/group_plan.hpp"

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <sstream>

#include "algos/registry.hpp"
#include "config/command_line.hpp"
#include "tests/engine/mixed_rig.hpp"

namespace warpminer {
namespace {

// Each word is a pool's list of devices, or - for none.
Settings settings_with(const std::string& lists, std::vector<std::string> words = {}) {
  words.insert(words.end(), {"-a", "bmw", "-u", "w"});
  std::istringstream stream(lists);
  for (std::string list; stream >> list;) {
    words.insert(words.end(), {"-o", "stratum+tcp://pool.example:1"});
    if (list != "-") words.insert(words.end(), {"--pool-devices", list});
  }
  return parse_command_line(words, all_algorithms()).settings;
}

Grouping plan_of(const Settings& settings) {
  return plan_groups(settings, select_devices(settings, mixed_rig()), mixed_rig());
}

// DEVICES>POOLS for each group, and ! for each warning.
std::string outcome(const std::string& lists) {
  const Grouping plan = plan_of(settings_with(lists));
  std::string text;
  for (const GroupPlan& group : plan.groups) {
    text += fmt::format("{}>", fmt::join(group.devices, ""));
    for (size_t i = 0; i < group.settings.pools.size(); i++) {
      if (!group.settings.pools[i].disabled) text += std::to_string(i);
    }
    text += ' ';
  }
  return text + std::string(plan.warnings.size(), '!');
}

TEST(GroupPlan, PoolsWithTheSameDevicesAreOneGroupAndTheOthersShareTheRest) {
  for (const auto& [lists, expected] : {std::pair("- -", "0123>01 "),
                                        {"- 3070 -", "13>02 02>1 "},
                                        {"0,2 - 3070 2,0", "02>023 13>1 !"},
                                        {"!3090 0b:00.0", "023>0 3>1 !"},
                                        {"cpu -", "4>0 0123>1 "},
                                        {"all -", "0123>0 !"},
                                        {"5090 -", "0123>1 !"}}) {
    EXPECT_EQ(outcome(lists), expected) << lists;
  }
  EXPECT_THROW(outcome("5090 7"), MissingDevice);
}

TEST(GroupPlan, OnlyAPoolWithABackupIsLeftSoonerOrTakesTurns) {
  const Settings mixed = settings_with("0-1 1,0 2", {"--time-limit", "9"});
  EXPECT_EQ((std::array{mixed.pools[0].retry_pause, mixed.pools[1].retry_pause, mixed.pools[2].retry_pause}),
            (std::array{5.0, 5.0, 30.0}));
  for (const GroupPlan& group : plan_of(mixed).groups) EXPECT_EQ(group.settings.time_limit_seconds, 0);
  for (const GroupPlan& group : plan_of(settings_with("0 -", {"--time-limit", "9"})).groups) {
    EXPECT_EQ(group.settings.time_limit_seconds, 9);
  }
}

}  // namespace
}  // namespace warpminer
