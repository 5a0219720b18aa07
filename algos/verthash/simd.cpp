// A row of the data file's nodes, one to a vector lane.
#include <cstring>

#include "algos/primitives/keccak.hpp"
#include "algos/search/simd_scan.hpp"
#include "algos/verthash/data_file.hpp"

namespace warpminer::verthash {
namespace {

// In groups of seven bits, the lowest first, with the top bit set in all but the last.
WARPMINER_INLINE u64 varint(u64 number) {
  u64 bytes = 0;
  int shift = 0;
  for (; number >= 0x80; number >>= 7, shift += 8) bytes |= ((number & 0x7f) | 0x80) << shift;
  return bytes | number << shift;
}

}  // namespace

// Everything is inlined here, for the reason given in simd_scan.hpp.
template <InstructionSet set>
[[gnu::flatten]] void simd_append(const Graph& graph, const Row& row) {
  using Words = Vector<u64, vector_bytes>;
  constexpr u32 lanes = vector_bytes / 8;
  const auto word_at = [&](u32 node, size_t word) { return graph.nodes + size_t{32} * node + 8 * word; };

  for (u32 done = 0; done < row.count; done += lanes) {
    const u32 used = row.count - done < lanes ? row.count - done : lanes;
    // The key, the node's number in 32 bytes, the parents, and the padding.
    u64 block[17][lanes]{};
    for (u32 lane = 0; lane < used; lane++) {
      const u32 i = done + lane;
      for (size_t word = 0; word < 4; word++) {
        block[word][lane] = graph.key[word];
        if (row.parents > 0)
          std::memcpy(&block[8 + word][lane], word_at(row.left + ((i & row.mask) ^ row.flip), word), 8);
        if (row.parents > 1) std::memcpy(&block[12 + word][lane], word_at(row.right + i, word), 8);
      }
      block[4][lane] = varint(2 * u64{graph.first_id + graph.made + i});
      block[8 + 4 * row.parents][lane] = u8(keccak::Suffix::sha3);
    }
    keccak::State<Words> state{};
    std::memcpy(&state, block, sizeof block);
    state[16] ^= u64{1} << 63;
    keccak::permute(state);
    std::memcpy(block, &state, 4 * sizeof(Words));
    for (u32 lane = 0; lane < used; lane++) {
      for (size_t word = 0; word < 4; word++)
        std::memcpy(word_at(graph.made + done + lane, word), &block[word][lane], 8);
    }
  }
}

template void simd_append<compiled_set>(const Graph&, const Row&);

}  // namespace warpminer::verthash
