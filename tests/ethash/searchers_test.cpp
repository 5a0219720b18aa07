// The CUDA searchers: on the coins' own datasets against the vectors, and on small ones against the reference.
#include <algorithm>
#include <cmath>
#include <future>
#include <iostream>
#include <map>
#include <numeric>
#include <set>

#include "algos/ethash/pipeline.hpp"
#include "tests/ethash/cases.hpp"
#include "tests/gpu.hpp"

namespace warpminer::ethash {
namespace {

class RealDatasets : public testing::TestWithParam<Member> {
 protected:
  void SetUp() override {
    REQUIRE_GPU();
    const CudaSetup setup{.variant = 0};
    std::unique_ptr<DatasetPipeline> pipeline = make_pipeline(*member.coin, setup);
    dataset = &pipeline->dataset();
    searcher = drive_pipeline(std::move(pipeline), setup);
  }

  void expect_entry_and_checksum(const Json& entry) {
    expect_entry(*searcher, member, entry);
    if (!entry.contains("dataset_checksum")) return;
    EXPECT_EQ(dataset->checksum(), hex_number(entry["dataset_checksum"]));
    EXPECT_TRUE(searcher->is_intact());
  }

  const Member& member = GetParam();
  const DeviceDataset* dataset = nullptr;
  std::unique_ptr<Searcher> searcher;
};

TEST_P(RealDatasets, GiveEveryVectorAndScanAndThePublishedChecksum) {
  const Json file = vectors_of(member.algorithm());
  std::vector<Json> entries = cases_of(member.algorithm());
  entries.insert(entries.end(), {file["scan"], file["scan_large"]});
  std::map<u64, std::vector<Json>> by_epoch;
  for (const Json& entry : entries) by_epoch[member.work_of(entry).epoch].push_back(entry);
  std::vector<std::future<ByteView>> caches;
  for (const auto& group : by_epoch)
    caches.push_back(std::async(std::launch::async, &Member::cache, member, group.first));

  for (const auto& [epoch, group] : by_epoch) {
    try {
      for (const Json& entry : group) expect_entry_and_checksum(entry);
    } catch (const DatasetTooLarge& error) {
      std::cout << "Epoch " << epoch << " is left out: " << error.what() << '\n';
      EXPECT_NE(epoch, 0);
    }
  }
}

// The coin's rules on a dataset of a few megabytes.
class SmallDatasets : public testing::TestWithParam<Member> {
 protected:
  void SetUp() override {
    REQUIRE_GPU();
    coin.epochs.first_megabytes = 1;
    coin.epochs.parents = 16;
    cache = cache_of(0);
    searcher = cuda_searcher(coin, {.variant = 0});
  }

  [[nodiscard]] Bytes cache_of(u64 epoch) const {
    Bytes bytes(coin.sizes(epoch).cache_bytes);
    coin.build_cache(epoch, bytes, {});
    return bytes;
  }

  static Work work_with(double chance, u8 header = 0x5a, u64 height = 1000) {
    return {Bytes(40, header), {32, 8}, goal_with_probability(GoalKind::target, chance), height};
  }

  [[nodiscard]] Nonces by_reference(const Work& work, NonceRange range) const {
    Nonces found;
    for (u64 i = 0; i < range.count; i++) {
      if (meets(coin.verify(work, range.first + i, cache).digest, work.goal)) found.push_back(range.first + i);
    }
    return found;
  }

  void expect_agreement(const Work& work, NonceRange range = {77, 70}) {
    prepare(*searcher, work, cache);
    EXPECT_EQ(search(*searcher, work, range), by_reference(work, range)) << work.height << " " << range.first;
  }

  Coin coin = *GetParam().coin;
  Bytes cache;
  std::unique_ptr<Searcher> searcher;
};

TEST_P(SmallDatasets, AgreeWithTheReferenceOnUnalignedRanges) {
  for (const NonceRange range : {NonceRange{1, 1}, {31, 2}, {0xffffffef, 35}, {0x01fffe9b, 397}, {~u64{0} - 70, 71}}) {
    expect_agreement(work_with(0.3), range);
  }
}

TEST_P(SmallDatasets, KeepTwoBatchesApartAndReportAnOverflow) {
  const Work first = work_with(0.3);
  const Work second = work_with(1, 0xc3);
  prepare(*searcher, first, cache);
  searcher->submit(first, {5, 50});
  searcher->submit(second, {7, Hits::capacity});
  EXPECT_EQ(collect(*searcher), by_reference(first, {5, 50}));
  Nonces all(Hits::capacity);
  std::iota(all.begin(), all.end(), 7);
  EXPECT_EQ(collect(*searcher), all);
  searcher->submit(second, {7, Hits::capacity + 1});
  EXPECT_TRUE(searcher->collect().overflowed);
}

// Only a large range fills the card, and makes a warp go round its loop.
TEST_P(SmallDatasets, GiveTheSameHitsInEveryShapeForEveryCard) {
  const NonceRange range{0xfff80007, (1 << 20) - 7};
  const Work work = work_with(200.0 / double(range.count));
  prepare(*searcher, work, cache);
  const Nonces found = search(*searcher, work, range);
  EXPECT_NEAR(double(found.size()), 200, 5 * std::sqrt(200));
  for (const u64 nonce : found) EXPECT_EQ(by_reference(work, {nonce, 1}).size(), 1) << nonce;

  for (const u32 kilobytes : {0, 64, 48}) {
    for (size_t variant = 0; variant == 0 || variant < searcher->variants().size(); variant++) {
      searcher = cuda_searcher(coin, {.shared_memory_limit = kilobytes << 10, .variant = variant});
      prepare(*searcher, work, cache);
      EXPECT_EQ(search(*searcher, work, range), found) << kilobytes << " kB, variant " << variant;
    }
  }
}

using Periods = SmallDatasets;

TEST_P(Periods, MayStepOrJumpEitherWayWhileVariantsAreTimed) {
  searcher = cuda_searcher(coin, {});
  for (const u64 height : {1000, 1003, 1000, 1006, 5, 4'000'000}) expect_agreement(work_with(0.3, 1, height));
  EXPECT_TRUE(searcher->ready_for(work_with(0.3, 2, 5)));
  EXPECT_FALSE(searcher->ready_for(work_with(0.3, 1, 1006)));
}

// Notes each batch's variant, and cuts the trials to four batches each.
class WatchedPipeline final : public CudaPipeline {
 public:
  explicit WatchedPipeline(const Coin& coin) : inner_(make_pipeline(coin, {})) {}

