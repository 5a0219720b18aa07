#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <random>
#include <set>
#include <thread>

#include "algos/curl/absorb.hpp"
#include "algos/ternary.hpp"
#include "src/iota/attach.hpp"
#include "src/iota/cpu_threads.hpp"
#include "src/iota/transaction.hpp"
#include "tests/gpu.hpp"

namespace warpminer::iota {
namespace {

using namespace std::chrono_literals;

constexpr u32 endless = 81;  // a weight

std::string random_trytes(u32 seed, size_t size = transaction_trytes) {
  std::mt19937 random(seed);
  std::string trytes(size, '9');
  for (char& tryte : trytes) tryte = "9ABCDEFGHIJKLMNOPQRSTUVWXYZ"[random() % 27];
  return trytes;
}

std::string plain_hash(std::string_view transaction) { return text_of(curl::hash(bytes_of(transaction))); }
u32 weight_of(std::string_view transaction) { return trailing_zero_trits(bytes_of(plain_hash(transaction))); }

void expect_solves(Scheduler& scheduler, u32 seed, u32 weight) {
  const std::string transaction = random_trytes(seed);
  const Solved solved = scheduler.solve(transaction, {.weight = weight}).value();
  EXPECT_EQ(solved.transaction.substr(0, field::nonce.offset), transaction.substr(0, field::nonce.offset));
  EXPECT_EQ(solved.hash, plain_hash(solved.transaction));
  EXPECT_GE(trailing_zero_trits(bytes_of(solved.hash)), weight);
}

bool eventually(const std::function<bool()>& condition) {
  for (int waits = 0; waits < 60'000 && !condition(); waits++) std::this_thread::sleep_for(1ms);
  return condition();
}

// A real searcher for the self-test, and from then on one that does as `search` says.
class ScriptedSearcher final : public Searcher {
 public:
  using Search = std::function<Hits(const Work& work, NonceRange range)>;
  explicit ScriptedSearcher(Search search) : search_(std::move(search)) {}

  [[nodiscard]] BatchLimits limits() const override { return {.granularity = 100, .most = 100}; }
  void submit(const Work& work, NonceRange range) override { queued_.emplace_back(work, range); }

  Hits collect() override {
    const auto [work, range] = queued_.front();
    queued_.erase(queued_.begin());
    if (!real_) return search_(work, range);
    real_->submit(work, range);
    return std::exchange(real_, nullptr)->collect();
  }

 private:
  Search search_;
  std::unique_ptr<Searcher> real_ = cpu_worker().open();
  std::vector<std::pair<Work, NonceRange>> queued_;
};

Worker scripted(bool gpu, const ScriptedSearcher::Search& search) {
  return {"scripted", gpu, [search] { return std::make_unique<ScriptedSearcher>(search); }};
}

// Workers that find nothing, and note what they were given. Searches are told apart by their weight.
class Recording {
 public:
  struct Entry {
    int worker;
    u32 weight;
    NonceRange range;
  };

  std::vector<Worker> workers(int gpus, int cores) {
    std::vector<Worker> all;
    for (int i = 0; i < gpus + cores; i++) {
      all.push_back(scripted(i < gpus, [this, i](const Work& work, NonceRange range) {
        const u32 weight = std::get<Weight>(work.goal).zero_trits;
        std::unique_lock lock(mutex_);
        entries_.push_back({i, weight, range});
        most_at_once_[weight] = std::max(most_at_once_[weight], ++at_once_[weight]);
        lock.unlock();
        std::this_thread::sleep_for(200us);
        lock.lock();
        at_once_[weight]--;
        return Hits();
      }));
    }
    return all;
  }

  std::vector<Entry> entries() {
    const std::lock_guard lock(mutex_);
    return entries_;
  }

  bool reaches(int worker, u32 weight, int batches) {
    return eventually([&] {
      const auto matches = [&](const Entry& entry) { return entry.worker == worker && entry.weight == weight; };
      return std::ranges::count_if(entries(), matches) >= batches;
    });
  }

  int most_at_once(u32 weight) {
    const std::lock_guard lock(mutex_);
    return most_at_once_[weight];
  }

 private:
  std::mutex mutex_;
  std::vector<Entry> entries_;
  std::map<u32, int> at_once_;
  std::map<u32, int> most_at_once_;
};

// It is cancelled when the thread is destroyed.
std::jthread search_in_vain(Scheduler& scheduler, u32 weight, u32 cpu_threads = 0) {
  return std::jthread([&scheduler, weight, cpu_threads](const std::stop_token& stop) {
    EXPECT_FALSE(scheduler.solve(random_trytes(weight), {weight, cpu_threads, [&] { return stop.stop_requested(); }}));
  });
}

TEST(Absorb, AgreesWithThePlainHash) {
  EXPECT_TRUE(rc::check([](u32 seed) {
    const std::string message = random_trytes(seed, hash_trytes * (1 + seed % 4));
    RC_ASSERT(text_of(curl::squeeze(curl::absorb_trytes(bytes_of(message)))) == plain_hash(message));
  }));
}

TEST(Transaction, KeepsAnyNumberThatFitsAField) {
  EXPECT_TRUE(rc::check([] {
    const auto number = *rc::gen::inRange<std::int64_t>(0, 3812798742494);
    std::string transaction = random_trytes(1);
    field::attached_at.set(transaction, u64(number));
    RC_ASSERT(is_trytes(transaction, transaction_trytes) && field::attached_at.number_in(transaction) == number);
  }));
}

TEST(Scheduler, SolvesEachWeight) {
  Scheduler scheduler({cpu_worker(), cpu_worker()});
  for (u32 weight = 0; weight <= 11; weight++) expect_solves(scheduler, weight, weight);
}

TEST(Scheduler, ReachesAWeightBeyondWhatSearchersCompare) {
  const std::string zeros(transaction_trytes, '9');  // whose hash is all zeros too
  EXPECT_EQ(Scheduler({cpu_worker()}).solve(zeros, {.weight = 243}).value().transaction, zeros);
}

TEST(Scheduler, GivesALoneSearchEveryWorkerAndNoNonceTwice) {
  Recording recording;
  Scheduler scheduler(recording.workers(2, 3));
  {
    const std::jthread search = search_in_vain(scheduler, endless);
    for (int worker = 0; worker < 5; worker++) EXPECT_TRUE(recording.reaches(worker, endless, 20));
  }
  scheduler.stop();

  auto entries = recording.entries();
  std::ranges::sort(entries, {}, [](const auto& entry) { return entry.range.first; });
  u64 next = 0;
  for (const auto& entry : entries) ASSERT_EQ(entry.range.first, std::exchange(next, next + entry.range.count));
}

TEST(Scheduler, GivesSearchesEqualTurns) {
  Recording recording;
  Scheduler scheduler(recording.workers(1, 1));
  const std::array searches{search_in_vain(scheduler, 50), search_in_vain(scheduler, 51),
                            search_in_vain(scheduler, 52)};
  for (int worker = 0; worker < 2; worker++) {
    for (u32 weight = 50; weight <= 52; weight++) ASSERT_TRUE(recording.reaches(worker, weight, 1));
    const size_t all_begun = recording.entries().size();
    std::map<u32, int> turns;
    ASSERT_TRUE(eventually([&] {
      const auto entries = recording.entries();
      turns.clear();
      int total = 0;
      for (size_t i = all_begun; i < entries.size() && total < 30; i++) {
        if (entries[i].worker != worker) continue;
        turns[entries[i].weight]++;
        total++;
      }
      return total == 30;
    }));
    EXPECT_EQ(turns, (std::map<u32, int>{{50, 10}, {51, 10}, {52, 10}}));
  }
}

TEST(Scheduler, KeepsToASearchsLimitOfThreads) {
  Recording recording;
  Scheduler scheduler(recording.workers(0, 4));
  const std::array searches{search_in_vain(scheduler, 50, 1), search_in_vain(scheduler, 51, 2)};
  EXPECT_TRUE(eventually([&] {
    return recording.entries().size() > 300 && recording.most_at_once(50) >= 1 && recording.most_at_once(51) >= 2;
  }));
  EXPECT_EQ(recording.most_at_once(50), 1);
  EXPECT_EQ(recording.most_at_once(51), 2);
}

TEST(Scheduler, AnswersALightSearchBesideAnEndlessOne) {
  Scheduler scheduler({cpu_worker()});
  const std::jthread search = search_in_vain(scheduler, endless, 1);
  for (u32 seed = 0; seed < 3; seed++) expect_solves(scheduler, seed, 9);
}

TEST(Scheduler, StopEndsSearchesNowAndLater) {
  Recording recording;
  Scheduler scheduler(recording.workers(1, 0));
  std::jthread search = search_in_vain(scheduler, endless);
  ASSERT_TRUE(recording.reaches(0, endless, 1));
  scheduler.stop();
  search.join();
  EXPECT_FALSE(scheduler.solve(random_trytes(1), {}));
}

Hits report_a_miss(const Work& /*work*/, NonceRange range) { return {.nonces = {range.first}}; }
Hits lose_the_device(const Work& /*work*/, NonceRange /*range*/) { throw CudaError("lost"); }
std::unique_ptr<Searcher> fail_to_open() { throw CudaError("out of memory"); }

TEST(Scheduler, CarriesOnWithoutWorkersThatFail) {
  std::mutex mutex;
  std::multiset<std::string> causes;
  Scheduler scheduler(
      {scripted(true, report_a_miss), scripted(false, lose_the_device), {"", true, fail_to_open}, cpu_worker()},
      [&](const Worker& /*worker*/, std::string_view cause) {
        const std::lock_guard lock(mutex);
        causes.emplace(cause);
      });
  const std::jthread search = search_in_vain(scheduler, endless);
  EXPECT_TRUE(eventually([&] { return scheduler.working().gpus == 0 && scheduler.working().cpu_threads == 1; }));
  expect_solves(scheduler, 1, 9);
  EXPECT_EQ(causes, (std::multiset<std::string>{"it reported a nonce that is no hit", "lost", "out of memory"}));
}

TEST(Scheduler, ThrowsWhenNoWorkerIsLeft) {
  EXPECT_THROW(Scheduler({{"", true, fail_to_open}}), NoWorkerLeft);
  Scheduler scheduler({scripted(true, lose_the_device)});
  EXPECT_THROW(scheduler.solve(random_trytes(1), {.weight = 9}), NoWorkerLeft);
}

std::string bundled(u64 index, std::string_view tag) {
  std::string transaction(transaction_trytes, '9');
  transaction.replace(field::obsolete_tag.offset, 4, "TEST").replace(field::tag.offset, tag.size(), tag);
  field::index.set(transaction, index);
  return transaction;
}

std::int64_t now_in_ms() { return std::chrono::system_clock::now().time_since_epoch() / 1ms; }

// Nodes refuse a right nonce if the times were left at zero, or were filled in after the search.
TEST(Attach, LinksAndStampsBeforeItSearches) {
  Scheduler scheduler({cpu_worker()});
  const std::string trunk(hash_trytes, 'T');
  const std::string branch(hash_trytes, 'R');
  const auto before = now_in_ms();
  const auto attached = attach(scheduler, {trunk, branch, {bundled(14, ""), bundled(0, "OWN"), bundled(13, "")}}, {9});

  ASSERT_EQ(attached.size(), 3);
  for (size_t i = 0; i < 3; i++) {
    const std::string& transaction = attached[i];
    EXPECT_EQ(transaction.substr(0, 2430), bundled(std::array{0, 13, 14}[i], "").substr(0, 2430));
    EXPECT_EQ(transaction.substr(2430, 162), i == 2 ? trunk + branch : plain_hash(attached[i + 1]) + trunk);
    EXPECT_EQ(transaction.substr(2592, 5), i == 0 ? "OWN99" : "TEST9");
    EXPECT_GE(field::attached_at.number_in(transaction), before);
    EXPECT_LE(field::attached_at.number_in(transaction), now_in_ms());
    EXPECT_EQ(transaction.substr(2628, 18), "999999999MMMMMMMMM");
    EXPECT_GE(weight_of(transaction), 9);
  }
}

TEST(Attach, GivesNoPartOfACancelledBundle) {
  Scheduler scheduler({cpu_worker()});
  const std::string hash(hash_trytes, 'T');
  int asked = 0;
  const Bundle bundle{hash, hash, {bundled(2, ""), bundled(1, ""), bundled(0, "")}};
  EXPECT_TRUE(attach(scheduler, bundle, {.weight = 1, .cancelled = [&] { return ++asked > 2; }}).empty());
}

TEST(CpuThreads, FollowDcurlsRules) {
  const Cores cores{.logical = 16, .physical = 8};
  EXPECT_EQ(dcurl_threads(nullptr, 0, cores), 7);
  EXPECT_EQ(dcurl_threads(nullptr, 0, {}), 1);
  EXPECT_EQ(dcurl_threads("12", 0, cores), 12);
  EXPECT_EQ(dcurl_threads(" 3\r", 0, cores), 3);
  EXPECT_EQ(dcurl_threads("99999999999999999999", 0, cores), 16);
  for (const char* setting : {"0", "-4", "many", ""}) EXPECT_EQ(dcurl_threads(setting, 0, cores), 1) << setting;
}

TEST(CpuThreads, LeaveCoresToFeedTheGpus) {
  const Cores cores{.logical = 16, .physical = 16};
  EXPECT_EQ(threads_beside(0, cores), 16);
  EXPECT_EQ(threads_beside(2, cores), 13);
  EXPECT_EQ(threads_beside(8, {.logical = 2, .physical = 2}), 1);
  EXPECT_EQ(dcurl_threads(nullptr, 1, cores), 14);
  EXPECT_EQ(dcurl_threads("16", 1, cores), 16);
}

TEST(GpuScheduler, ServesConcurrentSearchesBesideTheCpu) {
  REQUIRE_GPU();
  Scheduler scheduler({gpu_worker("GPU", list_gpus().front().ordinal), cpu_worker()});
  {
    const std::jthread search = search_in_vain(scheduler, endless);
    std::vector<std::jthread> callers;
    for (u32 weight = 0; weight <= 16; weight++)
      callers.emplace_back(expect_solves, std::ref(scheduler), weight, weight);
  }
  EXPECT_EQ(scheduler.working().gpus, 1);
}

}  // namespace
}  // namespace warpminer::iota
