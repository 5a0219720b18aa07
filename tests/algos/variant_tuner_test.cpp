#include "algos/search/variant_tuner.hpp"

#include <gtest/gtest.h>

namespace warpminer {
namespace {

// Searches as a worker does, with two batches in flight, and returns the variant that stays.
size_t settle(const std::vector<double>& rates, double batch_seconds = 0.025) {
  VariantTuner tuner(rates.size(), std::nullopt);
  size_t older = tuner.next();
  for (int batch = 0; batch < 1000 && !tuner.settled(); batch++) {
    const size_t newer = tuner.next();
    tuner.record(older, u64(rates[older] * batch_seconds), batch_seconds);
    older = newer;
  }
  EXPECT_TRUE(tuner.settled());
  return tuner.next();
}

TEST(VariantTuner, KeepsTheFastest) {
  EXPECT_EQ(settle({3e8, 2e8, 1e8}), 0);
  EXPECT_EQ(settle({1e8, 3e8, 2e8}), 1);
  EXPECT_EQ(settle({1e8, 2e8, 3e8}), 2);
}

TEST(VariantTuner, KeepsTheDefaultInADeadHeat) { EXPECT_EQ(settle({1e8, 1.005e8}), 0); }

TEST(VariantTuner, KeepsTheDefaultIfBatchesAreTooShortToTell) { EXPECT_EQ(settle({1e8, 2e8}, 0.0001), 0); }

TEST(VariantTuner, IsNotMisledByOneSlowBatch) {
  VariantTuner tuner(2, std::nullopt);
  tuner.record(0, 1000, 1);  // as when the driver first loads the kernel
  while (!tuner.settled()) tuner.record(tuner.next(), tuner.next() == 0 ? 1000 : 900, 0.025);
  EXPECT_EQ(tuner.next(), 0);
}

// A card at its power limit: each variant starts at the clock that the one before left, and reaches its own in 0.1 s.
size_t settle_at_power_limit(const std::vector<double>& nonces_a_clock, const std::vector<double>& clocks) {
  constexpr double batch_seconds = 0.025;
  VariantTuner tuner(clocks.size(), std::nullopt, 1);
  double clock = clocks[0];
  double elapsed = 0;
  for (; !tuner.settled() && elapsed < 10; elapsed += batch_seconds) {
    const size_t variant = tuner.next();
    clock += (clocks[variant] - clock) * batch_seconds / 0.1;
    tuner.record(variant, u64(nonces_a_clock[variant] * clock * batch_seconds), batch_seconds);
  }
  EXPECT_NEAR(elapsed, double(clocks.size()), 0.1);
  return tuner.next();
}

TEST(VariantTuner, KeepsTheOneThatIsFastestWhenSustained) {
  EXPECT_EQ(settle_at_power_limit({1, 1.2}, {2e9, 1.6e9}), 0);
  EXPECT_EQ(settle_at_power_limit({1, 1.2, 1.1}, {2e9, 1.6e9, 1.9e9}), 2);
  EXPECT_EQ(settle_at_power_limit({1, 0.9}, {1.6e9, 1.9e9}), 1);
}

TEST(VariantTuner, TriesNothingWithoutAChoice) {
  EXPECT_TRUE(VariantTuner(1, std::nullopt).settled());
  VariantTuner fixed(3, 2);
  EXPECT_TRUE(fixed.settled());
  fixed.record(0, 1'000'000'000, 0.025);
  EXPECT_EQ(fixed.next(), 2);
}

size_t mine_program(TunerOfEachProgram& tuners, u64 program, const std::vector<u64>& nonces_a_batch) {
  while (!tuners.of(program)->settled()) {
    const size_t variant = tuners.of(program)->next();
    tuners.of(program)->record(variant, nonces_a_batch[variant], 0.025);
  }
  return tuners.of(program)->next();
}

TEST(TunerOfEachProgram, KeepsTheFastestOfEach) {
  TunerOfEachProgram tuners(VariantTuner(3, std::nullopt, 1));
  EXPECT_EQ(mine_program(tuners, 0, {159, 155, 157}), 0);
  EXPECT_EQ(mine_program(tuners, 1, {159, 165, 162}), 1);
  EXPECT_EQ(mine_program(tuners, 2, {159, 162, 165}), 2);
}

TEST(TunerOfEachProgram, RemembersTheLastTwo) {
  TunerOfEachProgram tuners(VariantTuner(2, std::nullopt));
  for (const u64 program : {7, 8}) mine_program(tuners, program, {100, 200});
  for (const u64 program : {7, 8, 7}) EXPECT_TRUE(tuners.of(program)->settled());
  EXPECT_FALSE(tuners.of(9)->settled());
  EXPECT_TRUE(tuners.of(7)->settled());
  EXPECT_FALSE(tuners.of(8)->settled());
}

TEST(TunerOfEachProgram, KeepsAFixedVariantInAll) {
  TunerOfEachProgram tuners(VariantTuner(2, 0));
  for (const u64 program : {1, 2, 3}) EXPECT_EQ(mine_program(tuners, program, {100, 200}), 0);
}

}  // namespace
}  // namespace warpminer
