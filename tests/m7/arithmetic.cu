#include "cuda/runtime.hpp"
#include "tests/m7/arithmetic.hpp"

namespace warpminer::m7 {
namespace {

__global__ void compute_each(const Operands* cases, Results* results, u32 count) {
  const u32 index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) results[index] = compute(cases[index]);
}

}  // namespace

std::vector<Results> compute_on_device(const std::vector<Operands>& cases) {
  constexpr u32 threads = 64;
  const auto count = u32(cases.size());
  const auto inputs = device_array<Operands>(count);
  const auto outputs = device_array<Results>(count);
  check(cudaMemcpy(inputs.get(), cases.data(), count * sizeof(Operands), cudaMemcpyHostToDevice), "sending operands");
  compute_each<<<blocks_for(count, threads), threads>>>(inputs.get(), outputs.get(), count);
  check(cudaGetLastError(), "launching the kernel");
  std::vector<Results> results(count);
  check(cudaMemcpy(results.data(), outputs.get(), count * sizeof(Results), cudaMemcpyDeviceToHost), "reading results");
  return results;
}

}  // namespace warpminer::m7
