// When a worker is taken to hang, and when its device is tried again.
#include <gtest/gtest.h>

#include "algos/registry.hpp"
#include "algos/search/cpu_searcher.hpp"
#include "base/clock.hpp"
#include "src/rig/restarts.hpp"
#include "src/rig/rig.hpp"
#include "src/rig/watchdog.hpp"
#include "src/worker/known_answer.hpp"

namespace warpminer {
namespace {

// The time at which it barks, if it is asked every 1/8 s from `from` on.
double time_of_bark(Watchdog& watchdog, Debt debt, double from) {
  double now = from;
  while (!watchdog.watch(debt, now) && now < 1000) now += 0.125;
  return now;
}

TEST(Watchdog, AllowsForTheStartAndForLongBatches) {
  const auto patience = [](Debt debt) {
    Watchdog watchdog{FaultPolicy()};
    return time_of_bark(watchdog, debt, 0);
  };
  EXPECT_EQ(patience({.owed = true, .starting = true}), 120.125);
  EXPECT_EQ(patience({.owed = true, .batch_seconds = 2}), 18.125);
  EXPECT_EQ(patience({}), 1000);
}

TEST(Watchdog, StartsAgainAtEachWordAndIgnoresTimeInWhichTheEngineStoodStill) {
  Watchdog watchdog{FaultPolicy()};
  for (int tick = 0; tick <= 72; tick++) EXPECT_FALSE(watchdog.watch({.owed = true}, tick / 8.0));
  watchdog.reset();
  EXPECT_EQ(time_of_bark(watchdog, {.owed = true}, 500), 509.625);
}

struct Restarting : testing::Test {
  const Algorithm first;
  const Algorithm second;
  Restarts restarts{FaultPolicy()};
  double now = 0;

  // Each as soon as it is tried. Returns the pauses.
  std::vector<double> fail(const Algorithm& algorithm, size_t times) {
    std::vector<double> pauses(times);
    for (double& pause : pauses) {
      now = std::max(now, restarts.of(&algorithm).next_try);
      pause = restarts.note_failure(&algorithm, "on fire", now);
    }
    return pauses;
  }
};

TEST_F(Restarting, PausesDoubleAndThenADeviceIsTriedEveryFiveMinutes) {
  EXPECT_EQ(fail(first, 4), (std::vector<double>{1, 2, 4, 8}));
  EXPECT_FALSE(restarts.has_given_up(&first, now));
  EXPECT_EQ(fail(first, 3), (std::vector<double>{300, 300, 300}));
  EXPECT_TRUE(restarts.has_given_up(&first, now + 299));
  EXPECT_FALSE(restarts.has_given_up(&first, now + 300));
}

TEST_F(Restarting, ADeviceIsGivenUpForOneAlgorithmAlone) {
  fail(first, 5);
  restarts.note_sound_work(&second, 1000);
  EXPECT_TRUE(restarts.has_given_up(&first, now));
  EXPECT_FALSE(restarts.has_given_up(&second, now));
  EXPECT_EQ(fail(second, 1), std::vector<double>{1});
}

TEST_F(Restarting, TenMinutesOfSoundWorkInOneGoClearTheCount) {
  for (const double pause : {1, 2, 4}) {
    EXPECT_EQ(fail(first, 1), std::vector{pause});
    restarts.note_sound_work(&first, 599);
  }
  restarts.note_sound_work(&first, 2);
  EXPECT_EQ(restarts.of(&first).last_failure, "on fire");
  EXPECT_EQ(fail(first, 1), std::vector<double>{1});
}

TEST(Rig, HasGivenUpAnAlgorithmWhicheverIsLoadedUntilItsNextTryIsDue) {
  const Algorithm& sound = *find_algorithm("sha256d");
  Algorithm too_large = sound;
  too_large.name = "too-large";
  too_large.cpu = [](InstructionSet) -> std::unique_ptr<Searcher> { throw std::runtime_error("it does not fit"); };
  const std::array<const Algorithm*, 2> algorithms{&sound, &too_large};
  Rig rig({.algorithms = algorithms, .faults = {.attempts = 2, .first_pause_seconds = 0}}, {Device(), Device()});

  rig.load(too_large);
  while (rig.count(DeviceState::failed) != 2) rig.turn();
  rig.load(sound);
  while (rig.count(DeviceState::waiting) != 2) rig.turn();
  EXPECT_TRUE(rig.has_given_up(too_large));
  EXPECT_FALSE(rig.has_given_up(sound));

  rig.devices().front().supervise(monotonic_seconds() + 300);
  EXPECT_FALSE(rig.has_given_up(too_large));
}

// As one with a fault in one side of a branch.
TEST(SelfTest, CatchesASearcherThatIsWrongForAFewNoncesIfTheHashHasManyPaths) {
  Algorithm algorithm = *find_algorithm("sha256d");
  const auto searcher = make_cpu_searcher(
      [](const Work& work, NonceRange range, Hits& hits) {
        for (u64 nonce = range.first; nonce < range.first + range.count; nonce++) {
          if (meets(find_algorithm("sha256d")->hash(work, nonce % 8 == 3 ? nonce + 1 : nonce), work.goal))
            hits.add(nonce);
        }
      },
      1);
  EXPECT_NO_THROW(check_searcher(algorithm, *searcher));
  algorithm.has_many_paths = true;
  EXPECT_THROW(check_searcher(algorithm, *searcher), std::runtime_error);
  EXPECT_NO_THROW(check_searcher(algorithm, *algorithm.cpu(InstructionSet::sse2)));
}

}  // namespace
}  // namespace warpminer
