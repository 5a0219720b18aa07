// What is an event, on a given clock and with the real waits.
#include "src/alerts/rig_watch.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <functional>
#include <random>

namespace warpminer {
namespace {

using enum DeviceState;
using State = PoolStatus::State;

constexpr int minute = 60;
constexpr int hour = 3600;

const Algorithm light{.name = "light"};
const Algorithm heavy{.name = "heavy"};

// Two cards that mine for the first of two pools.
class Watched : public testing::Test {
 protected:
  Watched() {
    for (const int i : {0, 1}) {
      status.devices.push_back({.label = fmt::format("GPU #{}", i),
                                .gpu = GpuInfo{.pci_address = fmt::format("0{}:00.0", i), .uuid = std::to_string(i)},
                                .state = mining,
                                .counted_rate = 1e8});
    }
    status.pools = {{.id = 0, .name = "main", .algorithm = &light, .state = State::ready, .active = true},
                    {.id = 1, .name = "spare", .algorithm = &light}};
    main().preferred = true;
  }

  DeviceStatus& card(size_t index = 0) { return status.devices[index]; }
  PoolStatus& main() { return status.pools[0]; }
  PoolStatus& spare() { return status.pools[1]; }

  void set_cards(DeviceState state, Hold hold = Hold::none) {
    for (DeviceStatus& device : status.devices) std::tie(device.state, device.hold) = std::pair(state, hold);
  }

  void mine_on(PoolStatus& pool) {
    for (PoolStatus& other : status.pools) other.active = &other == &pool;
    pool.state = State::ready;
  }

  // The events of so many seconds, as "card-hot recovered:card-hot".
  std::string pass(int seconds, const std::function<void()>& each_second = [] {}) {
    std::string names;
    beats = 0;
    for (int i = 0; i < seconds; i++) {
      each_second();
      status.uptime_seconds += stands_still ? 0 : 1;
      const RigWatch::News news = watch.look(status, ++now);
      beats += news.beats;
      for (const Event& event : news.events) {
        events.push_back(event);
        names += fmt::format("{}{}", names.empty() ? "" : " ", name_of(event.kind));
        if (event.trouble) names += fmt::format(":{}", name_of(*event.trouble));
      }
    }
    return names;
  }

