#include "algos/keccak_tree/tree.hpp"

#include <algorithm>
#include <bit>

#include "algos/primitives/keccak.hpp"

namespace warpminer::keccak_tree {

void scalar_permute(State& state) { keccak::permute(state); }

void Sponge::absorb(ByteView bytes) {
  while (!bytes.empty()) {
    const size_t taken = std::min(bytes.size(), rate - filled_);
    std::copy_n(bytes.begin(), taken, &block_[filled_]);
    bytes = bytes.subspan(taken);
    filled_ += taken;
    if (filled_ == rate) absorb_block();
  }
}

Hash256 Sponge::finish(u8 suffix) const {
  Sponge last = *this;
  std::fill_n(&last.block_[filled_], rate - filled_, 0);
  last.block_[filled_] = suffix;
  last.block_.back() ^= 0x80;
  last.absorb_block();
  return to_hash256(le_bytes(last.state_));
}

void Sponge::absorb_block() {
  static_assert(std::endian::native == std::endian::little);
  const auto lanes = std::bit_cast<std::array<u32, rate / 4>>(block_);
  for (size_t i = 0; i < lanes.size(); i++) state_[i] ^= lanes[i];
  permute_(state_);
  filled_ = 0;
}

Hash256 leaf_value(ByteView leaf) {
  Sponge sponge;
  sponge.absorb(leaf);
  return sponge.finish(leaf_suffix);
}

Hash256 finish_root(Sponge root, u64 message_size) {
  root.absorb(le_bytes(std::array{message_size}));
  return root.finish(root_suffix);
}

Hash256 reference(ByteView message) {
  Sponge root;
  for (size_t at = 0; at < message.size(); at += leaf_size) {
    root.absorb(leaf_value(message.subspan(at, std::min(leaf_size, message.size() - at))));
  }
  return finish_root(root, message.size());
}

}  // namespace warpminer::keccak_tree
