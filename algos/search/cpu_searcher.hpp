// Searchers that run on one core, and the choice of an instruction set.
#pragma once

#include <functional>
#include <string_view>

#include "algos/dataset.hpp"
#include "algos/searcher.hpp"

namespace warpminer {

// Those that this processor runs, the fastest last.
std::vector<InstructionSet> supported_instruction_sets();
std::string_view name_of(InstructionSet set);

// Adds every hit of the range to `hits`.
using CpuScan = std::function<void(const Work& work, NonceRange range, Hits& hits)>;

// `granularity` is the number of nonces that `scan` hashes side by side.
std::unique_ptr<Searcher> make_cpu_searcher(CpuScan scan, u64 granularity);

// For a hash with a dataset, which no core could build in time: each nonce is a light evaluation.
std::unique_ptr<Searcher> make_light_searcher(decltype(Dataset::verify) verify);

// Defined in simd_scan.hpp, and instantiated by a family's SIMD file, which is compiled once for each instruction set.
template <class Chain, InstructionSet set>
void simd_scan(const Work& work, NonceRange range, Hits& hits);

template <class Chain>
std::unique_ptr<Searcher> simd_searcher(InstructionSet set) {
  using enum InstructionSet;
  if (set == avx512) return make_cpu_searcher(simd_scan<Chain, avx512>, 16);
  if (set == avx2) return make_cpu_searcher(simd_scan<Chain, avx2>, 8);
  return make_cpu_searcher(simd_scan<Chain, sse2>, 4);
}

}  // namespace warpminer