  [[nodiscard]] testing::AssertionResult last_says(std::string_view part) const {
    if (events.back().message.find(part) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << events.back().message;
  }

  Status status;
  int now = 0;
  bool stands_still = false;
  RigWatch watch{AlertTimes(), Status(), 0};
  std::vector<Event> events;
  int beats = 0;
};

TEST_F(Watched, ASlowStartAReconnectAndADatasetAreNoEvents) {
  set_cards(starting);
  main().state = State::connecting;
  EXPECT_EQ(pass(30), "");
  main().state = State::ready;
  EXPECT_EQ(pass(2 * minute), "");
  EXPECT_EQ(beats, 0);
  for (int round = 0; round < 20; round++) {
    set_cards(mining);
    EXPECT_EQ(pass(30 * minute), "");
    EXPECT_NEAR(beats, 30, 1);

    main().state = State::failed;
    set_cards(waiting);
    EXPECT_EQ(pass(1), "");
    set_cards(mining);
    mine_on(spare());
    EXPECT_EQ(pass(1), "");
    main().state = State::ready;
    EXPECT_EQ(pass(30), "");
    mine_on(main());

    std::tie(card().dataset_built, card().counted_rate) = std::pair(0.5, 0);
    EXPECT_EQ(pass(100), "");
    std::tie(card().dataset_built, card().counted_rate) = std::pair(1, 1e8);
  }
}

TEST_F(Watched, ACardThatFailsIsToldOnceThroughAllItsTries) {
  card(1).reason = "it hung";
  for (int round = 0; round < 3; round++) {
    card(1).failures++;
    card(1).state = restarting;
    EXPECT_EQ(pass(5), "");
    card(1).state = failed;
    EXPECT_EQ(pass(5 * minute), round == 0 ? "card-failed" : "");
    EXPECT_NEAR(beats, 5, 1);
  }
  EXPECT_TRUE(last_says("GPU #1 (01:00.0) has failed: it hung"));
  card(1).state = mining;
  EXPECT_EQ(pass(hour), "recovered:card-failed");
  EXPECT_EQ(events.back().device + events.back().pci, "GPU #101:00.0");
}

TEST_F(Watched, AFailureBetweenTwoLooksIsTold) {
  card().failures++;
  card().last_failure = "it crashed";
  EXPECT_EQ(pass(20), "card-failed");
  EXPECT_TRUE(last_says("it crashed"));
  EXPECT_EQ(pass(hour), "recovered:card-failed");
}

TEST_F(Watched, EachOtherTroubleOfACardIsToldOnceAndRecovers) {
  const std::pair<std::string, std::function<void()>> troubles[]{
      {"card-failed", [&] { card().state = starting; }},
      {"card-failed", [&] { card().state = cooling, card().hold = Hold::unguarded; }},
      {"card-hot", [&] { card().state = cooling, card().hold = Hold::heat; }},
      {"card-hot", [&] { card().sensors.celsius = 84; }},
      {"card-hot", [&] { card().sensors.throttling = "power limit, temperature"; }},
      {"card-unstable", [&] { card().unstable = true; }},
      {"dataset-too-large", [&] { card().state = paused, card().hold = Hold::memory; }},
      {"card-slow", [&] { card().counted_rate = 8e7; }},
  };
  const DeviceStatus sound = card();
  for (const auto& [name, cause] : troubles) {
    cause();
    EXPECT_EQ(pass(hour), name);
    card() = sound;
    EXPECT_EQ(pass(hour), "recovered:" + name);
  }
}

TEST_F(Watched, APauseIsNoTroubleAndTheHeartbeatGoesOn) {
  set_cards(paused, Hold::ordered);
  card().sensors.celsius = 90;
  main().state = State::failed;
  EXPECT_EQ(pass(hour), "");
  EXPECT_NEAR(beats, 60, 1);

  card().sensors.celsius = 60;
  set_cards(waiting);
  std::tie(main().state, main().over_limit) = std::pair(State::ready, true);
  EXPECT_EQ(pass(hour), "");
  EXPECT_NEAR(beats, 60, 1);
  set_cards(mining);
  mine_on(spare());
  EXPECT_EQ(pass(hour), "");
}

TEST_F(Watched, TheHeartbeatStopsWhileNothingMinesOrTheMinerStandsStill) {
  pass(1);
  EXPECT_EQ(beats, 1);
  set_cards(waiting);
  std::tie(main().state, main().last_error) = std::pair(State::failed, "it is down");
  std::tie(card().state, card().hold) = std::pair(paused, Hold::ordered);
  EXPECT_EQ(pass(hour), "no-work");
  EXPECT_TRUE(last_says("it is down"));
  EXPECT_EQ(beats, 0);

  set_cards(mining);
  mine_on(main());
  pass(1);
  EXPECT_EQ(beats, 1);
  EXPECT_EQ(pass(minute), "recovered:no-work");
  stands_still = true;
  pass(hour);
  EXPECT_EQ(beats, 0);
}

TEST_F(Watched, ABackupIsTroubleUnlessItWasChosen) {
  main().state = State::failed;
  mine_on(spare());
  EXPECT_EQ(pass(hour), "on-backup");
  EXPECT_EQ(events.back().pool, "spare");
  mine_on(main());
  EXPECT_EQ(pass(hour), "recovered:on-backup");
  std::swap(main().preferred, spare().preferred);
  mine_on(spare());
  EXPECT_EQ(pass(hour), "");
}

TEST_F(Watched, ShortOutagesAddUp) {
  EXPECT_EQ(pass(hour,
                 [&] {
                   const bool is_down = now % 25 < 5;
                   main().state = is_down ? State::failed : State::ready;
                   set_cards(is_down ? waiting : mining);
                 }),
            "no-work");
}

TEST_F(Watched, FlappingIsLimitedAndCountedAndNeverHidden) {
  std::mt19937 random(1);
  u64 spells = 0;
  for (bool is_hot = true; now < 20 * hour; is_hot = !is_hot) {
    card().hold = is_hot ? Hold::heat : Hold::none;
    spells += is_hot;
    pass(is_hot ? 30 : 1 + int(random() % (20 * minute)));
    ASSERT_TRUE(!is_hot || events.back().kind == EventKind::card_hot);
  }
  card().hold = Hold::none;
  pass(2 * hour);
  EXPECT_LE(events.size(), 16U);
  EXPECT_EQ(events.back().kind, EventKind::recovered);
  u64 accounted = 0;
  for (const Event& event : events) accounted += event.kind == EventKind::card_hot ? 1 : event.held_back;
  EXPECT_EQ(accounted, spells);

  pass(7 * hour);
  card().hold = Hold::heat;
  EXPECT_EQ(pass(1), "card-hot");
  card().hold = Hold::none;
  EXPECT_EQ(pass(minute), "recovered:card-hot");
}

TEST_F(Watched, ACardIsSlowOnlyAgainstItsLikePast) {
  const std::function<void()> excuses[]{
      [&] { main().algorithm = &heavy; },
      [&] { card().settings_changes++; },
      [&] { card().sensors.limit_milliwatts = 100'000; },
      [&] { card().dataset_built = 0.9; },
      [&] { card(1).gpu = card().gpu, card().dataset_built = 1; },
  };
  card().sensors.limit_milliwatts = 200'000;
  pass(hour);
  for (const auto& excuse : excuses) {
    excuse();
    card().counted_rate /= 2;
    EXPECT_EQ(pass(hour), "") << &excuse - excuses;
  }
}

TEST_F(Watched, ARateThatWaversByNatureIsNotSlowButOneThatCreepsDownIs) {
  std::mt19937 random(1);
  const auto each_block_its_own = [&] {
    if (now % minute == 0) card().counted_rate = 7e7 + double(random() % 60) * 1e6;
  };
  EXPECT_EQ(pass(10 * hour, each_block_its_own), "");
  card().counted_rate = 1e8;
  EXPECT_EQ(pass(6 * hour, [&] { card(1).counted_rate -= 1500; }), "card-slow");
  EXPECT_TRUE(last_says("where it usually does 100.00 MH/s"));
}

TEST_F(Watched, ADearOrderIsNoSlowCardAndACheapOneHidesNone) {
  pass(hour);
  std::tie(card().counted_rate, card().order_cost) = std::pair(5e7, 2);
  EXPECT_EQ(pass(hour), "");
  std::tie(card().counted_rate, card().order_cost) = std::pair(1e8, 0.5);
  EXPECT_EQ(pass(hour), "card-slow");
}

TEST_F(Watched, RefusalsAreToldAboveTheUsualLoss) {
  const auto losing_one_in = [&](int count) {
    return [this, count] { (now % count == 0 ? main().unpaid : main().accepted)++; };
  };
  main().last_loss = "banned";
  EXPECT_EQ(pass(hour, losing_one_in(25)), "");
  EXPECT_EQ(pass(hour, losing_one_in(6)), "refusals");
  EXPECT_TRUE(last_says("banned"));
  EXPECT_EQ(pass(hour, losing_one_in(25)), "recovered:refusals");

  main().unpaid += 10;
  EXPECT_EQ(pass(hour), "refusals");
  main().id = 2;
  main().unpaid = 0;
  EXPECT_EQ(pass(1), "recovered:refusals");
  EXPECT_TRUE(last_says("main is no longer in use"));
}

TEST_F(Watched, IncidentsAreLimitedAndBlocksAreNot) {
  const std::pair<std::string, u64*> incidents[]{{"redirect", &main().redirects},
                                                 {"block-lost", &main().lost_blocks},
                                                 {"dataset-spoiled", &card().dataset_faults}};
  for (const auto& [name, count] : incidents) {
    EXPECT_EQ(pass(100, [counter = count] { ++*counter; }), name);
    EXPECT_EQ(pass(3 * hour), name);
    EXPECT_EQ(events.back().held_back, 98U);
  }
  events.clear();
  pass(100, [&] { main().blocks++, card().shares.blocks++; });
  EXPECT_EQ(events.size(), 100U);
  card().shares.blocks++;
  EXPECT_EQ(pass(minute), "block");
  EXPECT_TRUE(last_says("since removed"));
}

TEST_F(Watched, WhatCameBeforeTheWatchIsNoNews) {
  main().blocks = card().shares.blocks = main().redirects = card().failures = card().dataset_faults = 3;
  main().unpaid = 50;
  watch = RigWatch(AlertTimes(), status, now);
  EXPECT_EQ(pass(hour), "");
}

TEST_F(Watched, GroupsAreJudgedAndSummedApart) {
  spare() = {.name = "other",
             .algorithm = &heavy,
             .state = State::ready,
             .active = true,
             .group = 1,
             .group_id = 1,
             .preferred = true};
  std::tie(card(1).group, card(1).counted_rate) = std::pair(1, 2e7);
  card().sensors.milliwatts = 100'000;
  EXPECT_EQ(pass(18 * hour, [&] { card().shares.accepted += now % hour == 0; }), "");

  spare().state = State::failed;
  std::tie(card(1).state, card(1).counted_rate) = std::pair(waiting, 0);
  EXPECT_EQ(pass(6 * hour), "no-work summary");
  EXPECT_EQ(events.back().message,
            "The last 24 h: light at 100.00 MH/s for 24.0 h; heavy at 15.00 MH/s for 24.0 h; 18 shares accepted, 0 "
            "refused, 0 stale, 0 unanswered; 2.40 kWh; down for 0 min. Now 1 of 2 devices mine, with trouble: no-work "
            "(other)");
}

}  // namespace
}  // namespace warpminer
