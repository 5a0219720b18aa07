// Byte strings, their hex form, and integers stored in them.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpminer {

using u8 = std::uint8_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

using Bytes = std::vector<u8>;
using ByteView = std::span<const u8>;

// Lower case, byte 0 first.
std::string to_hex(ByteView bytes);

// Takes either case. Empty if the length is odd or a character is no hex digit.
std::optional<Bytes> from_hex(std::string_view text);

template <std::unsigned_integral T>
constexpr T load_le(const u8* bytes) {
  T value = 0;
  for (size_t i = 0; i < sizeof(T); i++) value |= T(T{bytes[i]} << 8 * i);
  return value;
}

template <std::unsigned_integral T>
constexpr T load_be(const u8* bytes) {
  T value = 0;
  for (size_t i = 0; i < sizeof(T); i++) value = T(value << 8 | bytes[i]);
  return value;
}

template <std::unsigned_integral T>
constexpr void store_le(u8* bytes, T value) {
  for (size_t i = 0; i < sizeof(T); i++) bytes[i] = u8(value >> 8 * i);
}

template <std::unsigned_integral T>
constexpr void store_be(u8* bytes, T value) {
  for (size_t i = 0; i < sizeof(T); i++) bytes[sizeof(T) - 1 - i] = u8(value >> 8 * i);
}

inline void append(Bytes& to, ByteView tail) { to.insert(to.end(), tail.begin(), tail.end()); }

}  // namespace warpminer
