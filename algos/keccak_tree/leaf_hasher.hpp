// The tuned part of the tree hash: from a batch of leaves to their values, on one core or one GPU.
#pragma once

#include "algos/keccak_tree/tree.hpp"
#include "algos/searcher.hpp"

namespace warpminer::keccak_tree {

// It owns the memory that a batch is read into. One thread at a time may use it. A failing device throws.
class LeafHasher {
 public:
  virtual ~LeafHasher() = default;

  // A whole number of leaves.
  virtual std::span<u8> buffer() = 0;

  // The values of the leaves in the buffer's first `size` bytes. The last leaf may be short.
  Bytes hash(size_t size);

 private:
  // Sleeps while a GPU works.
  virtual void hash_whole_leaves(size_t count, u8* values) = 0;
};

// The buffer holds `leaves` leaves. The default stays in a core's cache between reading and hashing.
std::unique_ptr<LeafHasher> cpu_leaf_hasher(InstructionSet set, size_t leaves = 64);

// `device` is CUDA's ordinal. Only a build with CUDA defines this.
std::unique_ptr<LeafHasher> cuda_leaf_hasher(int device, size_t leaves = 512);

// The root is serial, so this sponge's speed bounds that of any device.
Sponge fastest_sponge();

// These are compiled once for each instruction set, but the second exists for AVX-512 alone.
template <InstructionSet set>
void simd_leaf_values(const u8* leaves, size_t count, u8* values);
template <InstructionSet set>
void simd_permute(State& state);

}  // namespace warpminer::keccak_tree
