// Every algorithm in the registry, on every back end.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "algos/catalogue.hpp"
#include "algos/chains/chains.hpp"
#include "algos/search/cpu_searcher.hpp"
#include "tests/algos/vectors.hpp"
#include "tests/gpu.hpp"

namespace warpminer {
namespace {

using Nonces = std::vector<u64>;

struct Backend {
  const Algorithm* algorithm;
  std::optional<InstructionSet> cpu;  // or else the GPU
  u32 shared_kilobytes = 0;
  size_t variant = 0;
};

// One hash takes a core milliseconds, and a card a good part of a second. These search fewer nonces.
bool is_slow(const Algorithm& algorithm) { return algorithm.name == "xelishashv3"; }

// Chains share their searchers, which tests/stages tries in every way. Here each only shows that its row is right.
bool is_chain(const Algorithm* algorithm) { return std::ranges::count(chain_algorithms(), algorithm) != 0; }

// A scratchpad for each nonce of this many takes 4 GB at most.
u64 largest_batch(const Algorithm& algorithm) {
  return is_slow(algorithm) ? 5000 : listing_of(algorithm).bytes > 0 ? 1 << 15 : 1 << 22;
}

std::vector<Backend> cpu_backends() {
  std::vector<Backend> backends;
  for (const Algorithm* algorithm : algorithms_without_datasets()) {
    if (is_chain(algorithm)) continue;
    for (const InstructionSet set : supported_instruction_sets()) backends.push_back({algorithm, set});
  }
  return backends;
}

// A block gets at most 163 kB on an A100, 99 of the 100 kB of recent consumer cards, and all 64 kB of Turing.
std::vector<u32> shared_memory_limits(const Algorithm& algorithm) {
  constexpr std::array<std::string_view, 8> heedless{"blake", "bmw",    "curl",      "keccak",
                                                     "sha",   "scrypt", "neoscrypt", "xelis"};
  if (std::ranges::any_of(heedless, [&](std::string_view family) { return algorithm.name.starts_with(family); }))
    return {0};
  return {0, 163, 99, 64};
}

const std::vector<Backend>& gpu_backends() {
  static const std::vector<Backend> all = [] {
    std::vector<Backend> backends;
    for (const Algorithm* algorithm : algorithms_without_datasets()) {
      if (is_chain(algorithm) || !is_checked_on_gpu(algorithm->name) || algorithm->cuda == nullptr) continue;
      const bool has_variants = !is_slow(*algorithm) && !list_gpus().empty();  // a slow one's own tests try them
      for (const u32 kilobytes : shared_memory_limits(*algorithm)) {
        const CudaSetup setup{.batch = 1, .shared_memory_limit = kilobytes << 10};
        const size_t variants = has_variants ? algorithm->cuda(setup)->variants().size() : 1;
        for (size_t variant = 0; variant < variants; variant++) {
          backends.push_back({algorithm, std::nullopt, kilobytes, variant});
        }
      }
    }
    return backends;
  }();
  return all;
}

std::vector<Backend> chain_backends(std::optional<InstructionSet> cpu) {
  std::vector<Backend> backends;
  for (const Algorithm* chain : chain_algorithms()) {
    if (cpu || (is_checked_on_gpu(chain->name) && chain->cuda != nullptr)) backends.push_back({chain, cpu});
  }
  return backends;
}

std::string backend_name(const testing::TestParamInfo<Backend>& info) {
  const auto& [algorithm, cpu, kilobytes, variant] = info.param;
  std::string name = std::string(algorithm->name) + "_" + std::string(cpu ? name_of(*cpu) : "CUDA");
  if (kilobytes != 0) name += "_" + std::to_string(kilobytes) + "kB";
  if (variant != 0) name += "_variant" + std::to_string(variant);
  std::erase(name, '-');
  return name;
}

class Searchers : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (GetParam().cpu) {
      searcher = algorithm.cpu(*GetParam().cpu);
      return;
    }
    REQUIRE_GPU();
    searcher = algorithm.cuda({.batch = largest_batch(algorithm),
                               .shared_memory_limit = GetParam().shared_kilobytes << 10,
                               .variant = GetParam().variant});
  }

  Nonces collect() {
    Hits hits = searcher->collect();
    EXPECT_FALSE(hits.overflowed);
    std::ranges::sort(hits.nonces);
    return hits.nonces;
  }

