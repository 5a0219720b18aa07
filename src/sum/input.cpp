#include "src/sum/input.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>

namespace warpminer::sum {
namespace {

// Smaller files gain nothing from several readers, and those of /proc and /sys misstate their sizes.
constexpr off_t smallest_shared_file = 1 << 20;

// The most that Linux grants any user. It saves a fast writer from sleeping after every 64 kB.
constexpr int pipe_bytes = 1 << 20;

}  // namespace

InputError::InputError(int error_number)
    : std::runtime_error(std::generic_category().message(error_number)), missing(error_number == ENOENT) {}

File open_file(const std::string& name) {
  if (name == "-") return {stdin, [](std::FILE* /*stream*/) { return 0; }};
  std::FILE* file = std::fopen(name.c_str(), "rbe");
  if (file == nullptr) throw InputError(errno);
  return {file, [](std::FILE* stream) { return std::fclose(stream); }};
}

Input::Input(const std::string& name) : file_(open_file(name)), descriptor_(fileno(file_.get())) {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) throw InputError(errno);
  if (S_ISFIFO(status.st_mode)) fcntl(descriptor_, F_SETPIPE_SZ, pipe_bytes);
  if (S_ISBLK(status.st_mode) || (S_ISREG(status.st_mode) && status.st_size >= smallest_shared_file)) {
    // This also leaves the position at the end, as reading would.
    const off_t start = lseek(descriptor_, 0, SEEK_CUR);
    const off_t end = lseek(descriptor_, 0, SEEK_END);
    if (start < 0 || end < 0) return;
    start_ = u64(start);
    expected_size_ = u64(std::max(start, end) - start);
  }
}

Input::Chunk Input::read(std::span<u8> buffer) {
  std::unique_lock turn(stream_turn_, std::defer_lock);
  if (!expected_size_) turn.lock();

  const u64 offset = next_offset_.fetch_add(buffer.size());
  const size_t size = stream_ended_ ? 0 : fill(buffer, offset);
  const bool last = size < buffer.size();
  if (!expected_size_) {
    stream_ended_ = last;  // a terminal would wait for more
  } else if (last && offset + size < *expected_size_) {
    throw InputError("the file shrank while it was read");
  }
  return {offset, size, last};
}

bool Input::is_terminal() const { return isatty(descriptor_) != 0; }

size_t Input::fill(std::span<u8> buffer, u64 offset) const {
  size_t filled = 0;
  while (filled < buffer.size()) {
    const std::span<u8> rest = buffer.subspan(filled);
    const ssize_t count = expected_size_ ? pread(descriptor_, rest.data(), rest.size(), off_t(start_ + offset + filled))
                                         : ::read(descriptor_, rest.data(), rest.size());
    if (count == 0) break;
    if (count < 0 && errno != EINTR) throw InputError(errno);
    if (count > 0) filled += size_t(count);
  }
  return filled;
}

}  // namespace warpminer::sum
