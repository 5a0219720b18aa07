#include "src/sum/progress_bar.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>

#include "base/text.hpp"

namespace warpminer::sum {
namespace {

constexpr double quiet_seconds = 0.5;
constexpr size_t usual_columns = 80;

std::string amount(double bytes) {
  return bytes < 1e9 ? fmt::format("{:.0f} MB", bytes / 1e6) : fmt::format("{:.1f} GB", bytes / 1e9);
}

}  // namespace

std::string progress_line(std::string_view name, u64 done, std::optional<u64> size, double seconds, size_t columns) {
  std::string line;
  if (size) {
    constexpr u64 cells = 20;
    const u64 percent = done >= *size ? 100 : u64(100.0 * double(done) / double(*size));
    line = fmt::format("[{:-<{}}] {:3}%  ", std::string(percent * cells / 100, '#'), cells, percent);
  }
  line += fmt::format("{}  {}/s  {}", amount(double(done)), amount(double(done) / seconds), name);
  // A line that wrapped could not be drawn over. No character is wider than its bytes are many, and dots mark a cut.
  return printable(line, std::max<size_t>(columns, 4) - 4);
}

ProgressBar::~ProgressBar() {
  if (drawn_) std::fputs("\r\x1b[K", stderr);
}

void ProgressBar::show(u64 done) {
  const double seconds = monotonic_seconds() - start_;
  winsize window{};
  if (seconds < quiet_seconds || ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0) return;
  const std::string line =
      progress_line(name_, done, size_, seconds, window.ws_col != 0 ? window.ws_col : usual_columns);
  std::fputs(fmt::format("\r{}\x1b[K", line).c_str(), stderr);
  drawn_ = true;
}

}  // namespace warpminer::sum
