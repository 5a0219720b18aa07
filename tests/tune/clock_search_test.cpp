// The search, on many made-up cards whose readings scatter.
#include "src/tune/clock_search.hpp"

#include <gtest/gtest.h>

#include <random>

#include "src/tune/tuning_report.hpp"
#include "tests/e2e/simulated/card_model.hpp"

namespace warpminer {
namespace {

using simulated::CardModel;

constexpr int stock_watts = 250;

struct Case {
  explicit Case(unsigned seed) : random(seed) {
    card = {.memory_rate = between(4e8, 12e8),
            .idle_watts = between(30, 100),
            .core_watts = between(100, 260),
            .knee_mhz = between(800, 1500)};
    if (seed % 2 == 0) settings.most_memory_offset = 1500;
    if (seed % 4 == 0) card.cliff_offset = between(100, 1600);
    if (seed % 5 == 0) card.cliff_mhz = between(1400, 1790);
  }

  double between(double least, double most) { return std::uniform_real_distribution(least, most)(random); }

  [[nodiscard]] CardModel::Point at(const Trial& trial) const {
    return card.at(trial.core_mhz.value_or(CardModel::free_mhz), trial.memory_offset,
                   trial.limit_watts.value_or(stock_watts));
  }

  [[nodiscard]] double worth(const Trial& trial) const {
    const CardModel::Point point = at(trial);
    return !point.is_sound ? 0 : settings.goal == TuningGoal::rate ? point.rate : point.rate / point.watts;
  }

  [[nodiscard]] double best_worth() const {
    double best = 0;
    for (int offset = 0; offset <= settings.most_memory_offset; offset += 50) {
      for (int mhz = 300; mhz <= CardModel::free_mhz; mhz += 15) best = std::max(best, worth({mhz, offset}));
    }
    return best;
  }

  // Its part of the best.
  double tune(bool can_lock_core) {
    ClockSearch search(settings, can_lock_core);
    while (const std::optional<Trial> trial = search.next()) {
      EXPECT_LE(trial->memory_offset, settings.most_memory_offset);
      EXPECT_LE(trial->limit_watts.value_or(0), stock_watts);
      EXPECT_TRUE(can_lock_core || !trial->core_mhz);
      const CardModel::Point point = at(*trial);
      search.take({*trial, point.is_sound, point.rate * between(0.998, 1.002), point.watts * between(0.995, 1.005),
                   point.mhz, trial->limit_watts.value_or(stock_watts)});
    }
    curve = tuning_curve(search, settings.goal);
    EXPECT_LE(search.results().size(), 15U);
    if (search.winner()) chosen = search.winner()->trial;
    return search.winner() ? worth(search.winner()->trial) / best_worth() : 0;
  }

  std::mt19937 random;
  CardModel card;
  TuneSettings settings;
  std::string curve;
  Trial chosen;
};

TEST(ClockSearch, EndsWithinThreePercentOfTheBestAndShortOfTheCliff) {
  for (const auto& [goal, can_lock_core] :
       {std::pair(TuningGoal::efficiency, true), {TuningGoal::rate, true}, {TuningGoal::efficiency, false}}) {
    double worst = 1;
    for (unsigned seed = 0; seed < 400; seed++) {
      Case one(seed);
      one.settings.goal = goal;
      const double part = one.tune(can_lock_core);
      EXPECT_GE(part, 0.97) << "seed " << seed << ", goal " << int(goal) << ", lock " << can_lock_core << '\n'
                            << one.curve;
      worst = std::min(worst, part);
    }
    std::cout << "The worst of 400 got " << 100 * worst << "% of its best\n";
  }
}

TEST(ClockSearch, TakesTheBoldestSoundOffsetOnlyWhereTheMemoryIsTheLimit) {
  const auto offset_for = [](const CardModel& card) {
    Case one(2);
    one.card = card;
    one.tune(true);
    return one.chosen.memory_offset;
  };
  EXPECT_EQ(offset_for({.memory_rate = 6e8, .idle_watts = 150, .cliff_offset = 1200}), 1000);
  EXPECT_EQ(offset_for({.knee_mhz = 1500, .cliff_mhz = 1600}), 0);
}

}  // namespace
}  // namespace warpminer
