// Threads that work on a pass. Each opens its hasher when first needed, and keeps it for the next file.
#pragma once

#include <thread>

#include "src/sum/backends.hpp"
#include "src/sum/pass.hpp"

namespace warpminer::sum {

class Crew {
 public:
  // Whether a hasher that cannot be opened fails the pass.
  enum class Need : u8 { essential, optional };

  Crew(const std::vector<Backend>& backends, Need need);

  [[nodiscard]] size_t size() const { return workers_.size(); }

  // For the caller's own use, while no thread runs. The crew is essential and not empty.
  keccak_tree::LeafHasher& first_hasher() { return *workers_.front().opened(); }

  // Starts the first `count` threads, which go on until the pass is over or they are stopped.
  void start(Pass& pass, size_t count);

  // Waits for each thread to hand in its chunk.
  void stop();

  // Whether every thread has tried to open its hasher, and at least one has got it.
  [[nodiscard]] bool under_way() const { return opening_ == 0 && any_opened_; }

 private:
  struct Worker {
    decltype(Backend::open) open;
    std::unique_ptr<keccak_tree::LeafHasher> hasher;

    // Null if the back end has no device.
    keccak_tree::LeafHasher* opened();
  };

  void work(Worker& worker, Pass& pass, const std::stop_token& stop);

  std::vector<Worker> workers_;
  Need need_;
  std::atomic<size_t> opening_ = 0;
  std::atomic<bool> any_opened_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace warpminer::sum
