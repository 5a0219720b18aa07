// Builds each cache once for the whole rig, on a thread, and holds two at most: that includes the one being built.
#pragma once

#include <future>
#include <vector>

#include "algos/algorithm.hpp"
#include "src/channel/sealed_memory.hpp"

namespace warpminer {

class Caches {
 public:
  struct Key {
    const Algorithm* algorithm = nullptr;
    u64 epoch = 0;
    bool operator==(const Key&) const = default;
  };

  // One that has been neither wanted nor foreseen for so long is freed.
  static constexpr double keep_seconds = 600;

  // `data_file` is where to look first for a kept file.
  explicit Caches(std::string data_file = "") : data_file_(std::move(data_file)) {}
  Caches(const Caches&) = delete;
  Caches& operator=(const Caches&) = delete;
  ~Caches();

  // The wanted one, or null while it is not built, or is fetched again because its file has changed. The foreseen one
  // is built after it, if there is a free place. Call it several times a second: it never waits. Passes on what a build
  // has thrown.
  SealedMemory::Shared tend(std::optional<Key> wanted, std::optional<Key> foreseen, double now);

 private:
  struct Kept {
    Key key;
    SealedMemory::Shared memory;
    double wanted_at = 0;
  };

  struct Build {
    Key key;
    bool is_ahead = false;
    double began = 0;
    std::stop_source stop;
    std::future<SealedMemory::Shared> result;
  };

  void start(Key key, bool is_ahead, double now);
  void stop_for(std::optional<Key> wanted);
  void collect(double now);
  void forget_changed_files(double now);

  std::string data_file_;
  std::vector<Kept> kept_;  // the one that the workers were last given comes first
  std::optional<Build> build_;
  double next_look_at_files_ = 0;
  bool stopped_last_ = false;
};

}  // namespace warpminer
