#include "algos/search/simd_scan.hpp"
#include "algos/stages/arx_forms.hpp"
#include "algos/stages/cpu_stages.hpp"
#include "algos/stages/hamsi.hpp"
#include "algos/stages/jh.hpp"
#include "algos/stages/luffa.hpp"
#include "algos/stages/shabal.hpp"

namespace warpminer::stages {

// Everything is inlined here, for the reason that simd_scan() gives.
template <InstructionSet set, class Form>
[[gnu::flatten]] void run_in_lanes(const Form& form, const CpuStageJob& job) {
  using Tables = std::conditional_t<std::is_same_v<Form, hamsi::Form>, hamsi::PlainExpansion, NoTables>;
  constexpr size_t lanes = vector_bytes / 4;
  for (size_t done = 0; done < job.buffers.size(); done += lanes) {
    const size_t count = job.buffers.size() - done < lanes ? job.buffers.size() - done : lanes;
    Input<Simd32> input = splat_each<Simd32>(form.input);
    for (size_t lane = 0; lane < count; lane++) {
      if (form.from_header) {
        input[Form::nonce_word][lane] = job.first_nonce + u32(done + lane);
      } else {
        for (size_t i = 0; i < 16; i++) input[i][lane] = (*job.buffers[done + lane])[i];
      }
    }
    const Words<Simd32> digest = form(Tables{}, input);
    for (size_t lane = 0; lane < count; lane++) {
      for (size_t i = 0; i < 16; i++) (*job.buffers[done + lane])[i] = digest[i][lane];
    }
  }
}

template void run_in_lanes<compiled_set>(const jh::Form&, const CpuStageJob&);
template void run_in_lanes<compiled_set>(const KeccakForm&, const CpuStageJob&);
template void run_in_lanes<compiled_set>(const SkeinForm&, const CpuStageJob&);
template void run_in_lanes<compiled_set>(const luffa::Form&, const CpuStageJob&);
template void run_in_lanes<compiled_set>(const CubehashForm&, const CpuStageJob&);
template void run_in_lanes<compiled_set>(const hamsi::Form&, const CpuStageJob&);
template void run_in_lanes<compiled_set>(const shabal::Form&, const CpuStageJob&);

}  // namespace warpminer::stages
