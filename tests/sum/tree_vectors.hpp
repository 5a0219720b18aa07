// The known answers of the tree hash, whose messages are generated.
#pragma once

#include <algorithm>

#include "base/bytes.hpp"
#include "base/json.hpp"

namespace warpminer::sum {

constexpr size_t pattern_period = 251;

inline Bytes pattern(size_t size, size_t start = 0) {
  Bytes bytes(size);
  for (size_t i = 0; i < std::min(size, pattern_period); i++) bytes[i] = u8((start + i) % pattern_period);
  for (size_t filled = pattern_period; filled < size; filled *= 2) {
    std::copy_n(bytes.data(), std::min(filled, size - filled), &bytes[filled]);
  }
  return bytes;
}

struct TreeVector {
  std::string name;
  u64 size = 0;
  size_t start = 0;
  std::string digest;
  std::string leaf_values;  // joined; empty if they are not listed

  [[nodiscard]] Bytes message() const { return pattern(size, start); }
};

// `group` is "vectors" or "large". The path is relative to the root of the repository.
inline std::vector<TreeVector> tree_vectors(std::string_view group = "vectors") {
  std::vector<TreeVector> vectors;
  for (const Json& item : Json::parse_file("tests/data/vectors/keccak-tree.json")[group].items()) {
    vectors.push_back({.name = std::string(item["name"].string().value()),
                       .size = u64(item["length"].integer().value()),
                       .start = size_t(item["start"].integer().value()),
                       .digest = std::string(item["digest"].string().value())});
    for (const Json& value : item["leaf_values"].items()) vectors.back().leaf_values += value.string().value();
  }
  if (vectors.empty()) throw std::runtime_error("keccak-tree.json lacks its vectors");
  return vectors;
}

}  // namespace warpminer::sum
