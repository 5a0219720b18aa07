// The devices of a run, of which the members search one supply of work. Each group of pools, and benchmarks, scans and
// self-tests, drive one.
#pragma once

#include <array>
#include <initializer_list>

#include "src/audit/caches.hpp"
#include "src/rig/device_runner.hpp"
#include "src/status/exit_status.hpp"

namespace warpminer {

struct Search {
  PieceSupply supply;  // may be empty
  u64 epoch = 0;       // of all its pieces

  // The hits a second that each of so many devices should yield, by what verifying one takes. Without it the search is
  // exhaustive.
  std::function<double(double hash_seconds, size_t devices)> audit_rate;
};

// One thread takes all its turns, and there the pieces' callbacks also run.
class Rig {
 public:
  Rig(const Platform& platform, const std::vector<Device>& devices);
  Rig(const Rig&) = delete;
  Rig& operator=(const Rig&) = delete;
  ~Rig();

  std::vector<DeviceRunner>& devices() { return devices_; }
  [[nodiscard]] const std::vector<DeviceRunner>& devices() const { return devices_; }
  [[nodiscard]] size_t count(DeviceState state) const;  // of the members
  [[nodiscard]] double counted_rate(double now) const;
  [[nodiscard]] const Algorithm* algorithm() const { return algorithm_; }

  // Whether every member is given up for this algorithm, whichever is loaded. It ends when one's next try is due.
  [[nodiscard]] bool has_given_up(const Algorithm& algorithm) const;

  // Whether the search's dataset is too large for every device that is not given up.
  [[nodiscard]] bool has_no_room() const;

  // Of the devices that could mine, those that are busy with the search's dataset instead.
  [[nodiscard]] double part_building() const;

  [[nodiscard]] const FaultPolicy& faults() const { return faults_; }

  // For a run that its devices have spoilt.
  [[nodiscard]] ExitStatus failure_status() const;

  // Ends the search. Each device then makes a searcher and tests it, unless it has this algorithm already. One
  // that needs a dataset is tested on the first that a search wants.
  void load(const Algorithm& algorithm);

  // Drops the pieces that the workers hold, and takes new ones from the search.
  void search(Search search);

  // The epoch that will follow the search's, so that its cache is ready in time.
  void foresee(std::optional<u64> epoch) { foreseen_epoch_ = epoch; }

  // That of the search, or null if it is not built yet or the algorithm has none.
  [[nodiscard]] const SealedMemory::Shared& cache() const { return cache_; }

  [[nodiscard]] size_t verifying_threads() const { return verifier_.threads(); }

  // Where an audited search wants more than so many hits a second, only the better ones are looked for.
  [[nodiscard]] double most_shares_per_second() const { return most_shares_per_second_; }

  // Tends the workers, then sleeps until one has news, one of `also` is readable, or a tenth of a second has passed.
  void turn(std::initializer_list<int> also = {}) { turn(std::array{this}, also); }
  static void turn(std::span<Rig* const> rigs, std::span<const int> also);

  // Lets every worker end, without waiting.
  void stop();

 private:
  void tend_caches(double now);
  Feed next_feed();

  FaultPolicy faults_;
  Caches caches_;
  Verifier verifier_;
  std::vector<DeviceRunner> devices_;
  const Algorithm* algorithm_ = nullptr;
  Search search_;
  std::optional<u64> epoch_;  // of the last search, so that its cache outlasts a gap between two jobs
  std::optional<u64> foreseen_epoch_;
  SealedMemory::Shared cache_;
  double most_shares_per_second_ = 0;
  double easiest_chance_ = 1;  // it outlasts a pause in which all cards build
};

}  // namespace warpminer
