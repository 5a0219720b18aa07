// Groestl-256 on the GPU.
//
// Shared memory bounds it: 1,800 conflict-free loads a hash.
#pragma once

#include "algos/primitives/groestl.hpp"
#include "algos/primitives/shared_tables.cuh"

namespace warpminer {

class DeviceGroestl {
 public:
  static constexpr u32 shared_bytes = SharedCirculant<>::shared_bytes;  // 32 kB, which every card has

  // The whole block fills the tables together, so each thread should go on to many hashes.
  WARPMINER_DEVICE explicit DeviceGroestl(u64* shared_memory) : tables_(shared_memory, groestl::table) {}

  template <Pace pace = Pace::full>
  [[nodiscard]] WARPMINER_DEVICE u32 top_word(const std::array<u32, 8>& words) const {
    return groestl::top_word<pace>(tables_, words);
  }

 private:
  SharedCirculant<> tables_;
};

}  // namespace warpminer
