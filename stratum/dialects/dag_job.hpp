// A job of Ethash or its kin: a header or its hash, of which nothing can be rolled, and then a nonce of 64 bits.
#pragma once

#include <functional>

#include "stratum/fields.hpp"
#include "stratum/session.hpp"

namespace warpminer {

// The first digits of every nonce, which a pool fixes.
struct NoncePrefix {
  u64 value = 0;
  size_t digits = 0;
};

struct DagJob : Job {
  Bytes header;
  NoncePrefix prefix;

  [[nodiscard]] Bytes message(u64 roll) const override;

  // A share's nonce, header and mix, with 0x and at their full width.
  [[nodiscard]] Json solution(const Share& share) const;

  // Completes a job whose algorithm, height and epoch are set. Without an id, it is named after the header.
  void set_header(const Json& value, NoncePrefix nonce_prefix, const PoolSettings& settings);
  void set_bytes(Bytes any_header, NoncePrefix nonce_prefix, const PoolSettings& settings);
};

// Some pools put a time in the place of the height. No chain of Ethash or ProgPoW is near it.
constexpr u64 most_ethash_height = 157'680'000;

// The readers throw Malformed. Hex may have 0x before it, and a number may lack its leading zeros.
NoncePrefix read_prefix(const Json& value);
Target read_dag_target(const Json& value);
u64 read_height(const Json& value, u64 most = most_ethash_height);

bool is_known_seed(const Json& value, const Algorithm& algorithm);

// Sets the algorithm, and the epoch from the seed, for a job whose height is set if it has one. Throws Malformed, or
// SessionEnd if they are another algorithm's.
void take_seed(const Json& value, const PoolSettings& settings, DagJob& job);

// [header, seed, target] and perhaps the height, as ethproxy and Ethereum's nodes give it. Throws as take_seed().
void read_work_package(const Json& items, const PoolSettings& settings, DagJob& job);

// Those with a dataset that pass the test, as "a or b". The test may throw std::invalid_argument to fail.
std::string other_algorithms(const PoolSettings& settings, const std::function<bool(const Algorithm&)>& test);

SessionEnd seems_to_mine(std::string_view names, const PoolSettings& settings);

}  // namespace warpminer
