// What Ergo's pools and nodes share: a job is a height, a message, and a number b that a digest must be less than.
#pragma once

#include "stratum/dialects/dag_job.hpp"

namespace warpminer::ergo {

// The readers throw Malformed. b is in decimal, and is read exactly.
Target read_bound(const Json& value);
void read_job(const Json& height, const Json& message, NoncePrefix prefix, const PoolSettings& settings, DagJob& job);

// A candidate of a node, which must pay the address that the settings name, if they name one. Throws Malformed, or
// std::invalid_argument if it pays another.
struct Candidate final : DagJob {
  Candidate(const Json& fields, const PoolSettings& settings, bool is_test_network);
  [[nodiscard]] std::optional<BlockCall> block_call(const Share& share) const override;

  std::string payee;  // empty if the node does not tell
};

}  // namespace warpminer::ergo
