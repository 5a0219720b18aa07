// What the engine makes of a worker's dataset, of a coin's calendar, and of a pool's epochs.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>

#include "algos/registry.hpp"
#include "src/mining/epoch_outlook.hpp"
#include "src/mining/pool_patience.hpp"

namespace warpminer {
namespace {

using message::Preparing;

TEST(DatasetState, TakesOnlyANewDatasetOrAGreaterPartForASignOfLife) {
  DatasetState state;
  state.want(5);
  EXPECT_TRUE(state.hear(Preparing{5, 0, true}) && state.hear(Preparing{5, 0.4}));
  EXPECT_FALSE(state.hear(Preparing{5, 0.4}) || state.hear(Preparing{5, 0.2}) || state.hear(Preparing{5, 0.3}));
  EXPECT_EQ(state.part_built(), 0.4);
  state.want(6);
  EXPECT_EQ(state.part_built(), 0);
  EXPECT_TRUE(state.hear(Preparing{6, 0, true}) && state.hear(Preparing{6, 0.1}));
}

TEST(DatasetState, ASlowPeriodIsNoBuild) {
  DatasetState state;
  state.want(5);
  state.hear(Preparing{5, 0, true});
  EXPECT_TRUE(state.hear(message::Prepared{5}));
  state.hear(Preparing{5, 0.5});
  EXPECT_TRUE(state.is_preparing() && !state.is_lacking());
  EXPECT_FALSE(state.hear(message::Prepared{5}));
}

TEST(DatasetState, RestsOnlyForTheWantedDatasetAndUntilATryGetsSomewhere) {
  DatasetState state;
  state.want(5);
  EXPECT_FALSE(state.hear(message::TooLarge{4, "too large"}, 10));
  EXPECT_TRUE(state.hear(message::TooLarge{5, "too large"}, 10));
  EXPECT_TRUE(state.rests(9) && !state.rests(10));
  state.hear(Preparing{5, 0, true});
  EXPECT_EQ(state.shortage(), "too large");
  state.hear(Preparing{5, 0.1});
  EXPECT_EQ(state.shortage(), "");
}

constexpr double day = 86'400;

EpochCalendar calendar(std::string_view name, u64 epoch, std::optional<u64> height) {
  return {*find_algorithm(name)->dataset, epoch, height};
}

TEST(EpochCalendar, ForeseesTheNextEpochWhenItIsNearOrTheHeightTellsNothing) {
  EXPECT_EQ(calendar("kawpow", 624, 4'687'400).next_epoch(1800), std::nullopt);
  EXPECT_EQ(calendar("kawpow", 624, 4'687'490).next_epoch(1800), 625);
  EXPECT_EQ(calendar("kawpow", 624, 17).next_epoch(1800), 625);
  EXPECT_EQ(calendar("etchash", 400, std::nullopt).next_epoch(1800), 401);
  EXPECT_EQ(calendar("firopow", 650, 1'300'000 - 1).next_epoch(1800), std::nullopt) << "its epoch is frozen";
  EXPECT_EQ(calendar("kawpow", 4096, 4097 * 7500 - 1).next_epoch(1800), std::nullopt) << "it is the last";
}

TEST(EpochCalendar, TellsWhenADatasetOutgrowsTheMemory) {
  const u64 room = find_algorithm("kawpow")->dataset->sizes(627).device_bytes;
  const EpochCalendar kawpow = calendar("kawpow", 625, 625 * 7500);
  EXPECT_EQ(kawpow.seconds_until_outgrown(room, 30 * day), 3 * 7500 * 60);
  EXPECT_EQ(kawpow.seconds_until_outgrown(room, 15 * day), std::nullopt);
  EXPECT_EQ(calendar("kawpow", 627, std::nullopt).seconds_until_outgrown(room, 30 * day), 60);
}

TEST(EpochCalendar, AnEightGigabyteCardHearsOfErgosNextStep) {
  const double horizon = find_algorithm("autolykos2")->dataset->warning_days * day;
  const EpochCalendar ergo = calendar("autolykos2", 1'945'600, 1'945'600);
  EXPECT_EQ(ergo.seconds_until_outgrown(u64{7800} << 20, horizon), 51'200 * 120);
  EXPECT_EQ(ergo.seconds_until_outgrown(u64{9700} << 20, horizon), std::nullopt);
}

struct Patience : testing::Test {
  // The first verdict that says anything, or an empty one after so many seconds.
  PoolPatience::Verdict watch(double seconds, const std::function<PoolPatience::Sight()>& sight) {
    for (const double end = now + seconds; now < end;) {
      now += 0.25;
      const PoolPatience::Verdict verdict = patience.watch(sight(), [&] { return has_other_pool; }, now);
      if (verdict.ends_run || !verdict.warning.empty()) return verdict;
    }
    return {};
  }

  // Each epoch lasts so many seconds, of which ten go into its dataset.
  PoolPatience::Verdict watch_flips(double seconds, double epoch_seconds) {
    return watch(seconds, [&] {
      return PoolPatience::Sight{1, u64(now / epoch_seconds), std::fmod(now, epoch_seconds) < 10 ? 1.0 : 0.0};
    });
  }

  static PoolPatience::Sight too_large() { return {.pool = 1, .fits_none = true}; }

  PoolPatience patience{FaultPolicy()};
  bool has_other_pool = false;
  double now = 0;
};

TEST_F(Patience, TheLastPoolEndsTheRunAfterHalfAMinuteInWhichNothingFits) {
  EXPECT_FALSE(watch(29, too_large).ends_run);
  watch(1, [] { return PoolPatience::Sight{.pool = 1}; });
  EXPECT_FALSE(watch(29, too_large).ends_run);
  EXPECT_TRUE(watch(2, too_large).ends_run);
}

TEST_F(Patience, AHeightThatJumpsOutOfReachIsWaitedOutForSomeBlocks) {
  watch(1, [] { return PoolPatience::Sight{1, 5, 0, false, true}; });
  const auto jumped = [] { return PoolPatience::Sight{1, 5'000'000, 0, true, true}; };
  EXPECT_FALSE(watch(590, jumped).ends_run);
  EXPECT_TRUE(watch(20, jumped).ends_run);
}

TEST_F(Patience, AnyOtherIsSetAsideAtOnceAndTriedEverMoreSeldom) {
  has_other_pool = true;
  for (const int pause : {300, 600, 1200, 2400, 2400}) {
    watch(0.25, too_large);
    EXPECT_EQ(patience.set_aside(now + pause - 1).at(1),
              fmt::format("for {} s: no card has room for its dataset", pause));
    EXPECT_TRUE(patience.set_aside(now += pause).empty());
  }
}

TEST_F(Patience, APoolThatFlipsIsSetAsideOrElseWarnedOfAgainAndAgain) {
  for (int warning = 0; warning < 3; warning++) {
    EXPECT_NE(watch_flips(40, 2).warning.find("building datasets took 100%"), std::string::npos);
  }
  has_other_pool = true;
  watch_flips(40, 2);
  EXPECT_TRUE(patience.set_aside(now).contains(1));
}

TEST_F(Patience, ASwitchingPoolIsKeptAndOneSlowBuildIsNoFlipping) {
  has_other_pool = true;
  EXPECT_EQ(watch(100, [] { return PoolPatience::Sight{.pool = 1, .part_building = 1}; }).warning, "");
  EXPECT_EQ(watch_flips(10'000, 400).warning, "");
  EXPECT_NE(watch_flips(1000, 60).warning, "");
  EXPECT_TRUE(patience.set_aside(now).empty());
}

TEST_F(Patience, ATableForEachBlockIsNoFlippingUnlessTheHeightsRaceOrGoToAndFro) {
  const auto watch_blocks = [&](double block_seconds, u64 heights) {
    return watch(3000, [&] {
      const double building = std::fmod(now, block_seconds) < 10 ? 1 : 0;
      return PoolPatience::Sight{1, u64(now / block_seconds) % heights, building, false, true};
    });
  };
  EXPECT_EQ(watch_blocks(40, 1000).warning, "");
  EXPECT_NE(watch_blocks(40, 2).warning, "");
  EXPECT_NE(watch_blocks(12, 1000).warning, "");
}

}  // namespace
}  // namespace warpminer
