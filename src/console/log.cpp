#include "src/console/log.hpp"

#include <syslog.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <deque>
#include <mutex>
#include <optional>

#include "base/text.hpp"
#include "src/console/background_writer.hpp"
#include "src/console/rotating_file.hpp"

namespace warpminer::log {
namespace {

constexpr size_t recent_lines_kept = 100;
constexpr size_t longest_message = 4000;

constexpr std::string_view grey = "\x1b[90m";
constexpr std::string_view red = "\x1b[31m";
constexpr std::string_view green = "\x1b[32m";
constexpr std::string_view yellow = "\x1b[33m";
constexpr std::string_view reset = "\x1b[0m";

// By Level.
constexpr std::array<std::string_view, 5> colors{grey, "", "", yellow, red};
constexpr std::array<int, 5> syslog_priorities{LOG_DEBUG, LOG_INFO, LOG_NOTICE, LOG_WARNING, LOG_ERR};

struct State {
  std::mutex mutex;
  Setup setup;
  std::unique_ptr<BackgroundWriter> writer;
  std::optional<RotatingFile> file;
  bool file_failing = false;
  std::deque<Line> recent;
};

// Never destroyed, since a thread may log while the process exits.
State& state() {
  static State& instance = *new State;
  return instance;
}

std::string time_stamp() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "[%F %T]", localtime_r(&now, &local));
  return text.data();
}

std::FILE* stream_of(const Setup& setup) { return setup.to_stderr ? stderr : stdout; }

void show(State& log, Level level, const std::string& stamp, const std::string& plain, const std::string& colored) {
  if (!log.setup.syslog_name.empty()) return syslog(syslog_priorities[size_t(level)], "%s", plain.c_str());
  std::FILE* stream = stream_of(log.setup);
  const bool color = log.setup.color && isatty(fileno(stream));
  std::string line = fmt::format("{} {}{}\n", stamp, color ? colored : plain, color ? reset : "");
  if (log.writer) return log.writer->write(std::move(line));
  std::fputs(line.c_str(), stream);  // fmt::print would throw when the terminal is gone
  std::fflush(stream);
}

// The caller holds the lock.
void emit(State& log, Level level, const std::string& plain, const std::string& colored) {
  if (level < log.setup.least) return;
  const std::string stamp = time_stamp();
  show(log, level, stamp, plain, colored);
  if (!log.file) return;
  const bool failing = !log.file->append(fmt::format("{} {}\n", stamp, plain));
  if (failing && !log.file_failing) {
    const std::string warning = fmt::format("Cannot write the log file {}: {}", log.setup.file, std::strerror(errno));
    show(log, Level::warning, stamp, warning, std::string(yellow) + warning);
  }
  log.file_failing = failing;
}

}  // namespace

void configure(const Setup& setup) {
  std::optional<RotatingFile> file;
  if (!setup.file.empty()) file.emplace(setup.file, setup.file_limit);

  State& log = state();
  const std::lock_guard lock(log.mutex);
  closelog();  // it keeps a pointer to the old name
  log.setup = setup;
  log.file = std::move(file);
  if (!setup.syslog_name.empty()) openlog(log.setup.syslog_name.c_str(), LOG_PID, LOG_USER);
}

NeverWaiting::NeverWaiting() {
  State& log = state();
  const std::lock_guard lock(log.mutex);
  log.writer = std::make_unique<BackgroundWriter>(fileno(stream_of(log.setup)));
}

NeverWaiting::~NeverWaiting() {
  State& log = state();
  const std::lock_guard lock(log.mutex);
  log.writer.reset();
}

void write(Level level, std::string_view message) {
  std::string text = printable(message, longest_message);
  State& log = state();
  const std::lock_guard lock(log.mutex);
  emit(log, level, text, std::string(colors[size_t(level)]) + text);
  if (level < Level::info) return;
  if (log.recent.size() == recent_lines_kept) log.recent.pop_front();
  log.recent.push_back({std::time(nullptr), level, std::move(text)});
}

void share(std::string_view summary, Verdict verdict, u64 blocks_solved) {
  const char* word = verdict == Verdict::accepted ? "yes!" : verdict == Verdict::block ? "yay!!!" : "booooo";
  const std::string tail = verdict == Verdict::block ? fmt::format(" solved: {}", blocks_solved) : "";
  State& log = state();
  const std::lock_guard lock(log.mutex);
  emit(log, Level::info, fmt::format("{} ({}){}", summary, word, tail),
       fmt::format("{} {}{}{}", summary, verdict == Verdict::rejected ? red : green, word, tail));
}

void table(const std::vector<std::string>& lines) {
  State& log = state();
  const std::lock_guard lock(log.mutex);
  for (const std::string& line : lines) {
    const std::string text = printable(line, longest_message);
    emit(log, Level::detail, text, text);
  }
}

std::vector<Line> recent_lines() {
  State& log = state();
  const std::lock_guard lock(log.mutex);
  return {log.recent.begin(), log.recent.end()};
}

}  // namespace warpminer::log
