// The interface between a worker and the tuned code for one device.
#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "algos/work.hpp"

namespace warpminer {

struct BatchLimits {
  u64 granularity = 1;           // a multiple of this keeps the whole device busy; any other count works too
  u64 most = 1;                  // the largest count that submit() takes
  bool short_of_memory = false;  // `most` was lowered to fit the free memory
};

struct Hits {
  // No batch with this many hits or fewer overflows.
  static constexpr size_t capacity = 4095;

  std::vector<u64> nonces;  // in any order
  bool overflowed = false;  // some are missing: search the range again in smaller parts

  void add(u64 nonce);
};

struct Preparation {
  double part = 1;       // how much is done
  u64 mended_items = 0;  // that came out differently when they were built again, as overclocked memory makes them

  bool builds_ahead = false;  // the next block's table, beside the search
};

// The card is sound, and may yet take another epoch's. what() gives the needed and the free memory.
struct DatasetTooLarge : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Searches on one GPU or one core. It owns its memory, and has no log or statistics. It reports every nonce
// that meets the goal and none that misses as_searched(goal). A failing device throws.
class Searcher {
 public:
  static constexpr int most_in_flight = 2;

  virtual ~Searcher() = default;
  [[nodiscard]] virtual BatchLimits limits() const = 0;

  // Kernels that give the same results, of which the searcher settles on the fastest. The default comes first.
  [[nodiscard]] virtual std::vector<std::string> variants() const { return {"default"}; }

  // Whether submit() can take this work now. If not, call prepare() until it can.
  [[nodiscard]] virtual bool ready_for(const Work& /*work*/) const { return true; }

  // One slice of about 0.1 s, with no batch in flight. The work may change between slices. `cache` is that of its
  // epoch, and stays mapped until a later call gives another. Throws DatasetTooLarge.
  virtual Preparation prepare(const Work& /*work*/, ByteView /*cache*/) { return {}; }

  // Takes a few milliseconds, with no batch in flight. False if the dataset has changed since it was built, and the
  // searcher must then be prepared again.
  virtual bool is_intact() { return true; }

  // Queues a batch of 1 to limits().most nonces, with any start, up to the field's last nonce.
  virtual void submit(const Work& work, NonceRange range) = 0;

  // For batches that take so long that a new job must not wait for them. Sleeps through one more slice of the oldest,
  // and returns the part of it that is done. At 1, all that is left is to collect it.
  virtual double advance() { return 1; }

  // Forgets a batch, 0 being the oldest. Only for a searcher whose advance() has just returned less than 1.
  virtual void abandon(size_t /*position*/) {}

  // Sleeps until the oldest batch is done. A CPU searcher does its work here.
  virtual Hits collect() = 0;
};

enum class InstructionSet : u8 { sse2, avx2, avx512 };

struct CudaSetup {
  int device = 0;                 // CUDA's ordinal
  u64 batch = 0;                  // the largest batch wanted, or 0 for the algorithm's default
  u32 shared_memory_limit = 0;    // use no more a multiprocessor than this, as a smaller card must; 0 for no limit
  std::optional<size_t> variant;  // use only this one of Searcher::variants()
  bool second_table = false;      // a searcher that gains by one may take it, from memory that is free
};

}  // namespace warpminer
