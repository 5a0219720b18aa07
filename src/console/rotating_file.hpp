// A log file that cannot fill the disk.
#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace warpminer {

// Appends to `path`. When a regular file would grow past `limit` bytes it becomes `path.1`, older ones move on to
// `path.2` and `path.3`, and a new one starts. A limit of 0 leaves rotation to another program.
class RotatingFile {
 public:
  static constexpr int old_files_kept = 3;

  // Throws std::runtime_error if the file cannot be opened.
  RotatingFile(std::string path, u64 limit);

  // False, with errno set, if the text could not be written. A later call tries again.
  bool append(std::string_view text);

 private:
  bool open();
  void rotate();

  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::string path_;
  u64 limit_;
  std::unique_ptr<std::FILE, Close> file_;
};

}  // namespace warpminer
