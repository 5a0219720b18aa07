// variant_rates SECONDS KILOBYTES ALGORITHM... prints the rate of each kernel variant on GPU 0, which must be otherwise
// idle. KILOBYTES is the shared memory of a multiprocessor, or 0 for all of it. Each variant must find the known
// answer, but no audit bears its rate out: this compares ideas, and the benchmark gives the figures. It reads no
// dataset from a file.
#include <fmt/core.h>

#include <algorithm>

#include "algos/registry.hpp"
#include "base/clock.hpp"
#include "src/console/rate.hpp"
#include "src/worker/known_answer.hpp"

namespace warpminer {
namespace {

// The first half of the time lets the batch grow, and the clock follow the power.
double sustained_rate(Searcher& searcher, const Work& work, double seconds) {
  constexpr double batch_seconds = 0.02;
  const BatchLimits limits = searcher.limits();
  u64 count = std::min(limits.granularity, limits.most);
  for (const double end = monotonic_seconds() + seconds / 2; monotonic_seconds() < end;) {
    const double start = monotonic_seconds();
    searcher.submit(work, {0, count});
    searcher.collect();
    if (monotonic_seconds() < start + batch_seconds) count = std::min(2 * count, limits.most);
  }
  const double start = monotonic_seconds();
  double batches = 1;
  for (searcher.submit(work, {0, count}); monotonic_seconds() < start + seconds / 2; batches++) {
    searcher.submit(work, {0, count});
    searcher.collect();
  }
  searcher.collect();
  return batches * double(count) / (monotonic_seconds() - start);
}

Bytes cache_for(const Algorithm& algorithm, const Work& work) {
  if (!algorithm.dataset) return {};
  const u64 epoch = algorithm.dataset->epoch_of_cache(work.epoch);
  Bytes cache(algorithm.dataset->sizes(epoch).cache_bytes);
  algorithm.dataset->build_cache(epoch, cache, {});
  return cache;
}

void print_rates(const Algorithm& algorithm, CudaSetup setup, double seconds) {
  Work work = usual_work(algorithm);
  work.goal = goal_with_probability(algorithm.layout.goal, 0);
  const Bytes cache = cache_for(algorithm, work);
  const std::vector<std::string> names = algorithm.cuda(setup)->variants();
  for (size_t variant = 0; variant < names.size(); variant++) {
    setup.variant = variant;
    const std::unique_ptr<Searcher> searcher = algorithm.cuda(setup);
    while (!searcher->ready_for(work)) searcher->prepare(work, cache);
    check_searcher(algorithm, *searcher, cache);
    fmt::print("{:12}{:>16}  {}\n", algorithm.name, format_rate(sustained_rate(*searcher, work, seconds)),
               names[variant]);
  }
}

void run(std::span<char*> arguments) {
  if (arguments.size() < 3) throw std::runtime_error("Usage: variant_rates SECONDS KILOBYTES ALGORITHM...");
  for (const char* name : arguments.subspan(2)) {
    const Algorithm* algorithm = find_algorithm(name);
    if (algorithm == nullptr || (algorithm->dataset && algorithm->dataset->file != nullptr)) {
      throw std::runtime_error(fmt::format("'{}' is no algorithm, or needs a file", name));
    }
    print_rates(*algorithm, {.shared_memory_limit = u32(std::stoul(arguments[1])) << 10}, std::stod(arguments[0]));
  }
}

}  // namespace
}  // namespace warpminer

int main(int argc, char** argv) try {
  warpminer::run(std::span(argv, argc).subspan(1));
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
