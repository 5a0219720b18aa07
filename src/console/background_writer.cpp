#include "src/console/background_writer.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <condition_variable>
#include <csignal>
#include <deque>
#include <mutex>
#include <utility>

namespace warpminer {
namespace {

constexpr size_t most_waiting_bytes = 1 << 20;
constexpr std::chrono::seconds patience{2};

void write_whole(int fd, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(fd, text.data(), text.size());
    if (written < 0 && errno == EPIPE) kill(getpid(), SIGPIPE);  // the kernel's own goes to this thread alone
    if (written < 0 && errno != EINTR) return;
    if (written > 0) text.remove_prefix(size_t(written));
  }
}

}  // namespace

struct BackgroundWriter::Queue {
  std::mutex mutex;
  std::condition_variable changed;
  std::deque<std::string> lines;  // the first stays until it is written
  size_t bytes = 0;
  size_t dropped = 0;
  bool closed = false;

  void add(std::string line) {
    bytes += line.size();
    lines.push_back(std::move(line));
  }

  void drain_to(int fd) {
    std::unique_lock lock(mutex);
    while (true) {
      changed.wait(lock, [&] { return closed || !lines.empty(); });
      if (lines.empty()) return;
      const std::string line = std::move(lines.front());
      lock.unlock();
      write_whole(fd, line);
      lock.lock();
      bytes -= line.size();
      lines.pop_front();
      if (lines.empty() && dropped != 0) {
        add(fmt::format("{} lines were dropped, as this output was not being read\n", std::exchange(dropped, 0)));
      }
      changed.notify_all();
    }
  }
};

BackgroundWriter::BackgroundWriter(int fd)
    : queue_(std::make_shared<Queue>()), thread_([queue = queue_, fd] { queue->drain_to(fd); }) {}

BackgroundWriter::~BackgroundWriter() {
  std::unique_lock lock(queue_->mutex);
  queue_->closed = true;
  queue_->changed.notify_all();
  while (!queue_->lines.empty()) {
    if (queue_->changed.wait_for(lock, patience) == std::cv_status::timeout) {
      thread_.detach();
      return;
    }
  }
  lock.unlock();
  thread_.join();
}

void BackgroundWriter::write(std::string line) {
  const std::lock_guard lock(queue_->mutex);
  if (queue_->dropped != 0 || queue_->bytes > most_waiting_bytes) {
    queue_->dropped++;
    return;
  }
  queue_->add(std::move(line));
  queue_->changed.notify_all();
}

}  // namespace warpminer
