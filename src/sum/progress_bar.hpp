// One line on the terminal that shows how far a long input has come.
#pragma once

#include "base/bytes.hpp"
#include "base/clock.hpp"

namespace warpminer::sum {

// Such as "[#####---------------]  25%  4.0 GB  1.98 GB/s  big.iso", in fewer than `columns` columns. A stream has no
// size, and so no bar.
std::string progress_line(std::string_view name, u64 done, std::optional<u64> size, double seconds, size_t columns);

// It draws on stderr, only if that is a terminal and only after half a second, and erases its line at the end.
class ProgressBar {
 public:
  ProgressBar(std::string_view name, std::optional<u64> size) : name_(name), size_(size) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(u64 done);

 private:
  std::string name_;
  std::optional<u64> size_;
  double start_ = monotonic_seconds();
  bool drawn_ = false;
};

}  // namespace warpminer::sum
