// Building a small dataset on a card, while its memory is damaged.
#include "algos/dag/device_dataset.hpp"
#include "tests/gpu.hpp"

namespace warpminer::dag {
namespace {

// More than one slice, and no whole number of warps.
constexpr Shape small{.cache_items = 1021, .items = 300'007, .parents = 16};

class GpuDataset : public testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_GPU();
    dataset.emplace(open_card(0));
    build_cache({}, cache, {});
    compute_items(small, cache, 0, right);
  }

  // Returns the items that were mended.
  u64 build(double up_to = 1) {
    u64 mended = 0;
    for (double part = -1; part < up_to;) {
      const Preparation done = dataset->build(7, small, cache);
      EXPECT_GT(done.part, part);
      part = done.part;
      mended += done.mended_items;
    }
    return mended;
  }

  void flip_bit(u32 index) {
    Item item = right[index];
    item[index % 16] ^= 1U << index % 32;
    check(cudaMemcpy(dataset->items() + index, &item, sizeof item, cudaMemcpyHostToDevice), "spoiling");
    check(cudaDeviceSynchronize(), "spoiling");
  }

  void expect_right() {
    ASSERT_TRUE(dataset->holds(7));
    std::vector<Item> built(small.items);
    check(cudaMemcpy(built.data(), dataset->items(), small.dataset_bytes(), cudaMemcpyDeviceToHost), "reading");
    EXPECT_TRUE(built == right);
    EXPECT_TRUE(dataset->is_intact());
  }

  static constexpr double first_pass = 0.49;
  Bytes cache = Bytes(small.cache_bytes());
  std::vector<Item> right = std::vector<Item>(small.items);
  std::optional<DeviceDataset> dataset;
};

TEST_F(GpuDataset, HasTheItemsOfTheReference) {
  EXPECT_EQ(build(), 0);
  expect_right();
}

TEST_F(GpuDataset, MendsItemsThatWereBuiltWrongly) {
  build(first_pass);
  for (const u32 index : {0U, 31U, 123'456U, small.items - 1}) flip_bit(index);
  EXPECT_EQ(build(), 4);
  expect_right();
}

TEST_F(GpuDataset, IsBuiltAgainIfTheCacheArrivedDamaged) {
  Bytes damaged = cache;
  damaged[4321] ^= 1;
  dataset->build(7, small, damaged);
  EXPECT_GT(build(), 0);
  expect_right();
}

TEST_F(GpuDataset, GivesUpOnMemoryThatKeepsFailing) {
  const auto build_and_spoil = [&] {
    while (dataset->build(7, small, cache).part < 1) flip_bit(small.items - 1);
  };
  EXPECT_THROW(build_and_spoil(), std::runtime_error);
  EXPECT_FALSE(dataset->holds(7));
}

TEST_F(GpuDataset, NoticesOneBitThatChangesLater) {
  for (const u32 index : {0U, small.items - 1}) {
    build();
    expect_right();
    flip_bit(index);
    EXPECT_FALSE(dataset->is_intact());
    EXPECT_FALSE(dataset->holds(7));
  }
}

TEST_F(GpuDataset, DropsABuildWhenTheEpochChanges) {
  const Shape other{.cache_items = 509, .items = 400'001, .parents = 32};
  while (dataset->build(8, other, cache).part < first_pass) EXPECT_FALSE(dataset->holds(8));
  EXPECT_EQ(build(), 0);
  expect_right();
}

TEST_F(GpuDataset, StaysIfTheNextCannotFit) {
  build();
  try {
    dataset->build(8, {.cache_items = small.cache_items, .items = ~0U, .parents = 16}, cache);
    FAIL();
  } catch (const DatasetTooLarge& error) {
    EXPECT_TRUE(std::string_view(error.what()).starts_with("262289 MB of device memory are needed and "))
        << error.what();
  }
  expect_right();
}

}  // namespace
}  // namespace warpminer::dag
