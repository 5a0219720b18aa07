// The kernels that build a table and search it.
#pragma once

#include "algos/autolykos/stages.hpp"
#include "algos/dag/checked_table.hpp"
#include "cuda/hit_queue.hpp"

namespace warpminer::autolykos {

struct TableBuild {
  dag::Item* table;
  dag::CheckedTable::Run run;
  u32 height;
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

// With the whole card.
void launch_build(const TableBuild& build, cudaStream_t stream);

// With one warp for each scheduler, beside a search.
void launch_side_build(const TableBuild& build, const Card& card, cudaStream_t stream);

void launch_search(const TableSearch& search, cudaStream_t stream);
u32 resident_searches(const Card& card);

}  // namespace warpminer::autolykos
