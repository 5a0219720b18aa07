#include "src/sum/file_hasher.hpp"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <thread>

namespace warpminer::sum {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr auto progress_interval = std::chrono::milliseconds(100);

// Chunks that may wait for an earlier one. It keeps memory constant behind a slow device or a slow root.
constexpr size_t most_waiting = 2048;

// The hashing of one input. Chunks are finished in any order, and enter the root in the order of the input.
class Pass {
 public:
  struct Progress {
    u64 bytes = 0;
    Seconds hashing{};  // of all threads together, without their reading
  };

  explicit Pass(Input& input) : input_(input) {}

  // Returns whether more may follow.
  bool hash_chunk(keccak_tree::LeafHasher& hasher) {
    const Input::Chunk chunk = input_.read(hasher.buffer());
    const Clock::time_point start = Clock::now();
    Bytes values = hasher.hash(chunk.size);
    const Seconds hashing = Clock::now() - start;

    std::unique_lock lock(mutex_);
    progress_.hashing += hashing;
    waiting_.emplace(chunk.offset, Hashed{chunk, std::move(values)});
    absorb_waiting(lock);
    if (chunk.last) return false;
    room_.wait(lock, [&] { return over_ || waiting_.size() < most_waiting; });
    return !over_;
  }

  void fail(const std::exception_ptr& failure) {
    const std::scoped_lock lock(mutex_);
    if (over_) return;
    failure_ = failure;
    end();
  }

  // Empty once the pass is over.
  std::optional<Progress> wait(Clock::duration timeout) {
    std::unique_lock lock(mutex_);
    if (ended_.wait_for(lock, timeout, [&] { return over_; })) return std::nullopt;
    return progress_;
  }

  // When all threads have returned.
  [[nodiscard]] Hash256 digest() const {
    if (failure_) std::rethrow_exception(failure_);
    return keccak_tree::finish_root(root_, progress_.bytes);
  }

 private:
  struct Hashed {
    Input::Chunk chunk;
    Bytes values;
  };

  // Whoever takes the next chunk out has the root to itself, since no later one is due until `bytes` moves on.
  void absorb_waiting(std::unique_lock<std::mutex>& lock) {
    while (!over_) {
      const auto next = waiting_.extract(progress_.bytes);
      if (!next) return;
      lock.unlock();
      root_.absorb(next.mapped().values);
      lock.lock();
      progress_.bytes += next.mapped().chunk.size;
      if (next.mapped().chunk.last) end();
      room_.notify_all();
    }
  }

  void end() {
    over_ = true;
    room_.notify_all();
    ended_.notify_all();
  }

  Input& input_;
  keccak_tree::Sponge root_ = keccak_tree::fastest_sponge();
  std::mutex mutex_;
  std::condition_variable room_;
  std::condition_variable ended_;
  std::map<u64, Hashed> waiting_;  // by offset
  Progress progress_;
  bool over_ = false;
  std::exception_ptr failure_;
};

void hash_chunks(Pass& pass, keccak_tree::LeafHasher* hasher) {
  while (hasher != nullptr && pass.hash_chunk(*hasher)) {
  }
}

// How long the rest will take, or zero if more hashers would not shorten it: the threads then mostly wait for the disk.
Seconds hashing_time_left(const Pass::Progress& progress, u64 size, Seconds elapsed, size_t threads) {
  if (progress.bytes >= size || progress.hashing < elapsed * threads / 3) return {};
  return elapsed * (size - progress.bytes) / progress.bytes;
}

}  // namespace

keccak_tree::LeafHasher* FileHasher::Worker::opened() {
  if (!hasher) hasher = open();
  return hasher.get();
}

void FileHasher::hire(const Backend& backend, std::vector<Worker>& workers) {
  for (u32 i = 0; i < backend.threads; i++) workers.push_back({.open = backend.open});
}

FileHasher::FileHasher(const std::vector<Backend>& backends, const std::optional<Reserve>& reserve) {
  for (const Backend& backend : backends) hire(backend, workers_);
  if (reserve) {
    hire(reserve->backend, reserve_);
    reserve_start_time_ = reserve->start_time;
  }
}

Hash256 FileHasher::hash(Input& input, const OnProgress& on_progress) {
  Pass pass(input);
  keccak_tree::LeafHasher& first = *workers_.front().opened();
  if (!pass.hash_chunk(first)) return pass.digest();

  std::vector<std::jthread> threads;
  const auto start = [&](Worker& worker, bool dispensable) {
    threads.emplace_back([&pass, &worker, dispensable] {
      try {
        hash_chunks(pass, worker.opened());
      } catch (...) {
        if (worker.hasher || !dispensable) pass.fail(std::current_exception());
      }
    });
  };

  try {
    const Clock::time_point began = Clock::now();
    const std::optional<u64> size = input.expected_size();
    const size_t useful = size ? std::clamp<u64>(*size / first.buffer().size(), 1, workers_.size()) : workers_.size();
    for (size_t i = 0; i < useful; i++) start(workers_[i], false);

    bool may_call_reserve = size.has_value();
    while (const std::optional<Pass::Progress> progress = pass.wait(progress_interval)) {
      if (on_progress) on_progress(progress->bytes);
      if (may_call_reserve && hashing_time_left(*progress, *size, Clock::now() - began, useful) > reserve_start_time_) {
        may_call_reserve = false;
        for (Worker& worker : reserve_) start(worker, true);
      }
    }
  } catch (...) {
    pass.fail(std::current_exception());
  }
  threads.clear();
  return pass.digest();
}

}  // namespace warpminer::sum
