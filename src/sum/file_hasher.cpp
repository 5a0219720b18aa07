#include "src/sum/file_hasher.hpp"

#include <algorithm>

namespace warpminer::sum {
namespace {

constexpr Seconds progress_interval{0.1};
constexpr Seconds trial_time{0.5};

double rate_between(const Pass::Progress& earlier, const Pass::Progress& later) {
  return double(later.bytes - earlier.bytes) / (later.elapsed - earlier.elapsed).count();
}

// How long the rest will take, or zero if faster hashing would not shorten it: the threads mostly wait for the disk.
Seconds hashing_time_left(const Pass::Progress& progress, u64 size, size_t threads) {
  if (progress.bytes >= size || progress.hashing < progress.elapsed * threads / 3) return {};
  return progress.elapsed * (size - progress.bytes) / progress.bytes;
}

}  // namespace

FileHasher::FileHasher(const std::vector<Backend>& backends, const Reserve& reserve)
    : regulars_(backends, Crew::Need::essential),
      reserve_({reserve.backend}, Crew::Need::optional),
      reserve_start_time_(reserve.start_time) {}

Hash256 FileHasher::hash(Input& input, const OnProgress& on_progress) {
  Pass pass(input);
  try {
    if (pass.hash_chunk(regulars_.first_hasher())) supervise(pass, input.expected_size(), on_progress);
  } catch (...) {
    pass.fail(std::current_exception());
  }
  regulars_.stop();
  reserve_.stop();
  return pass.digest();
}

void FileHasher::supervise(Pass& pass, std::optional<u64> size, const OnProgress& on_progress) {
  Pass::Progress now;
  // False if the pass ended first.
  const auto wait_until = [&](const auto& condition) {
    while (const std::optional<Pass::Progress> progress = pass.wait(progress_interval)) {
      now = *progress;
      if (on_progress) on_progress(now.bytes);
      if (condition()) return true;
    }
    return false;
  };

  const u64 chunks = size ? *size / regulars_.first_hasher().buffer().size() : regulars_.size();
  const size_t threads = std::clamp<u64>(chunks, 1, regulars_.size());
  regulars_.start(pass, threads);
  if (!wait_until([&] { return size && hashing_time_left(now, *size, threads) > reserve_start_time_; })) return;

  const double regular_rate = rate_between({}, now);
  reserve_.start(pass, reserve_.size());
  if (!wait_until([&] { return reserve_.under_way(); })) return;

  // Cores that hash are missing for the reading that feeds a fast GPU, so it is tried alone.
  regulars_.stop();
  const Pass::Progress trial_start = now;
  if (!wait_until([&] { return now.elapsed >= trial_start.elapsed + trial_time; })) return;
  if (rate_between(trial_start, now) < regular_rate) regulars_.start(pass, threads);
  wait_until([] { return false; });
}

}  // namespace warpminer::sum
