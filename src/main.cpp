#include "algos/registry.hpp"
#include "src/commands/program.hpp"

int main(int argc, char** argv) {
  using namespace warpminer;
  const auto open_gpu = [](const Algorithm& algorithm, const CudaSetup& setup) { return algorithm.cuda(setup); };
  return run_program(argc, argv, {.algorithms = all_algorithms(), .list_gpus = list_gpus, .open_gpu = open_gpu});
}
