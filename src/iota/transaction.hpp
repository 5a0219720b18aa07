// The fields of an IOTA transaction, which is 2673 trytes of text.
#pragma once

#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace warpminer::iota {

constexpr size_t transaction_trytes = 2673;
constexpr size_t hash_trytes = 81;
constexpr int highest_weight = 243;

struct Field {
  size_t offset;
  size_t size;

  [[nodiscard]] std::string_view in(std::string_view transaction) const { return transaction.substr(offset, size); }
  [[nodiscard]] std::int64_t number_in(std::string_view transaction) const;

  void set(std::string& transaction, std::string_view trytes) const { transaction.replace(offset, size, trytes); }
  void set(std::string& transaction, u64 number) const;
};

namespace field {
constexpr Field obsolete_tag{2295, 27};
constexpr Field index{2331, 9};
constexpr Field trunk{2430, 81};
constexpr Field branch{2511, 81};
constexpr Field tag{2592, 27};
constexpr Field attached_at{2619, 9};
constexpr Field attached_after{2628, 9};
constexpr Field attached_before{2637, 9};
constexpr Field nonce{2646, 27};
}  // namespace field

// Whether the text is exactly `size` trytes, in upper case.
bool is_trytes(std::string_view text, size_t size);

inline ByteView bytes_of(std::string_view text) { return {reinterpret_cast<const u8*>(text.data()), text.size()}; }
inline std::string text_of(ByteView bytes) { return {bytes.begin(), bytes.end()}; }

}  // namespace warpminer::iota
