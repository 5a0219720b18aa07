#include "src/ledger/recorder.hpp"

#include <utility>

#include "src/console/log.hpp"
#include "src/ledger/report.hpp"

namespace warpminer::ledger {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr int days_shown = 31;
constexpr Seconds patience{5};

void merge(Hours& to, const Hours& more) {
  for (const auto& [hour, sums] : more) {
    for (const auto& [key, sum] : sums.work) add(to[hour].work[key], sum);
    for (const auto& [name, sum] : sums.devices) add(to[hour].devices[name], sum);
  }
}

}  // namespace

// Its thread may outlive the recorder.
class Recorder::Writer {
 public:
  explicit Writer(LedgerSettings settings) : settings_(std::move(settings)) {}

  void apply(const LedgerSettings& settings) {
    const std::scoped_lock lock(mutex_);
    if (!settings_.file.empty()) earlier_file_ = settings_.file;
    settings_ = settings;
  }

  // Without a ledger, the accountant must still keep up.
  void take(const Status& status) {
    constexpr std::time_t hour = 3600;
    const std::scoped_lock lock(mutex_);
    Sums unwanted;
    accountant_.take(status, settings_.file.empty() ? unwanted : unwritten_[std::time(nullptr) / hour * hour]);
  }

  [[nodiscard]] Json report() const {
    const std::scoped_lock lock(mutex_);
    if (settings_.file.empty()) return {};
    return report_json(days_, settings_.power_price).set("trouble", shown_trouble_);
  }

  void run(Seconds pause) {
    std::unique_lock lock(mutex_);
    for (bool is_last = false; !is_last; news_.wait_for(lock, pause, [&] { return is_ending_; })) {
      is_last = is_ending_;
      const std::string path = settings_.file.empty() ? std::exchange(earlier_file_, "") : settings_.file;
      if (path.empty()) continue;
      Hours hours = std::exchange(unwritten_, {});
      lock.unlock();
      std::optional<Days> days = write(path, hours);
      lock.lock();
      merge(unwritten_, hours);
      if (days) days_ = std::move(*days);
      shown_trouble_ = trouble_;
      if (is_last && !hours.empty()) log::error("The ledger lacks all since it was last written, as {}", trouble_);
    }
    has_ended_ = true;
    news_.notify_all();
  }

  void end() {
    std::unique_lock lock(mutex_);
    is_ending_ = true;
    news_.notify_all();
    if (!news_.wait_for(lock, patience, [&] { return has_ended_; })) {
      log::warning("The ledger lacks the last minutes, as its disk does not answer");
    }
  }

 private:
  // It takes from `hours` what it has written.
  std::optional<Days> write(const std::string& path, Hours& hours) {
    try {
      LedgerFile file(path, LedgerFile::Use::writing);
      if (checked_ != path) file.check_for_damage();
      checked_ = path;
      file.add(hours);
      hours.clear();
      if (!std::exchange(trouble_, "").empty()) log::info("The ledger is written again, with all that it had missed");
      return file.days(days_shown);
    } catch (const std::runtime_error& error) {
      if (std::exchange(trouble_, error.what()) != error.what()) log::warning("Mining goes on, but {}", trouble_);
      checked_.clear();
      return std::nullopt;
    }
  }

  mutable std::mutex mutex_;
  std::condition_variable news_;
  LedgerSettings settings_;
  std::string earlier_file_;  // it gets the last sums, if a reload leaves no ledger
  Accountant accountant_;
  Hours unwritten_;
  Days days_;
  std::string shown_trouble_;
  bool is_ending_ = false;
  bool has_ended_ = false;

  // The thread's own.
  std::string checked_;
  std::string trouble_;
};

Recorder::Recorder(LedgerSettings settings, MinerControl& miner, double writing_seconds)
    : miner_(miner), writer_(std::make_shared<Writer>(std::move(settings))) {
  watcher_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
  std::thread([writer = writer_, writing_seconds] { writer->run(Seconds(writing_seconds)); }).detach();
}

Recorder::~Recorder() {
  watcher_ = {};
  writer_->take(miner_.status());
  writer_->end();
}

void Recorder::watch(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any never;
  while (!never.wait_for(lock, stop, Seconds(1), [&] { return stop.stop_requested(); })) writer_->take(miner_.status());
}

void Recorder::apply(const LedgerSettings& settings) { writer_->apply(settings); }

Json Recorder::recent_days() const { return writer_->report(); }

}  // namespace warpminer::ledger
