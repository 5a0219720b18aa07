// --benchmark: each algorithm in turn, on all devices at once. A rate is shown only if the audit bears it out.
#include <algorithm>

#include "base/clock.hpp"
#include "src/commands/benchmark_report.hpp"
#include "src/commands/endless_search.hpp"
#include "src/commands/result_file.hpp"
#include "src/commands/run_task.hpp"
#include "src/console/log.hpp"
#include "src/console/rate.hpp"

namespace warpminer {
namespace {

// A worker waits for a moment whenever the engine reads all its reports in one turn.
bool is_at_work(DeviceState state) { return state == DeviceState::mining || state == DeviceState::waiting; }

struct Mean {
  double sum = 0;
  double count = 0;

  [[nodiscard]] std::optional<double> value() const { return count > 0 ? std::optional(sum / count) : std::nullopt; }
};

// What is written once the engine has stopped.
struct Outcome {
  std::string json;       // empty if no measurement began
  bool has_rate = false;  // one at least, that the audit bore out
  std::optional<double> bare_rate;
};

class Benchmark final : public Task {
 public:
  Benchmark(Rig& rig, const CommandContext& context, Outcome& outcome)
      : rig_(rig), algorithms_(context.chosen_algorithms()), outcome_(outcome) {
    const int limit = context.settings.time_limit_seconds;
    seconds_ = limit > 0 ? limit : algorithms_.size() == 1 ? 10 : 5;
    const auto is_gpu = [](const DeviceRunner& runner) { return runner.device().gpu.has_value(); };
    // In its first batches a GPU tries the variants of its kernel.
    warm_up_seconds_ = std::clamp(seconds_ / 5, std::ranges::any_of(rig.devices(), is_gpu) ? 0.75 : 0.0, 1.0);
    // Verifying must never hold a device back, even when a goal yields 1.7 times the chance that was asked for.
    verifying_cores_ = std::ranges::all_of(rig.devices(), is_gpu) ? 0.55 * double(rig.verifying_threads()) : 0.4;
    begin_algorithm(monotonic_seconds());
  }

  std::optional<ExitStatus> step(double now) override {
    if (phase_ == Phase::starting && rig_.count(DeviceState::starting) == 0) {
      phase_ = Phase::warming_up;
      working_since_ = now;
      // A slow start, as with a dataset or when the driver compiles the kernels, must leave some time to measure.
      ends_ = std::max(ends_, now + warm_up_seconds() + seconds_ / 2);
    } else if (phase_ == Phase::warming_up && now >= working_since_ + warm_up_seconds()) {
      phase_ = Phase::measuring;
      next_total_ = now + 1;
      for (DeviceRunner& runner : rig_.devices()) runner.start_measuring();
    } else if (phase_ == Phase::measuring) {
      sample_power(now);
      log_total(now);
    }
    if (!is_algorithm_done(now)) {
      if (phase_ == Phase::measuring && now >= ends_ + 1 && !std::exchange(is_overtime_, true)) {
        log::info("Going on until {} hits of each device are verified", BenchmarkResult::fewest_hits);
      }
      return std::nullopt;
    }

    end_algorithm();
    if (++current_ == algorithms_.size()) return total_rate(results_) ? ExitStatus::success : ExitStatus::device_failed;
    begin_algorithm(now);
    return std::nullopt;
  }

  // An interrupted run still reports what it has.
  void finish() override {
    if (phase_ == Phase::measuring) end_algorithm();
    if (!results_.empty()) outcome_.json = benchmark_json(results_);
    outcome_.has_rate =
        std::ranges::any_of(results_, [](const BenchmarkResult& result) { return result.doubt().empty(); });
    if (algorithms_.size() > 1) {
      log_benchmark_table(results_);
    } else if (const std::optional<double> total = total_rate(results_)) {
      log::info("Benchmark: {}", format_rate(*total));
      outcome_.bare_rate = total;
    }
  }

 private:
  enum class Phase : u8 { starting, warming_up, measuring };

  static std::optional<double> total_rate(const std::vector<BenchmarkResult>& results) {
    std::optional<double> total;
    for (const BenchmarkResult& result : results) {
      if (!result.doubt().empty()) return std::nullopt;
      total = total.value_or(0) + result.measurement.hashes_per_second;
    }
    return total;
  }

  [[nodiscard]] double warm_up_seconds() const {
    double tuning_seconds = 0;
    for (const DeviceRunner& runner : rig_.devices())
      tuning_seconds = std::max(tuning_seconds, runner.tuning_seconds());
    return warm_up_seconds_ + tuning_seconds;
  }

  void begin_algorithm(double now) {
    const Algorithm& algorithm = *algorithms_[current_];
    std::string more;
    if (algorithm.orders) more = ", in the order " + algorithm.orders->of(algorithm.orders->usual_message).text;
    if (algorithms_.size() > 1) more += fmt::format(" ({} of {})", current_ + 1, algorithms_.size());
    log::info("Measuring {} for {:g} s{}", algorithm.name, seconds_, more);
    ends_ = now + seconds_;
    is_overtime_ = false;
    watts_.assign(rig_.devices().size(), {});
    rig_.load(algorithm);
    Search search = endless_search(algorithm);
    search.audit_rate = [this](double hash_seconds, size_t devices) {
      return benchmark_audit_rate(hash_seconds, devices, 3 * BenchmarkResult::fewest_hits / seconds_, verifying_cores_);
    };
    rig_.search(std::move(search));
  }

