// hash: the reference digest of one message, and its proof if it has one.
#include <fmt/core.h>

#include <algorithm>

#include "src/audit/kept_file.hpp"
#include "src/commands/commands.hpp"
#include "src/commands/process.hpp"

namespace warpminer {
namespace {

u64 nonce_in(const Work& work) {
  std::array<u8, sizeof(u64)> bytes{};
  std::copy_n(&work.message[work.nonce.offset], std::min<size_t>(work.nonce.size, bytes.size()), bytes.begin());
  return load_le<u64>(bytes.data());
}

Hit evaluate(const Algorithm& algorithm, const ScanSettings& settings, const std::string& data_file) {
  Work work{.message = algorithm.layout.parse(settings.input), .height = settings.height};
  if (!algorithm.dataset && !settings.nonce) return {.digest = algorithm.reference(work.message)};

  work.nonce = algorithm.layout.nonce_fields_in(work.message.size()).front();
  const u64 nonce = settings.nonce.value_or(nonce_in(work));
  if (algorithm.dataset && algorithm.dataset->file != nullptr) {
    return algorithm.evaluate(work, nonce, fetch_kept_file(algorithm, data_file, {})->bytes());
  }
  Bytes cache;
  if (const std::optional<Dataset>& dataset = algorithm.dataset) {
    work.epoch = dataset->epoch(work.height);
    cache.resize(dataset->sizes(work.epoch).cache_bytes);
    dataset->build_cache(work.epoch, cache, {});
  }
  return algorithm.evaluate(work, nonce, cache);
}

}  // namespace

ExitStatus run_hash(const CommandContext& context) {
  const Algorithm& algorithm = *context.settings.algorithm;
  const Hit hit = evaluate(algorithm, context.settings.scan, context.settings.data_file);
  fmt::print("{}{}{}\n", algorithm.layout.notation->format(hit.digest), hit.proof.empty() ? "" : " ",
             to_hex(hit.proof));
  flush_output();
  return ExitStatus::success;
}

}  // namespace warpminer
