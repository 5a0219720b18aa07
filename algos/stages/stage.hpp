// The stages of the 512-bit chains, and the plans that put them in a row. A chain is data, and adds no code.
//
// The first stage hashes the 80-byte header. Each later one hashes a 64-byte buffer, and writes its digest over the
// start of it. The chain's digest is the buffer's first 32 bytes.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "algos/searcher.hpp"

namespace warpminer::stages {

enum class Stage : u8 {
  // The X16 family's, in its numbering.
  blake,
  bmw,
  groestl,
  jh,
  keccak,
  skein,
  luffa,
  cubehash,
  shavite,
  simd,
  echo,
  hamsi,
  fugue,
  shabal,
  whirlpool,
  sha512,
  // These too can come first.
  whirlpool_t,
  tiger,
  // These take only the buffer.
  gost,
  haval,
  sha256,
  sm3,
  lyra2_v2,
  lyra2_re_halves,
  fold16,
  fold32,
};
constexpr size_t stage_count = size_t(Stage::fold32) + 1;

constexpr size_t header_size = 80;
constexpr size_t buffer_size = 64;

constexpr bool can_come_first(Stage stage) { return stage <= Stage::tiger; }

// As the enumerator is spelled.
std::string_view name_of(Stage stage);

struct Call {
  Stage stage;
  bool clears_rest = false;  // of the buffer, after a digest of less than 64 bytes
  bool operator==(const Call&) const = default;
};

// Without a mask, `calls` run in turn. With one, they run if the buffer's first byte has any of its bits, and
// `otherwise` runs if not.
struct Step {
  std::vector<Call> calls;
  std::vector<Call> otherwise;
  u8 mask = 0;
  bool operator==(const Step&) const = default;

  [[nodiscard]] bool takes_calls(u8 first_byte) const { return mask == 0 || (first_byte & mask) != 0; }
};

// It starts with a stage that can come first, and so with no branch.
using Plan = std::vector<Step>;

// Steps stand between spaces: `blake`, `haval+0` to clear the rest, `echo,blake` for one after the other, and
// `gost/(echo,echo)` for a branch on `mask`. Throws std::invalid_argument, with the cause.
Plan parse_plan(std::string_view text, u8 mask = 0);
std::string to_string(const Plan& plan);

// The same for a part of a plan, which may start with anything.
Plan parse_steps(std::string_view text, u8 mask = 0);

// The plain hash of a message of any length. Lyra2 and the folds take only the buffer.
Bytes reference(Stage stage, ByteView message);

// `watch` is shown each stage that runs, and the buffer after it.
Digest reference(const Plan& plan, ByteView header, const std::function<void(Stage, ByteView)>& watch = {});

// Asked once for each batch. The answer must not depend on the nonce.
using PlanOf = std::function<Plan(ByteView header)>;

std::unique_ptr<Searcher> cpu_searcher(PlanOf plan_of, InstructionSet set);

// Only in a build with CUDA.
std::unique_ptr<Searcher> cuda_searcher(const PlanOf& plan_of, const CudaSetup& setup);

}  // namespace warpminer::stages
