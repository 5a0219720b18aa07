// The entries of the vector files as work, and searches of it.
#pragma once

#include <gtest/gtest.h>

#include "tests/algos/vectors.hpp"

namespace warpminer {

using Nonces = std::vector<u64>;
using Hasher = std::function<Hit(const Work&, u64 nonce)>;

// Those of 64 bits are in hex.
inline u64 nonce_in(const Json& value) {
  return value.string() ? std::stoull(text(value), nullptr, 16) : number(value);
}

inline Work work_in(const Json& entry, const Algorithm& algorithm) {
  const auto height = u64(entry["height"].integer().value_or(0));
  return {algorithm.layout.parse(text(entry["input"])), algorithm.layout.nonce_fields.front(),
          entry.contains("target") ? algorithm.layout.parse_target(text(entry["target"])) : Target::largest(), height,
          algorithm.dataset->epoch(height)};
}

// Returns the slices that it took.
inline int prepare_for(Searcher& searcher, const Work& work, ByteView cache = {}) {
  int slices = 0;
  for (; !searcher.ready_for(work); slices++) EXPECT_EQ(searcher.prepare(work, cache).mended_items, 0U);
  return slices;
}

inline Nonces found_by(Searcher& searcher, const Work& work, NonceRange range) {
  searcher.submit(work, range);
  Hits hits = searcher.collect();
  EXPECT_FALSE(hits.overflowed);
  std::ranges::sort(hits.nonces);
  return hits.nonces;
}

inline void expect_scan(Searcher& searcher, const Json& scan, const Algorithm& algorithm, ByteView cache = {}) {
  Work work = work_in(scan, algorithm);
  Nonces hits;
  for (const Json& hit : scan["hits"].items()) hits.push_back(nonce_in(hit["nonce"]));
  prepare_for(searcher, work, cache);
  EXPECT_EQ(found_by(searcher, work, {nonce_in(scan["first"]), number(scan["count"])}), hits);
  work.goal = Target::with_top_word(std::get<Target>(work.goal).top_word() - 1);
  EXPECT_EQ(found_by(searcher, work, {nonce_in(scan["boundary_nonce"]), 1}), Nonces());
}

// Every digest, and not only those of the hits.
inline void expect_digests(const Hasher& hash, const Json& scan, const Algorithm& algorithm) {
  const Work work = work_in(scan, algorithm);
  Bytes digests;
  for (u64 i = 0; i < number(scan["count"]); i++) {
    append(digests,
           from_hex(algorithm.layout.notation->format(hash(work, nonce_in(scan["first"]) + i).digest)).value());
  }
  EXPECT_EQ(to_hex(single_sha256(digests)), text(scan["sha256_of_all_digests"]));
}

inline void expect_agreement(Searcher& searcher, const Hasher& hash, Work work, NonceRange range) {
  work.goal = Target::with_top_word(~0U / 3);
  Nonces hits;
  for (u64 i = 0; i < range.count; i++) {
    if (meets(hash(work, range.first + i).digest, work.goal)) hits.push_back(range.first + i);
  }
  EXPECT_EQ(found_by(searcher, work, range), hits) << "from " << range.first << " at height " << work.height;
}

}  // namespace warpminer
