// Between byte strings and words, for the reference hashes.
#pragma once

#include <array>

#include "base/bytes.hpp"

namespace warpminer {

// The message, the marker byte, the fewest zeros that make whole blocks, and the tail.
inline Bytes padded(ByteView message, u8 marker, ByteView tail, size_t block_size) {
  Bytes blocks(message.begin(), message.end());
  blocks.push_back(marker);
  blocks.resize((blocks.size() + tail.size() + block_size - 1) / block_size * block_size - tail.size());
  append(blocks, tail);
  return blocks;
}

template <class T, size_t count>
constexpr std::array<T, count> le_words(const u8* bytes) {
  std::array<T, count> words{};
  for (size_t i = 0; i < count; i++) words[i] = load_le<T>(bytes + i * sizeof(T));
  return words;
}

template <class T, size_t count>
constexpr std::array<T, count> be_words(const u8* bytes) {
  std::array<T, count> words{};
  for (size_t i = 0; i < count; i++) words[i] = load_be<T>(bytes + i * sizeof(T));
  return words;
}

template <class T, size_t count>
Bytes le_bytes(const std::array<T, count>& words) {
  Bytes bytes(count * sizeof(T));
  for (size_t i = 0; i < count; i++) store_le(&bytes[i * sizeof(T)], words[i]);
  return bytes;
}

template <class T, size_t count>
Bytes be_bytes(const std::array<T, count>& words) {
  Bytes bytes(count * sizeof(T));
  for (size_t i = 0; i < count; i++) store_be(&bytes[i * sizeof(T)], words[i]);
  return bytes;
}

// A message's length in bits, as most paddings end.
inline std::array<u64, 1> bit_length(ByteView message) { return {8 * u64{message.size()}}; }

}  // namespace warpminer
