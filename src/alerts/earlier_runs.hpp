// What one run must know of those before it: which cards they had, and how they ended. It touches no file.
#pragma once

#include "base/json.hpp"
#include "cuda/devices.hpp"
#include "src/alerts/event.hpp"
#include "src/alerts/times.hpp"

namespace warpminer {

// All that the driver offers, whichever are mined with.
struct Inventory {
  std::vector<GpuInfo> cards;
  std::string filter;  // CUDA_VISIBLE_DEVICES. Only inventories under the same one are compared
};

// Times are Unix seconds, as they must outlast a reboot.
class EarlierRuns {
 public:
  // What `saved` lacks, or has in another form, counts as never having happened.
  EarlierRuns(const AlertTimes& times, const Json& saved);
  [[nodiscard]] Json saved() const;

  // Tells of cards that are gone or back, and of a run that never came to its end().
  std::vector<Event> begin(const std::optional<Inventory>& inventory, double now);

  // Tells that the failures are over, once mining has lasted.
  std::optional<Event> note_mining(double seconds, double now);

  // Without a failure the end was asked for. A service that restarts a failing miner has it told once a day.
  std::optional<Event> end(std::string_view failure, double now);

  // Someone heard what begin() told, which the next start would else repeat of missing cards. True if that is news.
  bool note_heard();

  // Nobody heard what end() told, so the next failure is news again.
  void note_unheard();

 private:
  std::vector<Event> compare(const Inventory& inventory);
  std::optional<Event> fail(std::string_view failure, double now);

  AlertTimes times_;
  Inventory inventory_;
  std::vector<GpuInfo> missing_;
  std::vector<GpuInfo> unheard_;  // of those
  bool is_running_;
  bool has_compared_ = false;

  int told_ends_;        // since mining last recovered
  std::string failure_;  // the last of them
  double told_at_;
  u64 held_back_;
  int flaps_;
};

}  // namespace warpminer