  [[nodiscard]] BatchShape shape() const override { return inner_->shape(); }
  [[nodiscard]] std::vector<std::string> variants() const override { return inner_->variants(); }
  [[nodiscard]] std::optional<u64> program_of(const Work& work) const override { return inner_->program_of(work); }
  void settle_on(size_t variant) override { inner_->settle_on(variant); }
  [[nodiscard]] bool ready_for(const Work& work) const override { return inner_->ready_for(work); }
  Preparation prepare(const Work& work, ByteView cache) override { return inner_->prepare(work, cache); }

  void launch(const CudaBatch& batch) override {
    launched.push_back(batch.variant);
    inner_->launch(batch);
  }

  std::vector<size_t> launched;

 private:
  std::unique_ptr<CudaPipeline> inner_;
};

TEST_P(Periods, EachTryEveryShapeAndThenKeepOne) {
  auto pipeline = std::make_unique<WatchedPipeline>(coin);
  std::vector<size_t>& launched = pipeline->launched;
  searcher = drive_pipeline(std::move(pipeline), {});
  const size_t shapes = searcher->variants().size();
  ASSERT_GT(shapes, 1);
  const auto shapes_in = [&](const Work& work, size_t batches) {
    launched.clear();
    for (size_t i = 0; i < batches; i++) search(*searcher, work, {0, 1 << 22});
    return std::set(launched.begin(), launched.end()).size();
  };

  // The third period is the first that is compiled after a choice was made.
  for (const u64 height : {1000, 1003, 1006}) {
    const Work work = work_with(1e-9, 1, height);
    prepare(*searcher, work, cache);
    EXPECT_EQ(shapes_in(work, 4 * shapes), shapes) << height;
    EXPECT_EQ(shapes_in(work, shapes), 1) << height;
  }

  const Work settled = work_with(0.3, 1, 1006);
  const Work on_trial = work_with(0.3, 1, 1009);
  prepare(*searcher, on_trial, cache);
  for (const auto& [first, second] : {std::pair{settled, on_trial}, {on_trial, settled}}) {
    searcher->submit(first, {5, 50});
    searcher->submit(second, {5, 50});
    EXPECT_EQ(collect(*searcher), by_reference(first, {5, 50}));
    EXPECT_EQ(collect(*searcher), by_reference(second, {5, 50}));
  }
}

TEST_P(Periods, AndEpochsMayChangeBetweenSlices) {
  Work later = work_with(0.3, 1, 2000);
  later.epoch = 1;
  const Bytes other = cache_of(1);
  expect_agreement(work_with(0.3));
  for (u64 height = 3000; height < 3030; height += 3) {
    searcher->prepare(later, other);
    searcher->prepare(work_with(0.3, 1, height), cache);
  }
  expect_agreement(work_with(0.3));
  cache = other;
  expect_agreement(later);
}

TEST_P(Periods, AreRefusedIfTheCardDisagreesWithTheCpu) {
  expect_agreement(work_with(0.3));
  std::ranges::reverse(cache);
  const Work next = work_with(0.3, 1, 1003);
  EXPECT_THROW(prepare(*searcher, next, cache), std::runtime_error);
  EXPECT_FALSE(searcher->ready_for(next));
}

INSTANTIATE_TEST_SUITE_P(Gpu, SmallDatasets, testing::ValuesIn(family), member_name);
INSTANTIATE_TEST_SUITE_P(Gpu, Periods, testing::Values(Member{"kawpow", &coins::kawpow}), member_name);
INSTANTIATE_TEST_SUITE_P(Gpu, RealDatasets, testing::ValuesIn(family), member_name);

}  // namespace
}  // namespace warpminer::ethash
