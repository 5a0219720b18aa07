#include "src/console/rotating_file.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <cerrno>
#include <system_error>

namespace warpminer {

RotatingFile::RotatingFile(std::string path, u64 limit) : path_(std::move(path)), limit_(limit) {
  if (!open()) throw std::system_error(errno, std::generic_category(), "cannot write the log file " + path_);
}

bool RotatingFile::append(std::string_view text) {
  // The size of a pipe or a device is 0, so those are never renamed.
  struct stat status{};
  const u64 size = file_ && fstat(fileno(file_.get()), &status) == 0 ? status.st_size : 0;
  if (limit_ != 0 && size != 0 && size + text.size() > limit_) rotate();
  if (!file_ && !open()) return false;
  return std::fwrite(text.data(), 1, text.size(), file_.get()) == text.size() && std::fflush(file_.get()) == 0;
}

bool RotatingFile::open() {
  file_.reset(std::fopen(path_.c_str(), "ae"));
  return file_ != nullptr;
}

void RotatingFile::rotate() {
  const auto name = [&](int age) { return age == 0 ? path_ : fmt::format("{}.{}", path_, age); };
  file_.reset();
  for (int age = old_files_kept; age > 0; age--) std::rename(name(age - 1).c_str(), name(age).c_str());
}

}  // namespace warpminer
