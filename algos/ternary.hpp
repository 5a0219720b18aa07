// Trytes as text: '9' is 0, 'A' to 'M' are 1 to 13, and 'N' to 'Z' are -13 to -1.
#pragma once

#include "base/bytes.hpp"

namespace warpminer {

constexpr int tryte_value(u8 tryte) {
  if (tryte == '9') return 0;
  return tryte <= 'M' ? tryte - 'A' + 1 : tryte - 'Z' - 1;
}

// The weight of a hash. A tryte's last trit is its most significant.
constexpr u32 trailing_zero_trits(ByteView trytes) {
  u32 zeros = 0;
  for (size_t i = trytes.size(); i-- > 0; zeros += 3) {
    const int value = tryte_value(trytes[i]);
    if (value != 0) return zeros + u32(value >= -1 && value <= 1) + u32(value >= -4 && value <= 4);
  }
  return zeros;
}

}  // namespace warpminer
