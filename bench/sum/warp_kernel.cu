// The leaf kernel's other layout: a warp for each leaf, with lane (x, y) of the state in thread x + 5y.
//
// Its loads are coalesced, but shuffles bound it. A round takes eight of them for one state, and a multiprocessor does
// one a clock; in that time the ALU would take nearly six states through a round.
#include "algos/keccak_tree/whole_leaf.hpp"
#include "bench/sum/warp_kernel.hpp"

namespace warpminer::keccak_tree {
namespace {

constexpr u32 warp_size = 32;
constexpr u32 threads = 256;
constexpr int rounds = 22;

// One thread's part in the permutation. Threads 25 to 31 run along, and nobody reads them.
class WarpKeccak {
 public:
  WARPMINER_DEVICE explicit WarpKeccak(u32 thread) : x_(thread % 5), y_(thread / 5), iota_mask_(thread == 0 ? ~0U : 0) {
    // Rho's offsets are the triangular numbers, along the path that pi takes from (1, 0).
    for (u32 step = 1, x = 1, y = 0; step < 25; step++) {
      if (x == x_ && y == y_) rho_ = step * (step + 1) / 2;
      const u32 next_y = (2 * x + 3 * y) % 5;
      x = y;
      y = next_y;
    }
  }

  [[nodiscard]] WARPMINER_DEVICE u32 permute(u32 lane) const {
    WARPMINER_UNROLL
    for (int round = 0; round < rounds; round++) {
      const u32 two = lane ^ from(lane, x_, y_ + 1);
      const u32 parity = xor3(two, from(two, x_, y_ + 2), from(lane, x_, y_ + 4));
      lane = xor3(lane, from(parity, x_ + 4, 0), rotl(from(parity, x_ + 1, 0), 1));
      lane = __funnelshift_l(lane, lane, rho_);
      lane = after_pi(lane, x_) ^ (~after_pi(lane, x_ + 1) & after_pi(lane, x_ + 2));
      lane ^= u32(keccak::round_constants[round]) & iota_mask_;
    }
    return lane;
  }

 private:
  static WARPMINER_DEVICE u32 from(u32 value, u32 x, u32 y) {
    return __shfl_sync(~0U, value, int(x % 5 + 5 * (y % 5)));
  }

  // What pi brings to place x of this thread's row.
  [[nodiscard]] WARPMINER_DEVICE u32 after_pi(u32 lane, u32 x) const { return from(lane, x + 3 * y_, x); }

  u32 x_;
  u32 y_;
  u32 iota_mask_;
  u32 rho_ = 0;
};

__global__ __launch_bounds__(threads) void hash_leaves_by_warp(const u32* leaves, u32 count, u32* values) {
  const size_t index = blockIdx.x * (threads / warp_size) + threadIdx.x / warp_size;
  const u32 thread = threadIdx.x % warp_size;
  if (index >= count) return;
  const u32* words = leaves + index * leaf_words + thread;
  const WarpKeccak keccak(thread);

  u32 lane = 0;
  WARPMINER_ROLLED
  for (u32 block = 0; block < full_blocks; block++, words += block_words) {
    if (thread < block_words) lane ^= *words;
    lane = keccak.permute(lane);
  }
  if (thread < tail_words) lane ^= *words;
  if (thread == tail_words) lane ^= leaf_suffix;
  if (thread == block_words - 1) lane ^= end_mark;
  lane = keccak.permute(lane);
  if (thread < value_words) values[index * value_words + thread] = lane;
}

}  // namespace

void launch_leaves_by_warp(const u32* leaves, u32 count, u32* values, cudaStream_t stream) {
  hash_leaves_by_warp<<<blocks_for(count, threads / warp_size), threads, 0, stream>>>(leaves, count, values);
  check(cudaGetLastError(), "launching a kernel");
}

}  // namespace warpminer::keccak_tree
