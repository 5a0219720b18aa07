// A file or a stream, which several threads read chunk by chunk.
#pragma once

#include <atomic>
#include <cstdio>
#include <memory>
#include <mutex>
#include <stdexcept>

#include "base/bytes.hpp"

namespace warpminer::sum {

// what() is the cause, without the file's name.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& cause) : std::runtime_error(cause) {}
  explicit InputError(int error_number);

  bool missing = false;  // there is no such file
};

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

// "-" is the standard input, which is never closed. Throws InputError.
File open_file(const std::string& name);

// It copies with read() where it could map: a mapped file that shrinks ends the process with SIGBUS.
class Input {
 public:
  struct Chunk {
    u64 offset = 0;
    size_t size = 0;
    bool last = false;  // any chunk that follows it is to be ignored
  };

  // Throws InputError, as does read().
  explicit Input(const std::string& name);

  // Fills the buffer with the next bytes that no thread has taken, however a pipe cuts them. Only the last chunk is
  // short.
  Chunk read(std::span<u8> buffer);

  // As it was on opening. Empty for what is read as a stream.
  [[nodiscard]] std::optional<u64> expected_size() const { return expected_size_; }

  [[nodiscard]] bool is_terminal() const;

 private:
  size_t fill(std::span<u8> buffer, u64 offset) const;

  File file_;
  int descriptor_;
  u64 start_ = 0;  // a redirected standard input may have been read in part
  std::optional<u64> expected_size_;
  std::atomic<u64> next_offset_ = 0;
  std::mutex stream_turn_;
  bool stream_ended_ = false;
};

}  // namespace warpminer::sum
