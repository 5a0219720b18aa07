// --self-test: each algorithm's known answer, on the reference and on every selected device.
#include <fmt/ranges.h>

#include "src/commands/commands.hpp"
#include "src/commands/endless_search.hpp"
#include "src/commands/find_devices.hpp"
#include "src/console/log.hpp"
#include "src/rig/rig.hpp"
#include "src/worker/known_answer.hpp"

namespace warpminer {
namespace {

bool reference_passes(const Algorithm& algorithm, ByteView cache) {
  try {
    check_reference(algorithm, cache);
    return true;
  } catch (const std::runtime_error& error) {
    log::error("The reference failed on {}: {}", algorithm.name, error.what());
    return false;
  }
}

// A worker tests its searcher before it searches, but builds a dataset only for a piece.
void await_workers(Rig& rig, const Algorithm& algorithm) {
  rig.load(algorithm);
  if (algorithm.dataset) rig.search(endless_search(algorithm));
  while (rig.count(DeviceState::starting) != 0 || (algorithm.dataset && !rig.cache())) rig.turn();
}

}  // namespace

ExitStatus run_self_test(const CommandContext& context) {
  Rig rig(context.platform.without_restarts(), find_devices(context.settings, context.platform));
  size_t tests = 0;
  size_t failures = 0;
  std::vector<std::string_view> failed;
  for (const Algorithm* algorithm : context.chosen_algorithms()) {
    std::string passed;
    const auto note = [&](std::string_view who, bool has_passed) {
      tests++;
      failures += !has_passed;
      if (!has_passed && (failed.empty() || failed.back() != algorithm->name)) failed.push_back(algorithm->name);
      if (has_passed) passed.append(passed.empty() ? "" : ", ").append(who);
    };
    await_workers(rig, *algorithm);
    note("reference", reference_passes(*algorithm, bytes_of(rig.cache())));
    for (const DeviceRunner& runner : rig.devices()) {
      const Device& device = runner.device();
      if (runner.shortage().empty()) {
        note(device.label, runner.state() != DeviceState::failed);
      } else if (context.settings.algorithm == nullptr) {
        log::warning("{} skips {}: {}", device.label_and_address(), algorithm->name, runner.shortage());
      } else {
        log::error("{} cannot be tested: {}", device.label_and_address(), runner.shortage());
        note(device.label, false);
      }
    }
    if (!passed.empty()) log::info("{}: passed on {}", algorithm->name, passed);
  }

  if (failures != 0) {
    log::error("{} of {} self-tests failed, for {}", failures, tests, fmt::join(failed, ", "));
    return rig.failure_status();
  }
  log::info("All {} self-tests passed", tests);
  return ExitStatus::success;
}

}  // namespace warpminer
