// The kernels that build a table and search it.
#pragma once

#include "algos/autolykos/stages.hpp"
#include "algos/dag/checked_table.hpp"
#include "cuda/hit_queue.hpp"

namespace warpminer::autolykos {

// How the blocks of one build divide it.
struct BuildClaims {
  u32 elements;
  std::array<u32, 256> seats;  // by multiprocessor
};

struct TableBuild {
  dag::Item* table;
  dag::CheckedTable::Run run;
  u32 height;
  BuildClaims* claims;  // on the device, and used by no other stream
};

struct TableSearch {
  const dag::Item* table;
  u32 elements;
  dag::Divisor places;  // as many
  Message message;
  u64 first;
  u32 count;
  u32 target;
  HitQueue* hits;
};

enum class Building : u8 { alone, beside_search };

void launch_build(const TableBuild& build, Building how, const Card& card, cudaStream_t stream);

void launch_search(const TableSearch& search, cudaStream_t stream);
u32 resident_searches(const Card& card);

}  // namespace warpminer::autolykos
