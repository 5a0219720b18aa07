// The tree hash of `warpminer sum`, on Keccak-f[800]. docs/sum.md defines it; its digests are a stored format.
#pragma once

#include "algos/target.hpp"

namespace warpminer::keccak_tree {

constexpr size_t rate = 68;
constexpr size_t leaf_size = 8192;
constexpr size_t value_size = sizeof(Hash256);
constexpr u8 leaf_suffix = 0x0b;
constexpr u8 root_suffix = 0x06;

using State = std::array<u32, 25>;

// Keccak-f[800].
void scalar_permute(State& state);

class Sponge {
 public:
  explicit Sponge(void (*permute)(State&) = scalar_permute) : permute_(permute) {}

  void absorb(ByteView bytes);
  [[nodiscard]] Hash256 finish(u8 suffix) const;

 private:
  void absorb_block();

  void (*permute_)(State&);
  State state_{};
  std::array<u8, rate> block_{};
  size_t filled_ = 0;
};

// Of 1 to leaf_size bytes.
Hash256 leaf_value(ByteView leaf);

// `root` has absorbed the values of all leaves, in order.
Hash256 finish_root(Sponge root, u64 message_size);

// The definition, in plain scalar code.
Hash256 reference(ByteView message);

}  // namespace warpminer::keccak_tree
