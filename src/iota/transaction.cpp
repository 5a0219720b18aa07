#include "src/iota/transaction.hpp"

#include <algorithm>

#include "algos/primitives/curl.hpp"
#include "algos/ternary.hpp"

namespace warpminer::iota {

std::int64_t Field::number_in(std::string_view transaction) const {
  std::int64_t number = 0;
  for (size_t i = size; i-- > 0;) number = 27 * number + tryte_value(transaction[offset + i]);
  return number;
}

void Field::set(std::string& transaction, u64 number) const {
  Bytes trytes(size);
  curl::write_trytes(trytes, number);
  set(transaction, text_of(trytes));
}

bool is_trytes(std::string_view text, size_t size) {
  return text.size() == size && std::ranges::all_of(text, [](char c) { return c == '9' || (c >= 'A' && c <= 'Z'); });
}

}  // namespace warpminer::iota
