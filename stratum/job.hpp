// A piece of work from a pool or node, and the shares found in it.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "algos/algorithm.hpp"

namespace warpminer {

// Immutable once announced, so any thread may use it.
//
// A job is a series of distinct messages, numbered by their *roll* (an extranonce, a time, or both), each with every
// value of the nonce field to search. Jobs of equal `identity` have the same message for the same roll, whatever their
// ids and targets. So remember how far each identity has been searched, and go on from there or from `first_roll`,
// whichever is later.
struct Job {
  std::string id;   // printable, for logs
  size_t pool = 0;  // index among the settings
  const Algorithm* algorithm = nullptr;
  Target target;          // of a share
  double difficulty = 0;  // what the pool credits for a share, in its own units
  std::optional<Target> network_target;
  std::optional<double> network_rate;
  std::optional<u64> height;
  bool clean = false;  // earlier jobs are void: stop searching them at once
  bool solo = false;   // every share is a block

  NonceField nonce;
  Hash256 identity{};
  u64 first_roll = 0;
  u64 end_roll = 1;  // one past the last

  virtual ~Job() = default;

  // With a nonce of zero.
  [[nodiscard]] virtual Bytes message(u64 roll) const = 0;
};

using JobPtr = std::shared_ptr<const Job>;

struct Share {
  JobPtr job;
  u64 roll = 0;
  u64 nonce = 0;
  Digest digest;      // by the reference; it meets the job's target
  size_t finder = 0;  // the caller's own note of who found it, which comes back with the verdict

  // In the pool's units.
  [[nodiscard]] double difficulty() const {
    return Target::from_digest(digest).difficulty(job->algorithm->pool.difficulty_scale);
  }
  [[nodiscard]] bool is_block() const { return job->network_target && meets(digest, *job->network_target); }
};

}  // namespace warpminer
