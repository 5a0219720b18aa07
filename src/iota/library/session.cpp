#include "src/iota/library/session.hpp"

#include <pthread.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <mutex>

#include "cuda/devices.hpp"
#include "src/iota/cpu_threads.hpp"
#include "src/iota/transaction.hpp"

namespace warpminer::iota::session {
namespace {

struct Session {
  std::mutex mutex;
  std::shared_ptr<Scheduler> scheduler;
  std::atomic<u64> interruptions;
  std::atomic<bool> exiting;  // and then it must not start again
};

// It is never destroyed, as the program's other threads may still call while it exits.
union Lasting {
  Session session;
  constexpr Lasting() : session() {}
  ~Lasting() {}
};
constinit Lasting lasting;
constinit Session& current = lasting.session;

void end_for_good() {
  current.exiting = true;
  end();
}

// The workers must stop before CUDA unloads, and so this comes after CUDA has registered its own handler. A child of
// fork() has none of the threads, and starts without a session.
void watch_process() {
  [[maybe_unused]] static const int at_exit = std::atexit(end_for_good);
  [[maybe_unused]] static const int at_fork = pthread_atfork(nullptr, nullptr, [] { std::construct_at(&current); });
}

std::vector<Worker> workers_for(Devices devices) {
  std::vector<Worker> workers;
  if (devices.gpus) {
    for (const GpuInfo& gpu : or_nothing(list_gpus)) {
      if (gpu.unusable.empty()) workers.push_back(gpu_worker(gpu.name, gpu.ordinal));
    }
  }
  const u32 threads = dcurl_threads(std::getenv("DCURL_NUM_CPU"), u32(workers.size()), count_cores());
  if (devices.cpu) workers.insert(workers.end(), threads, cpu_worker());
  return workers;
}

std::shared_ptr<Scheduler> scheduler(Start starting, Devices devices = {}) {
  const std::lock_guard lock(current.mutex);
  if (!current.scheduler && starting == Start::if_needed && !current.exiting) {
    current.scheduler = std::make_shared<Scheduler>(workers_for(devices));
    watch_process();
  }
  return current.scheduler;
}

}  // namespace

Scheduler::Working start(Devices devices) noexcept {
  return or_nothing([&] {
    const std::shared_ptr<Scheduler> running = scheduler(Start::if_needed, devices);
    return running ? running->working() : Scheduler::Working();
  });
}

void interrupt() noexcept { current.interruptions++; }

void end() noexcept {
  const std::lock_guard lock(current.mutex);
  if (current.scheduler) current.scheduler->stop();
  current.scheduler.reset();
}

std::optional<std::string> search(std::string_view transaction, int weight, int threads, Start starting) {
  if (!is_trytes(transaction, transaction_trytes) || weight < 0 || weight > highest_weight) return std::nullopt;

  // Read first, since starting a GPU takes long enough for an interruption to arrive.
  const u64 interruptions = current.interruptions;
  const std::shared_ptr<Scheduler> running = scheduler(starting);
  if (!running) return std::nullopt;
  std::optional<Solved> solved =
      running->solve(transaction, {.weight = u32(weight), .cpu_threads = u32(std::max(threads, 0)), .cancelled = [&] {
                                     return current.interruptions != interruptions;
                                   }});
  if (!solved) return std::nullopt;
  return std::move(solved->transaction);
}

std::int8_t* search_buffer(const std::int8_t* trytes, int weight, int threads) noexcept {
  if (trytes == nullptr) return nullptr;
  const auto* text = reinterpret_cast<const char*>(trytes);
  const std::string_view transaction(text, strnlen(text, transaction_trytes));
  return reinterpret_cast<std::int8_t*>(or_nothing([&] { return for_caller(search(transaction, weight, threads)); }));
}

char* for_caller(const std::optional<std::string>& text) noexcept { return text ? strdup(text->c_str()) : nullptr; }

}  // namespace warpminer::iota::session
