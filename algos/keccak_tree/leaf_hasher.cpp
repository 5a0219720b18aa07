#include "algos/keccak_tree/leaf_hasher.hpp"

#include "algos/search/cpu_searcher.hpp"

namespace warpminer::keccak_tree {
namespace {

class CpuLeafHasher final : public LeafHasher {
 public:
  CpuLeafHasher(InstructionSet set, size_t leaves) : set_(set), leaves_(leaves) {}

  std::span<u8> buffer() override { return {reinterpret_cast<u8*>(leaves_.data()), leaves_.size() * leaf_size}; }

 private:
  // On an AMD EPYC, read() takes four times as long into memory that starts 16 bytes into a page, as malloc's does.
  struct alignas(4096) Leaf {
    std::array<u8, leaf_size> bytes;
  };

  void hash_whole_leaves(size_t count, u8* values) override {
    using enum InstructionSet;
    if (set_ == avx512) return simd_leaf_values<avx512>(buffer().data(), count, values);
    if (set_ == avx2) return simd_leaf_values<avx2>(buffer().data(), count, values);
    simd_leaf_values<sse2>(buffer().data(), count, values);
  }

  InstructionSet set_;
  std::vector<Leaf> leaves_;
};

}  // namespace

Bytes LeafHasher::hash(size_t size) {
  const size_t whole = size / leaf_size;
  Bytes values(whole * value_size);
  if (whole != 0) hash_whole_leaves(whole, values.data());
  if (size % leaf_size != 0) append(values, leaf_value(buffer().subspan(whole * leaf_size, size % leaf_size)));
  return values;
}

Sponge fastest_sponge() {
  static const bool has_avx512 = supported_instruction_sets().back() == InstructionSet::avx512;
  return Sponge(has_avx512 ? simd_permute<InstructionSet::avx512> : scalar_permute);
}

std::unique_ptr<LeafHasher> cpu_leaf_hasher(InstructionSet set, size_t leaves) {
  return std::make_unique<CpuLeafHasher>(set, leaves);
}

}  // namespace warpminer::keccak_tree
