#include "src/commands/benchmark_report.hpp"

#include "algos/catalogue.hpp"
#include "base/json.hpp"
#include "src/console/log.hpp"
#include "src/console/rate.hpp"

namespace warpminer {

std::string BenchmarkResult::doubt() const {
  const Tally& tally = measurement.tally;
  if (!failure.empty()) return failure;
  if (tally.wrong_results != 0) return fmt::format("{} of its results were wrong", tally.wrong_results);
  if (!tally.hits_agree()) {
    return fmt::format("the CPU verified {} hits, where the hashes counted should give {:.0f}", tally.verified_hits,
                       tally.expected_hits);
  }
  if (tally.verified_hits < fewest_hits) {
    return fmt::format("only {} hits were verified, and {} are needed", tally.verified_hits, fewest_hits);
  }
  return "";
}

void log_benchmark_table(const std::vector<BenchmarkResult>& results) {
  constexpr auto row = "{:<15} {:<8} {:>15} {:>9} {:>9} {:>6} {:>13}  {:<14}  {}";
  log::info("Benchmark results:");
  log::info(row, "Algorithm", "Device", "Rate", "Verified", "Expected", "Power", "Efficiency", "Mined", "Name");
  for (const BenchmarkResult& result : results) {
    const auto& [tally, rate] = result.measurement;
    const double watts = result.watts.value_or(0);
    log::info(row, result.algorithm->name, result.device->label, result.doubt().empty() ? format_rate(rate) : "failed",
              tally.verified_hits, u64(tally.expected_hits), watts > 0 ? fmt::format("{:.0f} W", watts) : "-",
              watts > 0 && result.doubt().empty() ? format_efficiency(rate / watts) : "-",
              name_of(listing_of(*result.algorithm).mined), result.device->name);
  }
}

std::string benchmark_json(const std::vector<BenchmarkResult>& results) {
  Json rows = Json::array();
  for (const BenchmarkResult& result : results) {
    const auto& [tally, rate] = result.measurement;
    const Device& device = *result.device;
    const std::string doubt = result.doubt();
    rows.push(Json::object({
        {"algo", result.algorithm->name},
        {"device", device.gpu ? std::to_string(device.gpu_index) : "cpu"},
        {"device_name", device.name},
        {"hashes_per_second", doubt.empty() ? Json(rate) : Json()},
        {"hashes", tally.hashes},
        {"expected_hits", tally.expected_hits},
        {"verified_hits", tally.verified_hits},
        {"batch", result.batch},
        {"watts", result.watts},
        {"error", doubt.empty() ? Json() : Json(doubt)},
    }));
  }
  return rows.dump(2) + "\n";
}

}  // namespace warpminer
