// scan: every hit in a range of nonces.
#include <algorithm>

#include "src/commands/commands.hpp"
#include "src/commands/find_devices.hpp"
#include "src/commands/process.hpp"
#include "src/console/log.hpp"
#include "src/rig/rig.hpp"

namespace warpminer {
namespace {

Goal goal_of(const Algorithm& algorithm, const ScanSettings& scan) {
  if (algorithm.layout.goal == GoalKind::weight) {
    if (!scan.weight) throw UsageError(fmt::format("{} is searched by --weight, not by --target", algorithm.name));
    return Weight{*scan.weight};
  }
  if (!scan.target) throw UsageError(fmt::format("{} is searched by --target, not by --weight", algorithm.name));
  return algorithm.layout.parse_target(*scan.target);
}

NonceField nonce_field_of(const Algorithm& algorithm, const ScanSettings& scan, size_t message_size) {
  const std::vector<NonceField> fields = algorithm.layout.nonce_fields_in(message_size);
  if (!scan.nonce_field) return fields.front();
  std::string choices;
  for (const auto& [offset, size, last] : fields) {
    if (offset == scan.nonce_field->offset && size == scan.nonce_field->size) return {offset, size, last};
    choices += fmt::format("{}--nonce-offset {} --nonce-size {}", choices.empty() ? "" : " or ", offset, size);
  }
  throw UsageError(fmt::format("{} has no such nonce field: it takes {}", algorithm.name, choices));
}

Work work_of(const Algorithm& algorithm, const ScanSettings& scan) {
  Work work{.message = algorithm.layout.parse_for_search(scan.input),
            .goal = goal_of(algorithm, scan),
            .height = scan.height};
  if (algorithm.dataset) work.epoch = algorithm.dataset->epoch(work.height);
  work.nonce = nonce_field_of(algorithm, scan, work.message.size());
  const auto [first, count] = scan.range;
  if (const u64 last = last_nonce(work.nonce); first > last || (count != 0 && count - 1 > last - first)) {
    throw UsageError(fmt::format("--first {} --count {} goes past the last nonce, which is {}", first, count, last));
  }
  return work;
}

// Cuts a range into pieces, which end in any order, and prints their hits in ascending order.
class OrderedScan {
 public:
  OrderedScan(const Algorithm& algorithm, Work work, NonceRange range)
      : notation_(*algorithm.layout.notation), work_(std::move(work)), rest_(range) {}

  [[nodiscard]] bool done() const { return rest_.count == 0 && open_.empty(); }

  std::optional<Piece> next_piece(u64 most) {
    if (rest_.count == 0) return std::nullopt;
    // Hits wait here until their piece is done, so an easy goal needs small pieces.
    constexpr double most_hits = 20'000;
    const auto few_hits = u64(std::min(most_hits / probability(as_searched(work_.goal)), 0x1p62));
    const NonceRange range{rest_.first, std::min({rest_.count, most, few_hits})};
    constexpr size_t most_open_hits = 2'000'000;
    if (double(open_.size()) * double(range.count) * probability(work_.goal) > most_open_hits) return std::nullopt;

    rest_ = {range.first + range.count, rest_.count - range.count};
    OpenPiece& open = open_[range.first];
    return Piece{work_, range, [&open](size_t, const Hit& hit) { open.hits.push_back(hit); },
                 [&open] { open.done = true; }};
  }

  void print_finished() {
    for (; !open_.empty() && open_.begin()->second.done; open_.erase(open_.begin())) {
      std::vector<Hit>& hits = open_.begin()->second.hits;
      std::ranges::sort(hits, {}, &Hit::nonce);
      for (const Hit& hit : hits) fmt::print("{} {}\n", hit.nonce, notation_.format(hit.digest));
    }
    flush_output();
  }

 private:
  struct OpenPiece {
    std::vector<Hit> hits;
    bool done = false;
  };

  const Notation& notation_;
  Work work_;
  NonceRange rest_;
  std::map<u64, OpenPiece> open_;  // by first nonce
};

bool is_unsound(const DeviceRunner& runner) {
  return runner.state() == DeviceState::failed || runner.measurement().tally.wrong_results != 0;
}

}  // namespace

ExitStatus run_scan(const CommandContext& context) {
  const Algorithm& algorithm = *context.settings.algorithm;
  const Work work = work_of(algorithm, context.settings.scan);
  OrderedScan scan(algorithm, work, context.settings.scan.range);
  Rig rig(context.platform.without_restarts(), find_devices(context.settings, context.platform));
  rig.load(algorithm);
  rig.search({.supply = [&](u64 most) { return scan.next_piece(most); }, .epoch = work.epoch});
  while (!scan.done()) {
    const bool had_cache = rig.cache() != nullptr;
    rig.turn();
    if (had_cache && !rig.cache()) throw std::runtime_error("the scan is incomplete, as its data file has changed");
    if (std::ranges::any_of(rig.devices(), is_unsound)) {
      log::error("The scan is incomplete, as a device cannot be trusted");
      return rig.failure_status();
    }
    for (const DeviceRunner& runner : rig.devices()) {
      if (runner.shortage().empty()) continue;
      log::error("{} cannot scan: {}", runner.device().label_and_address(), runner.shortage());
      return rig.failure_status();
    }
    scan.print_finished();
  }
  return ExitStatus::success;
}

}  // namespace warpminer
