// Verthash's data file: a graph of 32-byte nodes, each the hash of its number and of up to two earlier ones.
#pragma once

#include <functional>

#include "algos/searcher.hpp"

namespace warpminer::verthash {

// Vertcoin's is 17.
constexpr u64 file_bytes(u32 order) { return (u64{32} << order) * order * (order + 1); }

// As KeptFile::make, for a file of any order.
void make_file(std::span<u8> file, const std::function<bool(double part)>& go_on, InstructionSet set);

// Nodes that do not depend on each other. Node first + i has the parents left + (i & mask ^ flip) and right + i.
struct Row {
  u32 count = 0;
  u32 parents = 0;
  u32 left = 0;
  u32 right = 0;
  u32 mask = ~0U;
  u32 flip = 0;
};

struct Graph {
  u8* nodes;
  std::array<u64, 4> key;
  u32 first_id;
  u32 made = 0;
};

template <InstructionSet set>
void simd_append(const Graph& graph, const Row& row);

}  // namespace warpminer::verthash
