// Leaves on the GPU: a thread for each, with its state in 25 registers.
//
// The ALU bounds the kernel, at 89 instructions a round; the bus and the reading of the file bound the command.
// bench/sum measures it beside the other layout, a warp for each leaf.
#include <cstring>

#include "algos/keccak_tree/kernel.hpp"
#include "algos/keccak_tree/leaf_hasher.hpp"
#include "algos/keccak_tree/whole_leaf.hpp"

namespace warpminer::keccak_tree {
namespace {

constexpr u32 threads = 128;

__global__ __launch_bounds__(threads) void hash_leaves(const u32* __restrict__ leaves, u32 count, u32* values) {
  const size_t index = blockIdx.x * threads + threadIdx.x;
  if (index >= count) return;
  const u32* leaf = leaves + index * leaf_words;
  const auto value = whole_leaf_value<u32>([&](u32 first) {
    Block<u32> block{};
    WARPMINER_UNROLL
    for (u32 i = 0; i < block_words; i++) block[i] = leaf[first + i];
    return block;
  });
  auto* pieces = reinterpret_cast<uint4*>(values + index * value_words);
  pieces[0] = {value[0], value[1], value[2], value[3]};
  pieces[1] = {value[4], value[5], value[6], value[7]};
}

// Each has a stream of its own, so the copies and kernels of several overlap.
class CudaLeafHasher final : public LeafHasher {
 public:
  CudaLeafHasher(int device, size_t leaves)
      : device_(device),
        size_(leaves * leaf_size),
        on_host_(pinned_array<u8>(size_)),
        on_device_(device_array<u32>(leaves * leaf_words)),
        values_(pinned_array<u32>(leaves * value_words)) {}

  std::span<u8> buffer() override { return {on_host_.get(), size_}; }

 private:
  void hash_whole_leaves(size_t count, u8* values) override {
    check(cudaSetDevice(device_), "selecting the device");
    check(cudaMemcpyAsync(on_device_.get(), on_host_.get(), count * leaf_size, cudaMemcpyHostToDevice, stream_.get()),
          "copying leaves");
    launch_leaves(on_device_.get(), u32(count), values_.get(), stream_.get());
    check(cudaEventRecord(done_.get(), stream_.get()), "marking the end of a batch");
    check(cudaEventSynchronize(done_.get()), "hashing leaves");
    std::memcpy(values, values_.get(), count * value_size);
  }

  int device_;
  size_t size_;
  PinnedArray<u8> on_host_;
  DeviceArray<u32> on_device_;
  PinnedArray<u32> values_;  // the kernel writes them across the bus
  Stream stream_ = make_stream();
  Event done_ = make_sleeping_event();
};

}  // namespace

void launch_leaves(const u32* leaves, u32 count, u32* values, cudaStream_t stream) {
  hash_leaves<<<blocks_for(count, threads), threads, 0, stream>>>(leaves, count, values);
  check(cudaGetLastError(), "launching a kernel");
}

std::unique_ptr<LeafHasher> cuda_leaf_hasher(int device, size_t leaves) {
  open_card(device);
  return std::make_unique<CudaLeafHasher>(device, leaves);
}

}  // namespace warpminer::keccak_tree
