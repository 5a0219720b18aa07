// Ethash: 64 reads of 128-byte pages, between two Keccak hashes.
#pragma once

#include "algos/dag/mix.hpp"

namespace warpminer::ethash {

using namespace dag;

struct Result {
  Words8 mix;
  Words8 digest;
};

constexpr u32 page_reads = 64;

Result light_hash(const Shape& shape, ByteView cache, const Words8& header, u64 nonce);

}  // namespace warpminer::ethash