  Nonces search(const Work& work, NonceRange range, u64 batch = ~u64{0}) {
    batch = std::min(batch, searcher->limits().most);
    Nonces found;
    for (u64 done = 0; done < range.count; done += batch) {
      searcher->submit(work, {range.first + done, std::min(batch, range.count - done)});
      for (const u64 nonce : collect()) found.push_back(nonce);
    }
    return found;
  }

  [[nodiscard]] Nonces by_reference(const Work& work, NonceRange range) const {
    Nonces found;
    for (u64 i = 0; i < range.count; i++) {
      if (meets(algorithm.hash(work, range.first + i), as_searched(work.goal))) found.push_back(range.first + i);
    }
    return found;
  }

  [[nodiscard]] Work work_for(std::string_view input, double chance) const {
    const Bytes message = algorithm.layout.parse(input);
    return {message, algorithm.layout.nonce_fields_in(message.size()).front(),
            goal_with_probability(algorithm.layout.goal, chance)};
  }

  [[nodiscard]] Work some_work(double chance) const { return work_for(algorithm.known_answer.input, chance); }

  // The nonce must meet the hardest goal that its digest allows, and miss the next harder one.
  void expect_exact_threshold(Work work, u64 nonce) {
    const Digest digest = algorithm.hash(work, nonce);
    std::optional<Goal> harder;
    if (algorithm.layout.goal == GoalKind::weight) {
      u32 weight = 0;
      while (meets(digest, Weight{weight + 1})) weight++;
      work.goal = Weight{weight};
      harder = Weight{weight + 1};
    } else {
      const Target target = Target::from_digest(digest);
      work.goal = target;
      if (target.top_word() != 0) harder = Target::with_top_word(target.top_word() - 1);
    }
    EXPECT_EQ(search(work, {nonce, 1}), Nonces{nonce});
    if (!harder) return;
    work.goal = *harder;
    EXPECT_EQ(search(work, {nonce, 1}), Nonces{});
  }

  const Algorithm& algorithm = *GetParam().algorithm;
  std::unique_ptr<Searcher> searcher;
};

using Vectors = Searchers;
TEST_P(Vectors, GiveExactThresholds) {
  for (const Json& vector : cases_of(algorithm)) {
    SCOPED_TRACE(text(vector["name"]));
    Work work = work_for(text(vector["input"]), 1);
    for (const NonceField field : algorithm.layout.nonce_fields_in(work.message.size())) {
      work.nonce = field;
      // A ternary nonce is wider than a counter, so there the vector gives only the rest of the message.
      Bytes places(field.size);
      algorithm.layout.notation->write_nonce(places, 1);
      const bool is_big_endian = places.back() == 1;
      u64 nonce = 0;
      for (u32 i = 0; i < std::min(field.size, 8U); i++) {
        nonce |= u64{work.message[field.offset + (is_big_endian ? field.size - 1 - i : i)]} << 8 * i;
      }
      expect_exact_threshold(work, std::min(nonce, last_nonce(field)));
    }
  }
}

TEST_P(Vectors, PassTheExhaustiveScan) {
  const Json file = vectors_of(algorithm);
  ASSERT_TRUE(file.contains("scan"));
  if (file.contains("scan_line")) return;  // its nonces are no counters, and tests/quantus runs both scans
  for (const Json& scan : {file["scan"], file["scan_high"]}) {
    if (scan.is_null()) continue;
    Work work{algorithm.layout.parse(text(scan["input"])),
              {u32(number(scan["nonce_offset"])), u32(number(scan["nonce_size"]))}};
    work.goal = scan.contains("target") ? Goal(Target::from_hex(text(scan["target"])).value())
                                        : Goal(Weight{u32(number(scan["min_weight"]))});
    Nonces expected;
    for (const Json& hit : scan["hits"].items()) {
      expected.push_back(number(hit["nonce"]));
      EXPECT_EQ(algorithm.layout.notation->format(algorithm.hash(work, expected.back())), text(hit["digest"]));
    }
    EXPECT_EQ(search(work, {number(scan["first"]), number(scan["count"])}), expected);
    if (scan.contains("boundary_nonce")) expect_exact_threshold(work, number(scan["boundary_nonce"]));
  }
}

