#include "src/commands/process.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <cstdio>

#include "base/descriptor.hpp"
#include "src/console/log.hpp"

namespace warpminer {

void configure_log(const Settings& settings) {
  using enum Command;
  const Command command = settings.command;
  const LogSettings& wanted = settings.log;
  try {
    log::configure({.least = wanted.debug   ? log::Level::debug
                             : wanted.quiet ? log::Level::info
                                            : log::Level::detail,
                    .to_stderr = command != mine && command != demo && command != benchmark && command != self_test,
                    .color = wanted.color,
                    .syslog_name = wanted.syslog ? wanted.syslog_name : "",
                    .file = wanted.file,
                    .file_limit = u64(wanted.file_megabytes) << 20});
  } catch (const std::runtime_error& error) {
    throw UsageError(error.what());
  }
}

void configure_scheduling(const Settings& settings) {
  if (settings.cpu_affinity != 0) {
    cpu_set_t cores;
    CPU_ZERO(&cores);
    for (int core = 0; core < 64; core++) {
      if ((settings.cpu_affinity >> core & 1) != 0) CPU_SET(core, &cores);
    }
    if (sched_setaffinity(0, sizeof cores, &cores) != 0) {
      log::warning("--cpu-affinity {:#x} names no core that may be used, and is ignored", settings.cpu_affinity);
    }
  }
  constexpr int niceness[]{0, 5, 0, -1, -10, -15};
  if (settings.cpu_priority != 0 && setpriority(PRIO_PROCESS, 0, niceness[settings.cpu_priority]) != 0) {
    log::warning("--cpu-priority {} is ignored: only root may raise a priority", settings.cpu_priority);
  }
}

void go_to_background() {
  std::fflush(nullptr);
  if (checked(fork(), "going to the background") != 0) _exit(0);
  setsid();

  // Output that was sent to a file keeps going there. Whoever reads a pipe would wait for its end.
  const Descriptor nowhere(checked(open("/dev/null", O_RDWR | O_CLOEXEC), "opening /dev/null"));
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    struct stat file{};
    if (fstat(stream, &file) != 0 || !S_ISREG(file.st_mode)) dup2(nowhere.get(), stream);
  }
}

void flush_output() { checked(std::fflush(stdout) != 0 || std::ferror(stdout) != 0 ? -1 : 0, "writing the output"); }

}  // namespace warpminer
