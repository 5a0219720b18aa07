// JSON as people write it by hand.
#pragma once

#include "base/json.hpp"

namespace warpminer::config {

// Also takes a UTF-8 byte-order mark, //, # and /* */ comments, and trailing commas. Throws JsonError, with the usual
// mistakes named and none of the text quoted, since it holds passwords.
Json parse_relaxed_json(std::string_view text);

struct RepeatedKey {
  std::string key;
  int line;  // of the repeat
};

// Those that one object has twice, with different values, of which parsing keeps only the last. A key that starts
// with _ is a comment, with all that it holds. `text` must parse.
std::vector<RepeatedKey> repeated_keys(std::string_view text);

}  // namespace warpminer::config
