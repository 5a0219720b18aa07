// The devices that hash leaves, each with the threads that feed it.
#pragma once

#include <chrono>
#include <functional>

#include "algos/keccak_tree/leaf_hasher.hpp"

namespace warpminer::sum {

struct Backend {
  u32 threads = 0;
  std::function<std::unique_ptr<keccak_tree::LeafHasher>()> open;  // each thread calls it once
};

// A back end that is slow to start. It is opened once the others are seen to need longer than `start_time` for the
// rest of a file, and then replaces them, or joins them if it proves slower. If open() throws or returns null, they go
// on without it.
struct Reserve {
  Backend backend;
  std::chrono::duration<double> start_time{};
};

// `cores` is how many the command may keep busy, hashing or reading.
Backend cpu_backend(u32 cores);
Backend gpu_backend(int device, u32 cores);

// The first GPU, if there is one. CUDA is not touched before the reserve is called up.
Reserve gpu_reserve(u32 cores);

}  // namespace warpminer::sum
