// What the engine says to a worker and to the keeper, and they to it.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "algos/searcher.hpp"
#include "cuda/devices.hpp"
#include "cuda/sensors/controls.hpp"
#include "cuda/sensors/readings.hpp"
#include "src/channel/sealed_memory.hpp"

namespace warpminer::message {

// To a worker: forget all pieces, make a searcher for this algorithm, and answer Ready. That follows its
// self-test, unless it needs a dataset for one.
struct Load {
  std::string algorithm;
  CudaSetup setup;
};

// To a worker: search this after the pieces that it holds.
struct Assign {
  u64 piece = 0;
  Work work;
  NonceRange range;
};

// To a worker: start no more batches of the pieces that it holds, and abandon a long one that has far to go.
struct Drop {};

// To a worker: the cache of the pieces that follow. Answer Mapped.
struct Cache {
  u64 epoch = 0;
  SealedMemory::Shared memory;
};

// To a worker: check the dataset between two batches, build it again if it has changed, and answer Inspected.
struct Inspect {};

struct Ready {
  BatchLimits limits;
};

struct Mapped {};

struct Inspected {
  bool is_spoiled = false;
};

// The next piece must wait for the searcher. More of these follow, and then Prepared or TooLarge.
struct Preparing {
  u64 epoch = 0;
  double part = 0;
  bool begins_dataset = false;  // the one before is given up
};

// The searcher has a dataset, and has passed its self-test.
struct Prepared {
  u64 epoch = 0;
  double time = 0;     // in monotonic_seconds()
  double seconds = 0;  // since the dataset was begun
  u64 mended_items = 0;
  u64 room_bytes = 0;  // that the card has for a dataset; 0 if that is not known
  bool builds_ahead = false;
};

// The worker has dropped its pieces.
struct TooLarge {
  u64 epoch = 0;
  std::string reason;
};

// A part of a piece has been searched.
struct Progress {
  u64 piece = 0;
  NonceRange range;
  std::vector<u64> candidates;
  double time = 0;               // when it ended, in monotonic_seconds()
  double hashes_per_second = 0;  // at the usual cost
  u64 batch = 0;                 // the size of the worker's batches
};

// A worker's last message.
struct Failure {
  std::string reason;
};

// The only message of the child that lists the cards.
struct Gpus {
  std::vector<GpuInfo> found;
};

// A control without a value is left as it was found, or put back to that.
struct Wishes {
  ControlValues now;
  ControlValues at_exit;
  bool operator==(const Wishes&) const = default;
};

// To the keeper: bring a card to this state, and report on it every second.
struct Keep {
  std::string uuid;
  Wishes wishes;
  ControlValues saved;  // by an earlier keeper
};

// From the keeper, ahead of each change: what its successor would need to undo them all.
struct Saved {
  std::string uuid;
  ControlValues values;
};

// How an attempt to set or restore a control went.
struct Change {
  CardControl control{};
  std::optional<int> wanted;
  int value = 0;  // now in force
  std::string refusal;
  bool is_lacking = false;  // the refusal means that the card has no such control
};

struct CardReport {
  std::string uuid;
  ControlValues wanted;  // what the keeper had acted on before it read the card
  std::vector<Change> changes;
  SensorReadings readings;
  std::string problem;  // why NVML cannot reach the card
};

// Not sent: the other end has gone.
struct Closed {};

using Any = std::variant<Closed, Load, Assign, Drop, Cache, Inspect, Ready, Mapped, Inspected, Preparing, Prepared,
                         TooLarge, Progress, Failure, Gpus, Keep, Saved, CardReport>;

}  // namespace warpminer::message
