// Any plan on one core: each stage runs over a few hundred buffers, which stay in the nearest cache.
#include "algos/search/cpu_searcher.hpp"

#include <algorithm>
#include <cstring>

#include "algos/stages/arx_forms.hpp"
#include "algos/stages/cpu_stages.hpp"
#include "algos/stages/hamsi.hpp"
#include "algos/stages/jh.hpp"
#include "algos/stages/luffa.hpp"
#include "algos/stages/shabal.hpp"

namespace warpminer::stages {
namespace {

static_assert(std::endian::native == std::endian::little, "a buffer's words are read as its bytes");

constexpr u32 buffers_at_once = 256;

template <class Form>
void run_form(InstructionSet set, const CpuStageJob& job) {
  using enum InstructionSet;
  const std::array<u8, buffer_size> any_buffer{};
  const Form form(job.header.empty() ? any_buffer : job.header);
  if (set == avx512) return run_in_lanes<avx512>(form, job);
  if (set == avx2) return run_in_lanes<avx2>(form, job);
  return run_in_lanes<sse2>(form, job);
}

void run_reference(Stage stage, const CpuStageJob& job) {
  Bytes message(job.header.begin(), job.header.end());
  if (job.header.empty()) message.resize(buffer_size);
  u32 nonce = job.first_nonce;
  for (Words<u32>* buffer : job.buffers) {
    if (job.header.empty()) {
      std::memcpy(message.data(), buffer->data(), buffer_size);
    } else {
      store_le(&message[header_size - 4], nonce++);
    }
    const Bytes digest = reference(stage, message);
    if (job.clears_rest || !job.header.empty()) *buffer = {};
    std::memcpy(buffer->data(), digest.data(), digest.size());
  }
}

void run_plan(const Plan& plan, InstructionSet set, ByteView header, u32 first_nonce, std::span<Words<u32>> buffers) {
  for (const Step& step : plan) {
    std::array<std::vector<Words<u32>*>, 2> sides;
    for (Words<u32>& buffer : buffers) sides[step.takes_calls(u8(buffer[0])) ? 0 : 1].push_back(&buffer);
    for (size_t side = 0; side < 2; side++) {
      for (const Call& call : side == 0 ? step.calls : step.otherwise) {
        run_on_cpu(call.stage, set, {sides[side], call.clears_rest, header, first_nonce});
        header = {};
      }
    }
  }
}

}  // namespace

// The other stages look up tables, which vectors do no faster, or take too little of a chain's time to matter.
void run_on_cpu(Stage stage, InstructionSet set, const CpuStageJob& job) {
  switch (stage) {
    case Stage::jh:
      return run_form<jh::Form>(set, job);
    case Stage::keccak:
      return run_form<KeccakForm>(set, job);
    case Stage::skein:
      return run_form<SkeinForm>(set, job);
    case Stage::luffa:
      return run_form<luffa::Form>(set, job);
    case Stage::cubehash:
      return run_form<CubehashForm>(set, job);
    case Stage::hamsi:
      return run_form<hamsi::Form>(set, job);
    case Stage::shabal:
      return run_form<shabal::Form>(set, job);
    default:
      return run_reference(stage, job);
  }
}

std::unique_ptr<Searcher> cpu_searcher(PlanOf plan_of, InstructionSet set) {
  const auto scan = [plan_of = std::move(plan_of), set](const Work& work, NonceRange range, Hits& hits) {
    const Plan plan = plan_of(work.message);
    const u32 target = std::get<Target>(work.goal).top_word();
    std::vector<Words<u32>> buffers;
    for (u64 done = 0; done < range.count && !hits.overflowed; done += buffers.size()) {
      buffers.resize(std::min<u64>(buffers_at_once, range.count - done));
      run_plan(plan, set, work.message, u32(range.first + done), buffers);
      for (size_t i = 0; i < buffers.size(); i++) {
        if (buffers[i][7] <= target) hits.add(range.first + done + i);
      }
    }
  };
  return make_cpu_searcher(scan, buffers_at_once);
}

}  // namespace warpminer::stages
