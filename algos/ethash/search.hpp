// What ProgPoW's kernel is told of a batch.
#pragma once

#include "algos/dag/search.hpp"
#include "algos/ethash/progpow.hpp"

namespace warpminer::progpow {

struct Launch {
  dag::Search search;
  Seal seal;
  u32 rounds;
  u32 table_copies;
};

// Of shared memory, beside the tables: a hash's start and its mix.
constexpr u32 thread_bytes = 64;

}  // namespace warpminer::progpow
