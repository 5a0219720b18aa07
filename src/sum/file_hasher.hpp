// The tree hash of whole files, on many threads and devices.
//
// Every thread reads a chunk into its own hasher's buffer, hashes it, and hands the values to the root. So one thread's
// reading overlaps another's copying and hashing, and a faster device simply takes more of the chunks.
#pragma once

#include "src/sum/backends.hpp"
#include "src/sum/input.hpp"

namespace warpminer::sum {

class FileHasher {
 public:
  // Called on the caller's thread, ten times a second.
  using OnProgress = std::function<void(u64 bytes_done)>;

  // There is at least one back end. Hashers are opened when first needed, and kept for the next file.
  explicit FileHasher(const std::vector<Backend>& backends, const std::optional<Reserve>& reserve = {});

  // An input that fits one chunk starts no thread. Throws InputError, or what a back end throws.
  Hash256 hash(Input& input, const OnProgress& on_progress = {});

 private:
  struct Worker {
    decltype(Backend::open) open;
    std::unique_ptr<keccak_tree::LeafHasher> hasher;

    // Null if the back end has no device.
    keccak_tree::LeafHasher* opened();
  };

  static void hire(const Backend& backend, std::vector<Worker>& workers);

  std::vector<Worker> workers_;
  std::vector<Worker> reserve_;
  std::chrono::duration<double> reserve_start_time_{};
};

}  // namespace warpminer::sum
