#include <algorithm>

#include "algos/primitives/lyra2.hpp"
#include "algos/stages/arx_forms.hpp"
#include "algos/stages/blake.hpp"
#include "algos/stages/echo.hpp"
#include "algos/stages/fugue.hpp"
#include "algos/stages/groestl.hpp"
#include "algos/stages/hamsi.hpp"
#include "algos/stages/jh.hpp"
#include "algos/stages/luffa.hpp"
#include "algos/stages/shabal.hpp"
#include "algos/stages/shavite.hpp"
#include "algos/stages/simd512.hpp"
#include "algos/stages/sm3.hpp"
#include "algos/stages/stage.hpp"
#include "algos/stages/table_forms.hpp"

namespace warpminer::stages {
namespace {

Bytes lyra2_re_halves(ByteView buffer) {
  Bytes digest = lyra2_re(buffer);
  append(digest, lyra2_re(buffer.subspan(32)));
  return digest;
}

template <size_t distance>
Bytes fold(ByteView buffer) {
  Bytes folded(32);
  for (size_t i = 0; i < folded.size(); i++) folded[i] = buffer[i] ^ buffer[i + distance];
  return folded;
}

struct Entry {
  std::string_view name;
  Bytes (*hash)(ByteView message);
};

// In the order of the enumeration.
constexpr std::array<Entry, stage_count> entries{{
    {"blake", blake::hash},
    {"bmw", bmw512},
    {"groestl", groestl::hash},
    {"jh", jh::hash},
    {"keccak", keccak512},
    {"skein", skein512},
    {"luffa", luffa::hash},
    {"cubehash", cubehash512},
    {"shavite", shavite::hash},
    {"simd", simd::hash},
    {"echo", echo::hash},
    {"hamsi", hamsi::hash},
    {"fugue", fugue::hash},
    {"shabal", shabal::hash},
    {"whirlpool", whirlpool512},
    {"sha512", sha512},
    {"whirlpool_t", whirlpool_t},
    {"tiger", tiger192},
    {"gost", gost},
    {"haval", haval256_5},
    {"sha256", sha256},
    {"sm3", sm3::hash},
    {"lyra2_v2", lyra2_v2},
    {"lyra2_re_halves", lyra2_re_halves},
    {"fold16", fold<16>},
    {"fold32", fold<32>},
}};

}  // namespace

std::string_view name_of(Stage stage) { return entries.at(size_t(stage)).name; }

Bytes reference(Stage stage, ByteView message) { return entries.at(size_t(stage)).hash(message); }

Digest reference(const Plan& plan, ByteView header, const std::function<void(Stage, ByteView)>& watch) {
  Bytes buffer(buffer_size);
  ByteView message = header;
  for (const Step& step : plan) {
    for (const Call& call : step.takes_calls(buffer[0]) ? step.calls : step.otherwise) {
      const Bytes digest = reference(call.stage, message);
      if (call.clears_rest) std::ranges::fill(buffer, 0);
      std::ranges::copy(digest, buffer.begin());
      message = buffer;
      if (watch) watch(call.stage, buffer);
    }
  }
  buffer.resize(32);
  return buffer;
}

}  // namespace warpminer::stages
