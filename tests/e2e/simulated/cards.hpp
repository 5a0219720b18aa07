// Simulated cards are files in the folder $WARPMINER_SIMULATION, which a test may rewrite while the miner runs.
//
// gpuN.json describes card N. Every key is optional:
//   name       its model
//   gone       true: CUDA does not list it, and the others keep their addresses and UUIDs
//   waking     true, for card 0: CUDA lists no card until that changes
//   rate       hashes a second of the toy algorithms; other algorithms run on the CPU
//   sm, driver   its architecture and its driver's CUDA version, such as 86 and 13000, which main.cpp's build must suit
//   total_mb   all its memory
//   free_mb    free memory, which a dataset must fit, and of which a nonce of `toy` needs 1 kB
//   fault      "error": every batch throws; "hang"; "crash"; "blind": every batch ends at once, with no hits;
//              after the self-test, "skip": it leaves out a quarter of the nonces, and "flip": its hits are wrong;
//              "lazy": a quarter of them are false, in the way that `toy` expects
//   build_seconds, mended   what building a dataset takes, and how many of its items must be mended
//   build_fault             "hang", "crash", or "stall": it answers, and gets no further
//   spoiled, spoiled_slightly   change either to spoil the dataset. The first also makes its hits wrong
//   celsius, fan_percent, milliwatts, core_mhz, memory_mhz, throttle_bits    what NVML reads; null for no reading
//   memory_celsius   likewise, but there is no reading unless it is given
//   nvml       "denied": setters need root; "hang": readings do; "lost": NVML does not know the card;
//              "old": it lacks the successors of the calls that CUDA 13 deprecates; "new": it has only those
//   model      members of CardModel, which then decide rate, watts and clock; `noise`, the part by which its watts
//              scatter; and `cliff_fault`, the fault past a cliff, "flip" unless it is given
//   limit_watts, least_fan   the power limit that NVML reads, and the slowest speed that it takes
//
// As on a real card, what NVML has set outlasts the process that did it: gpuN.log is its memory.
//
// gpuN.log gets a line for each thing done to the card.
//
// machine.json, if it is there, is read at the start:
//   cards_on_bus   NVIDIA cards on the PCI bus, if not just those above
//   retry_seconds, start_seconds, sensor_seconds, keeper_seconds, cooling_seconds, inspect_seconds, memory_seconds,
//   idle_seconds, ledger_seconds   in place of main.cpp's FaultPolicy
//   cache_seconds, hash_seconds   what the cache of `toyset` takes, which may change at any time, and its reference
//   tuning_seconds   for which `toy` says that a new worker tries its kernels
//   only_toys      true: there are no other algorithms
//   small_verthash   true: `verthash` has the small file of its vectors
//   toyset_name    another name for `toyset`, for the manual's pictures
//   alerts   an object with members of AlertTimes (src/alerts/times.hpp), in place of main.cpp's
#pragma once

#include <string>

#include "base/json.hpp"
#include "card_model.hpp"

namespace warpminer::simulated {

int card_count();

// Empty unless the card has a model.
std::optional<CardModel::Point> operating_point(int card);
std::string uuid_of(int card);
int card_with_uuid(std::string_view uuid);  // -1 if there is none

Json machine_state();
Json card_state(int card);
void record(int card, const std::string& event);
std::optional<std::string> last_recorded(int card, const std::string& prefix);  // the rest of that event

}  // namespace warpminer::simulated
