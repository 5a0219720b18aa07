#include "algos/search/cpu_searcher.hpp"

#include <queue>

namespace warpminer {
namespace {

class QueueingSearcher : public Searcher {
 public:
  explicit QueueingSearcher(u64 granularity) : granularity_(granularity) {}

  [[nodiscard]] BatchLimits limits() const override { return {.granularity = granularity_, .most = u64{1} << 30}; }

  void submit(const Work& work, NonceRange range) override { queued_.push({work, range}); }

  Hits collect() override {
    Hits hits;
    search(queued_.front().work, queued_.front().range, hits);
    queued_.pop();
    return hits;
  }

 private:
  struct Batch {
    Work work;
    NonceRange range;
  };

  virtual void search(const Work& work, NonceRange range, Hits& hits) = 0;

  u64 granularity_;
  std::queue<Batch> queued_;
};

class CpuSearcher final : public QueueingSearcher {
 public:
  CpuSearcher(CpuScan scan, u64 granularity) : QueueingSearcher(granularity), scan_(std::move(scan)) {}

 private:
  void search(const Work& work, NonceRange range, Hits& hits) override { scan_(work, range, hits); }

  CpuScan scan_;
};

class LightSearcher final : public QueueingSearcher {
 public:
  explicit LightSearcher(decltype(Dataset::verify) verify) : QueueingSearcher(1), verify_(verify) {}

  [[nodiscard]] bool ready_for(const Work& work) const override { return epoch_ == work.epoch; }

  Preparation prepare(const Work& work, ByteView cache) override {
    epoch_ = work.epoch;
    cache_ = cache;
    return {};
  }

 private:
  void search(const Work& work, NonceRange range, Hits& hits) override {
    const Goal goal = as_searched(work.goal);
    for (u64 i = 0; i < range.count && !hits.overflowed; i++) {
      if (meets(verify_(work, range.first + i, cache_).digest, goal)) hits.add(range.first + i);
    }
  }

  decltype(Dataset::verify) verify_;
  std::optional<u64> epoch_;
  ByteView cache_;
};

}  // namespace

// Out of line, so that no copy of std::vector's code is compiled for an instruction set that a processor may lack.
void Hits::add(u64 nonce) {
  if (nonces.size() < capacity) {
    nonces.push_back(nonce);
  } else {
    overflowed = true;
  }
}

std::vector<InstructionSet> supported_instruction_sets() {
  std::vector sets{InstructionSet::sse2};
  if (!__builtin_cpu_supports("aes")) return sets;  // the code of the other sets uses it too
  if (__builtin_cpu_supports("avx2")) sets.push_back(InstructionSet::avx2);
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512dq")) {
    sets.push_back(InstructionSet::avx512);
  }
  return sets;
}

std::string_view name_of(InstructionSet set) {
  constexpr std::array<std::string_view, 3> names{"SSE2", "AVX2", "AVX-512"};
  return names.at(size_t(set));
}

std::unique_ptr<Searcher> make_cpu_searcher(CpuScan scan, u64 granularity) {
  return std::make_unique<CpuSearcher>(std::move(scan), granularity);
}

std::unique_ptr<Searcher> make_light_searcher(decltype(Dataset::verify) verify) {
  return std::make_unique<LightSearcher>(verify);
}

}  // namespace warpminer