TEST_P(Searchers, AgreeWithTheReferenceOnUnalignedRanges) {
  const Work work = some_work(0.3);
  const u64 many = is_slow(algorithm) ? 3 : 397;
  for (const NonceRange range :
       {NonceRange{1, 1}, {31, 2}, {0x7fffffef & last_nonce(work.nonce) / 2, 35}, {0x01fffe9b, many}}) {
    EXPECT_EQ(search(work, range), by_reference(work, range)) << range.first;
  }
}

TEST_P(Searchers, ReachTheLastNonceAndCarryPastThirtyTwoBits) {
  Work work = some_work(0.3);
  for (const NonceField field : algorithm.layout.nonce_fields_in(work.message.size())) {
    work.nonce = field;
    const u64 half = is_slow(algorithm) ? 2 : 37;
    const NonceRange last{last_nonce(field) - 2 * half, 2 * half + 1};
    EXPECT_EQ(search(work, last), by_reference(work, last));
    if (last_nonce(field) <= ~0U) continue;
    const NonceRange across{(u64{1} << 32) - half, 2 * half + 1};
    EXPECT_EQ(search(work, across), by_reference(work, across));
  }
}

TEST_P(Searchers, ReportEveryNonceUnderTheEasiestGoalOrOverflow) {
  const Work work = some_work(1);
  Nonces all(is_slow(algorithm) && GetParam().cpu ? 10 : Hits::capacity);
  std::iota(all.begin(), all.end(), 1'000'003);
  EXPECT_EQ(search(work, {all.front(), all.size()}), all);
  if (all.size() < Hits::capacity || searcher->limits().most <= Hits::capacity) return;

  searcher->submit(work, {all.front(), all.size() + 1});
  EXPECT_TRUE(searcher->collect().overflowed);
}

TEST_P(Searchers, KeepTwoBatchesApart) {
  const Work first = some_work(0.3);
  const Work second = work_for(text(vectors_of(algorithm)["scan"]["input"]), 0.1);
  const u64 scale = is_slow(algorithm) ? 3 : 10;
  searcher->submit(first, {5, 5 * scale});
  searcher->submit(second, {7, 7 * scale});
  EXPECT_EQ(collect(), by_reference(first, {5, 5 * scale}));
  EXPECT_EQ(collect(), by_reference(second, {7, 7 * scale}));
}

// Small ranges leave most of a card idle, and never make a thread go round its loop.
using LargeBatches = Searchers;
TEST_P(LargeBatches, FindWhatSmallOnesFind) {
  const u64 count = largest_batch(algorithm) - 7;
  const Work work = some_work(200.0 / double(count));
  const NonceRange range{std::min<u64>(last_nonce(work.nonce), ~0U) - (count - 1), count};
  const Nonces found = search(work, range);
  EXPECT_EQ(found, search(work, range, is_slow(algorithm) ? 1021 : std::min<u64>(count / 5, 50'021)));
  const double expected = probability(work.goal) * double(range.count);
  EXPECT_NEAR(double(found.size()), expected, 5 * std::sqrt(expected));
  for (const u64 nonce : found) EXPECT_TRUE(meets(algorithm.hash(work, nonce), work.goal)) << nonce;
}

INSTANTIATE_TEST_SUITE_P(Cpu, Vectors, testing::ValuesIn(cpu_backends()), backend_name);
INSTANTIATE_TEST_SUITE_P(Cpu, Searchers, testing::ValuesIn(cpu_backends()), backend_name);
INSTANTIATE_TEST_SUITE_P(CpuChains, Vectors, testing::ValuesIn(chain_backends(supported_instruction_sets().back())),
                         backend_name);
INSTANTIATE_TEST_SUITE_P(Gpu, Vectors, testing::ValuesIn(gpu_backends()), backend_name);
INSTANTIATE_TEST_SUITE_P(Gpu, Searchers, testing::ValuesIn(gpu_backends()), backend_name);
INSTANTIATE_TEST_SUITE_P(Gpu, LargeBatches, testing::ValuesIn(gpu_backends()), backend_name);
INSTANTIATE_TEST_SUITE_P(GpuChains, Vectors, testing::ValuesIn(chain_backends(std::nullopt)), backend_name);
INSTANTIATE_TEST_SUITE_P(GpuChains, LargeBatches, testing::ValuesIn(chain_backends(std::nullopt)), backend_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(LargeBatches);

}  // namespace
}  // namespace warpminer
