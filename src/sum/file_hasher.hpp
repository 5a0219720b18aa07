// The tree hash of whole files, on many threads and devices.
//
// Every thread reads a chunk into its own hasher's buffer, hashes it, and hands the values to the root. So one thread's
// reading overlaps another's copying and hashing, and a faster device takes more of the chunks.
#pragma once

#include "src/sum/crew.hpp"

namespace warpminer::sum {

class FileHasher {
 public:
  // Called on the caller's thread, ten times a second.
  using OnProgress = std::function<void(u64 bytes_done)>;

  // There is at least one back end.
  explicit FileHasher(const std::vector<Backend>& backends, const Reserve& reserve = {});

  // An input that fits one chunk starts no thread. Throws InputError, or what a back end throws.
  Hash256 hash(Input& input, const OnProgress& on_progress = {});

 private:
  void supervise(Pass& pass, std::optional<u64> size, const OnProgress& on_progress);

  Crew regulars_;
  Crew reserve_;
  Seconds reserve_start_time_;
};

}  // namespace warpminer::sum
