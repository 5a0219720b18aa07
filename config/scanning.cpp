#include "config/scanning.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "base/text.hpp"

namespace warpminer::config {

void refuse(std::string_view text, std::string_view wanted) {
  // One in the wrong place may be a secret all the same.
  if (text.find("://") != std::string_view::npos) throw std::invalid_argument(fmt::format("a URL is not {}", wanted));
  throw std::invalid_argument(fmt::format("'{}' is not {}", printable(text, 60), wanted));
}

std::vector<std::string_view> entries(std::string_view list, char separator) {
  constexpr size_t longest_list = 1024;
  std::vector<std::string_view> result;
  for (size_t start = 0; start <= list.size() && !trimmed(list).empty();) {
    if (result.size() == longest_list) throw std::invalid_argument(fmt::format("more than {} values", longest_list));
    const size_t end = std::min(list.find(separator, start), list.size());
    result.push_back(trimmed(list.substr(start, end - start)));
    start = end + 1;
  }
  return result;
}

}  // namespace warpminer::config
