// Lists of digests and file names, in sha256sum's format.
#pragma once

#include "algos/target.hpp"
#include "src/sum/input.hpp"

namespace warpminer::sum {

struct Entry {
  Hash256 digest{};
  std::string name;
  bool operator==(const Entry&) const = default;
};

// `before`, the name and `after`. If the name holds a backslash or a line end, they are escaped, and the line starts
// with a backslash to say so.
std::string line_with_name(std::string_view before, std::string_view name, std::string_view after);

// Both without the line end. The result is empty for a malformed line.
std::string format_entry(const Entry& entry);
std::optional<Entry> parse_entry(std::string_view line);

class ListReader {
 public:
  // Four times the longest path, which leaves room for escapes.
  static constexpr size_t longest_line = 16384;

  // Throws InputError, as does next_line().
  explicit ListReader(const std::string& name) : file_(open_file(name)) {}

  // Passes over blank lines and comments, and drops a CR and a byte order mark. Empty at the end.
  std::optional<std::string> next_line();

  // Of the last line read, from 1.
  [[nodiscard]] u64 line_number() const { return line_number_; }

 private:
  std::optional<std::string> raw_line();

  File file_;
  u64 line_number_ = 0;
};

}  // namespace warpminer::sum
