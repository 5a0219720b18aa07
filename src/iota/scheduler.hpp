// Shares the GPUs and cores among concurrent searches for a transaction's nonce.
//
// Each searcher has a thread, which takes a short batch from each search in turn. So a lone search has every device,
// and several have equal time on each.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "algos/searcher.hpp"
#include "cuda/devices.hpp"

namespace warpminer::iota {

// A GPU, or one thread of the CPU.
struct Worker {
  std::string label;
  bool gpu = false;
  std::function<std::unique_ptr<Searcher>()> open;  // a searcher of plugins::curl_midstate
};

Worker gpu_worker(std::string label, int ordinal);
Worker cpu_worker();

struct SearchOptions {
  u32 weight = 0;
  u32 cpu_threads = 0;              // the most that work on this search at a time; 0 for all
  std::function<bool()> cancelled;  // asked on the caller's thread, at the start and every few milliseconds
};

struct Solved {
  std::string transaction;
  std::string hash;
};

// It takes a failing GPU, and no CPU beside it.
class NoWorkerLeft : public CudaError {
 public:
  NoWorkerLeft() : CudaError("no device is left to do the proof of work") {}
};

// Any thread may call any method.
class Scheduler {
 public:
  // Told once, on its own thread, of a worker that threw or gave a wrong result. The others carry on without it.
  using FaultReport = std::function<void(const Worker& worker, std::string_view cause)>;

  // Returns when each worker has passed its self-test or failed. Throws NoWorkerLeft if none passed.
  explicit Scheduler(const std::vector<Worker>& workers, const FaultReport& report_fault = {});
  ~Scheduler();

  // Changes only the nonce of the transaction, which must be valid. Empty if cancelled. Throws NoWorkerLeft.
  std::optional<Solved> solve(std::string_view transaction, const SearchOptions& options);

  // Cancels every search, now and later, and waits until the devices are released.
  void stop();

  struct Working {
    u32 gpus = 0;
    u32 cpu_threads = 0;
    [[nodiscard]] bool any() const { return gpus + cpu_threads != 0; }
  };
  [[nodiscard]] Working working() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace warpminer::iota
