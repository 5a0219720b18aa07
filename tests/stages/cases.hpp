// What every back end of the stages must give.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "algos/stages/stage.hpp"
#include "base/json.hpp"

namespace warpminer::stages {

struct StageCase {
  Bytes message;
  Bytes digest;
};

inline Bytes seeded_bytes(size_t size, u32 seed) {
  std::mt19937 random(seed);
  Bytes bytes(size);
  for (u8& byte : bytes) byte = u8(random());
  return bytes;
}

// Lyra2 and the folds have none; chains that use them do.
inline std::vector<StageCase> published_cases(Stage stage) {
  static const Json file = Json::parse_file("tests/data/vectors/stages512.json");
  const auto bytes_of = [](const Json& hex) { return from_hex(hex.string().value()).value(); };
  const Json digests = file["stages"][name_of(stage)];
  std::vector<StageCase> cases;
  for (const auto& [input, digest] : digests.members())
    cases.push_back({bytes_of(file["inputs"][input]), bytes_of(digest)});
  return cases;
}

// The published cases that a chain could give the stage, and seeded ones by the reference.
inline std::vector<StageCase> cases_of_size(Stage stage, size_t size, u32 seeded) {
  std::vector<StageCase> cases = published_cases(stage);
  std::erase_if(cases, [&](const StageCase& each) { return each.message.size() != size; });
  for (u32 seed = 0; seed < seeded; seed++) {
    const Bytes message = seeded_bytes(size, seed);
    cases.push_back({message, reference(stage, message)});
  }
  return cases;
}

inline Bytes with_nonce(Bytes header, u32 nonce) {
  store_le(&header[header_size - 4], nonce);
  return header;
}

inline Bytes buffer_after(Bytes buffer, ByteView digest, bool clears_rest) {
  if (clears_rest) buffer.assign(buffer_size, 0);
  std::ranges::copy(digest, buffer.begin());
  return buffer;
}

// A back end is called as run(call, buffers, header, first_nonce), and changes the buffers. If the header is not
// empty, it hashes that with one nonce for each.
template <class Run>
void expect_every_stage_to_be_right(Run run) {
  for (size_t number = 0; number < stage_count; number++) {
    const auto stage = Stage(number);
    SCOPED_TRACE(name_of(stage));
    // Not a whole number of vectors or warps.
    const std::vector<StageCase> cases = cases_of_size(stage, buffer_size, 67);
    for (const bool clears_rest : {false, true}) {
      std::vector<Bytes> buffers;
      for (const StageCase& each : cases) buffers.push_back(each.message);
      run(Call{stage, clears_rest}, buffers, ByteView{}, 0U);
      for (size_t i = 0; i < cases.size(); i++) {
        ASSERT_EQ(to_hex(buffers[i]), to_hex(buffer_after(cases[i].message, cases[i].digest, clears_rest))) << i;
      }
    }
    if (!can_come_first(stage)) continue;
    for (const StageCase& each : cases_of_size(stage, header_size, 2)) {
      std::vector<Bytes> buffers(19, Bytes(buffer_size, 0xee));
      const u32 first = load_le<u32>(&each.message[header_size - 4]) - 18;
      run(Call{stage}, buffers, with_nonce(each.message, ~first), first);
      EXPECT_EQ(to_hex(buffers[18]), to_hex(buffer_after({}, each.digest, true)));
      EXPECT_EQ(to_hex(buffers[0]), to_hex(buffer_after({}, reference(stage, with_nonce(each.message, first)), true)));
    }
  }
}

// Plans with every kind of step, in each place where it may stand.
inline std::vector<Plan> odd_plans() {
  std::vector<Plan> plans;
  for (const char* text : {"luffa", "tiger", "skein sha256", "skein sha256 bmw", "tiger+0,keccak haval sm3+0 shabal",
                           "bmw blake/jh keccak/(echo,echo) fold32", "blake haval+0/sha512 skein/(sha256,fold16)"}) {
    plans.push_back(parse_plan(text, 0x18));
  }
  return plans;
}

inline Work work_with_target(const Bytes& header, u32 top_word) {
  return {header, {header_size - 4, 4}, Target::with_top_word(top_word)};
}

inline std::vector<u64> sorted_hits(Searcher& searcher) {
  Hits hits = searcher.collect();
  EXPECT_FALSE(hits.overflowed);
  std::ranges::sort(hits.nonces);
  return hits.nonces;
}

// The header's first byte chooses the plan, so that one searcher must follow it from batch to batch.
template <class Factory>
void expect_any_plan_to_be_searched(Factory factory) {
  const std::vector<Plan> plans = odd_plans();
  const std::unique_ptr<Searcher> searcher = factory([&](ByteView header) { return plans[header[0]]; });
  for (size_t i = 0; i < plans.size(); i++) {
    Bytes header = seeded_bytes(header_size, u32(i));
    header[0] = u8(i);
    const NonceRange range{(u64{1} << 32) - 1501, 1501};
    const Work work = work_with_target(header, 0x7fffffff);
    std::vector<u64> expected;
    for (u64 nonce = range.first; nonce < range.first + range.count; nonce++) {
      if (meets(reference(plans[i], with_nonce(header, u32(nonce))), work.goal)) expected.push_back(nonce);
    }
    searcher->submit(work, range);
    EXPECT_EQ(sorted_hits(*searcher), expected) << to_string(plans[i]);
  }
}

}  // namespace warpminer::stages