  // A reading is the driver's mean over a second, and up to a second old, so earlier ones hold other work.
  void sample_power(double now) {
    if (now < working_since_ + 2) return;
    for (size_t i = 0; i < watts_.size(); i++) {
      if (const std::optional<u32> milliwatts = rig_.devices()[i].sensors().milliwatts) {
        watts_[i] = {watts_[i].sum + *milliwatts / 1000.0, watts_[i].count + 1};
      }
    }
  }

  void log_total(double now) {
    if (now < next_total_) return;
    next_total_ = now + 1;
    if (const std::optional<double> total = total_rate(present_results())) log::info("Total: {}", format_rate(*total));
  }

  // A busy machine, or many devices and a slow reference hash, may need longer to verify enough hits.
  [[nodiscard]] bool is_algorithm_done(double now) const {
    const auto is_out = [](const DeviceRunner& runner) {
      return runner.state() == DeviceState::failed || !runner.shortage().empty();
    };
    if (std::ranges::all_of(rig_.devices(), is_out)) return true;
    if (phase_ != Phase::measuring || now < ends_) return false;
    return std::ranges::all_of(rig_.devices(), [](const DeviceRunner& runner) {
      const Tally tally = runner.measurement().tally;
      return !is_at_work(runner.state()) || tally.verified_hits >= BenchmarkResult::fewest_hits ||
             tally.wrong_results != 0 || !tally.hits_agree();
    });
  }

  [[nodiscard]] bool is_skipped(const DeviceRunner& runner) const {
    return algorithms_.size() > 1 && !runner.shortage().empty();
  }

  [[nodiscard]] std::vector<BenchmarkResult> present_results() const {
    std::vector<BenchmarkResult> results;
    for (size_t i = 0; i < watts_.size(); i++) {
      const DeviceRunner& runner = rig_.devices()[i];
      if (is_skipped(runner)) continue;
      const DeviceStatus status = runner.status(monotonic_seconds());
      std::string failure;
      if (!is_at_work(status.state)) failure = fmt::format("it was {}", name_of(status.state));
      if (status.state == DeviceState::failed || !runner.shortage().empty()) failure = status.reason;
      results.push_back({algorithms_[current_], &runner.device(),
                         phase_ == Phase::measuring ? runner.measurement() : Measurement{}, status.batch,
                         watts_[i].value(), failure});
    }
    return results;
  }

  void end_algorithm() {
    for (const DeviceRunner& runner : rig_.devices()) {
      if (!is_skipped(runner)) continue;
      log::warning("{} skips {}: {}", runner.device().label_and_address(), algorithms_[current_]->name,
                   runner.shortage());
    }
    for (const BenchmarkResult& result : present_results()) {
      const Device& device = *result.device;
      if (const std::string doubt = result.doubt(); doubt.empty()) {
        log::detail("{}: {}, {}", device.label, device.name, format_rate(result.measurement.hashes_per_second));
      } else {
        log::error("{} has no rate for {}: {}", device.label_and_address(), result.algorithm->name, doubt);
      }
      results_.push_back(result);
    }
    phase_ = Phase::starting;
  }

  Rig& rig_;
  std::vector<const Algorithm*> algorithms_;
  Outcome& outcome_;
  double seconds_;  // for each algorithm
  double warm_up_seconds_;
  double verifying_cores_;
  size_t current_ = 0;
  Phase phase_ = Phase::starting;
  double working_since_ = 0;
  double ends_ = 0;
  bool is_overtime_ = false;
  double next_total_ = 0;
  std::vector<Mean> watts_;  // by device
  std::vector<BenchmarkResult> results_;
};

}  // namespace

ExitStatus run_benchmark(const CommandContext& context) {
  std::optional<ResultFile> file;
  if (!context.settings.benchmark_json.empty()) file.emplace(context.settings.benchmark_json);

  CommandContext strict = context;
  strict.platform = context.platform.without_restarts();
  if (context.settings.algorithm == nullptr) {
    strict.settings.cards.intensity.clear();  // no one value suits them all
    for (CardRule& rule : strict.settings.card_rules) {
      if (rule.algorithms.empty()) rule.lists.intensity.clear();
    }
  }
  Outcome outcome;
  const ExitStatus status =
      run_task(strict, [&](Rig& rig, const Settings&) { return std::make_unique<Benchmark>(rig, strict, outcome); });

  const bool replaces = file && !outcome.json.empty() && (outcome.has_rate || !file->held_results());
  if (file && !replaces) log::info("No rate was measured, so {} stays as it was", context.settings.benchmark_json);
  log::flush();
  if (replaces) file->replace(outcome.json);
  if (outcome.bare_rate) log::print_to_stderr(fmt::format("{:.0f}\n", *outcome.bare_rate));  // rig managers read this
  return status;
}

}  // namespace warpminer
