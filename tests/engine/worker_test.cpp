// A worker's loop, and both ends of its channel.
#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <numeric>

#include "algos/registry.hpp"
#include "src/channel/channel.hpp"
#include "src/rig/worker_link.hpp"
#include "src/worker/batch_loop.hpp"

namespace warpminer {
namespace {

// Every nonce is a hit, whatever the goal promised.
class FloodingSearcher final : public Searcher {
 public:
  [[nodiscard]] BatchLimits limits() const override { return {.granularity = 30'000, .most = 30'000}; }
  void submit(const Work&, NonceRange range) override { queued_.push_back(range); }
  Hits collect() override {
    Hits hits;
    for (u64 i = 0; i < queued_.front().count; i++) hits.add(queued_.front().first + i);
    queued_.pop_front();
    return hits;
  }

 private:
  std::deque<NonceRange> queued_;
};

struct RangeFeed final : BatchFeed {
  Batch rest;
  std::vector<u64> found;

  std::optional<Batch> next(const BatchSizer& sizer, bool) override {
    return rest.range.count != 0 ? std::optional(rest.split_off(sizer.size())) : std::nullopt;
  }
  void finished(BatchResult result) override { std::ranges::copy(result.candidates, std::back_inserter(found)); }
};

TEST(BatchLoop, SearchesAgainInPartsWhenTheHitsOverflow) {
  FloodingSearcher searcher;
  RangeFeed feed;
  feed.rest = {.work = std::make_shared<const Work>(), .range = {7, 70'001}};
  run_batches(searcher, {}, feed);

  std::vector<u64> all(70'001);
  std::iota(all.begin(), all.end(), 7);
  std::ranges::sort(feed.found);
  EXPECT_TRUE(feed.found == all);
}

TEST(BatchSizer, SettlesOnTheWantedTimeInWholeSteps) {
  BatchSizer sizer({.granularity = 3000, .most = 1 << 30}, {.batch_seconds = 0.02});
  for (int i = 0; i < 20; i++) sizer.record(sizer.size(), double(sizer.size()) / 1e9);
  EXPECT_EQ(sizer.size(), 19'998'000);
}

TEST(BatchSizer, KeepsTheWantedTimeFromTheFirstBatchOfAnotherOrder) {
  BatchSizer sizer({.granularity = 1000, .most = 1 << 30}, {.batch_seconds = 0.02});
  const auto search = [&](double cost) {
    const double seconds = double(sizer.size(cost)) * cost / 1e8;
    sizer.record(sizer.size(cost), seconds, cost);
    return seconds;
  };
  for (int i = 0; i < 20; i++) search(1);
  for (const double cost : {3.0, 0.5, 2.5, 1.0}) EXPECT_NEAR(search(cost), 0.02, 1e-4) << cost;
}

TEST(Channel, DeliversAWorkersLastWordsAndThenItsEnd) {
  auto [engine, worker] = Channel::make_pair();
  const Work work{.message = Bytes(2673, 'A'), .nonce = {2646, 27}, .goal = Weight{14}};
  ASSERT_TRUE(engine.send(message::Assign{9, work, {1, 2}}, Wait::no));
  EXPECT_EQ(std::get<message::Assign>(*worker.receive(Wait::no)).work, work);
  EXPECT_FALSE(engine.receive(Wait::no));

  engine.send(message::Drop{}, Wait::no);  // never read
  worker.send(message::Failure{"on fire"}, Wait::no);
  worker = Channel(Descriptor());
  EXPECT_EQ(std::get<message::Failure>(*engine.receive(Wait::no)).reason, "on fire");
  EXPECT_TRUE(std::holds_alternative<message::Closed>(*engine.receive(Wait::no)));
}

struct IdleHost final : WorkerHost {
  explicit IdleHost(Channel channel) : WorkerHost(std::move(channel)) {}
  bool has_ended() override { return true; }
};

WorkerLink ready_link(Channel near_end, Channel& worker, const Algorithm& algorithm = *find_algorithm("sha256d")) {
  WorkerLink link(std::make_unique<IdleHost>(std::move(near_end)), {}, 10);
  link.load(algorithm, {});
  link.feed({}, 0);
  worker.send(message::Ready{{.granularity = 1000, .most = 1000}}, Wait::no);
  link.receive();
  return link;
}

TEST(WorkerLink, LosesNoPieceWhileTheWorkerIsBehindWithItsOrders) {
  auto [near_end, worker] = Channel::make_pair();
  WorkerLink link = ready_link(std::move(near_end), worker);

  constexpr u64 pieces = 100;
  u64 given = 0;
  const PieceSupply supply = [&](u64) -> std::optional<Piece> {
    if (given == pieces) return std::nullopt;
    return Piece{.work = {.message = Bytes(50'000)}, .range = {given++, 1}};
  };
  link.feed({supply}, 0);
  ASSERT_LT(given, pieces) << "the socket should be full";

  u64 received = 0;
  for (; const std::optional<message::Any> order = worker.receive(Wait::no); link.feed({supply}, 0)) {
    if (const auto* assign = std::get_if<message::Assign>(&*order)) {
      EXPECT_EQ(assign->range.first, received++);
    }
  }
  EXPECT_EQ(received, pieces);
}

TEST(WorkerLink, ExpectsTheRateOfANewOrderBeforeAnyReportOfIt) {
  const Algorithm ordered{.orders =
                              StageOrders{[](ByteView message) { return StageOrder{.cost = double(message[0])}; }}};
  auto [near_end, worker] = Channel::make_pair();
  WorkerLink link = ready_link(std::move(near_end), worker, ordered);
  const auto give_job = [&](u8 cost) {
    link.start_search(std::nullopt);
    link.feed({[&](u64) { return Piece{.work = {.message = {cost}}, .range = {0, 1'000'000}}; }}, 0);
  };
  give_job(1);
  worker.send(message::Progress{.range = {0, 1000}, .time = 2, .hashes_per_second = 500, .batch = 1000}, Wait::no);
  link.receive();
  link.count(1000, 1, 2);
  EXPECT_EQ(std::tuple(link.debt().batch_seconds, link.speed(), link.order_cost()), std::tuple(2, 500, 1));

  give_job(10);
  EXPECT_EQ(std::pair(link.debt().batch_seconds, link.speed()), std::pair(20.0, 50.0));
  worker.send(message::Progress{.piece = 1, .range = {0, 1000}, .hashes_per_second = 500, .batch = 1000}, Wait::no);
  link.receive();
  link.count(1000, 10, 22);
  EXPECT_DOUBLE_EQ(link.counted_rate(22) * link.order_cost(), 500);

  give_job(1);
  EXPECT_EQ(link.debt().batch_seconds, 20) << "the dear batches are still in flight";
}

TEST(WorkerLink, AWorkerThatReadsNothingStaysInDebtThroughAFloodOfJobs) {
  auto [near_end, worker] = Channel::make_pair();
  WorkerLink link = ready_link(std::move(near_end), worker);
  EXPECT_FALSE(link.debt().owed);
  for (int job = 0; job < 2000; job++) {
    link.start_search(std::nullopt);
    link.feed({[](u64 most) { return Piece{.range = {0, most}}; }}, 0);
    ASSERT_TRUE(link.debt().owed) << job;
  }
  EXPECT_FALSE(link.has_work()) << "the socket should be full";
}

}  // namespace
}  // namespace warpminer
