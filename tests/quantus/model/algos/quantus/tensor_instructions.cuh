// Stands in for the header of this name on the host, by the PTX manual's layouts. 32 threads play a warp.
#pragma once

#include <pthread.h>

#include <algorithm>

#include "algos/primitives/word.hpp"

#define WARPMINER_DEVICE inline

namespace warpminer::quantus {

using Shared = u32;
using Fragment = std::array<u32, 4>;
using Columns = std::array<u32, 8>;

namespace model {
alignas(16) inline std::array<u8, 1 << 16> shared;
inline std::array<std::array<u32, 6>, 32> posted;
inline pthread_barrier_t barrier;  // std::barrier yields while it waits, which takes seconds on a busy machine
inline thread_local u32 lane;
}  // namespace model

template <class T>
T& at(Shared address) {
  return *reinterpret_cast<T*>(&model::shared.at(address));
}

inline void sync_warp() { pthread_barrier_wait(&model::barrier); }

inline Fragment load_blocks(Shared row) {
  using model::lane, model::posted;
  posted[lane][0] = row;
  sync_warp();
  Fragment words{};
  for (int i = 0; i < 4; i++) words[i] = at<u32>(posted[8 * i + lane / 4][0] + lane % 4 * 4);
  sync_warp();
  return words;
}

template <int pairs>
void warp_product(Columns& sums, const Fragment& rows, const Fragment& weights, int half) {
  using model::lane, model::posted;
  std::ranges::copy(rows, posted[lane].begin());
  std::copy_n(&weights[2 * half], 2, &posted[lane][4]);
  sync_warp();
  for (int i = 0; i < 4; i++) {
    for (int k = 0; k < 16 * pairs; k++) {
      const u32 row = posted[lane / 4 * 4 + k % 16 / 4][i / 2 + k / 16 * 2];
      const u32 column = posted[(lane % 4 * 2 + i % 2) * 4 + k % 16 / 4][4 + k / 16];
      sums[4 * half + i] += u8(row >> k % 4 * 8) * u8(column >> k % 4 * 8);
    }
  }
  sync_warp();
}

inline void begin_products() {}
inline void await_products(std::array<Columns, 2>& /*sums*/) {}

template <bool replace>
void start_product(Columns& sums, const Fragment& rows, Shared weights, u32 offset) {
  if (replace) sums = {};
  const Fragment words = load_blocks(weights + offset + 16 * model::lane);
  for (int half = 0; half < 2; half++) warp_product<2>(sums, rows, words, half);
}

}  // namespace warpminer::quantus
