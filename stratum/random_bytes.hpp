// Extranonces that no other rig has.
#pragma once

#include <random>

#include "base/bytes.hpp"

namespace warpminer {

inline Bytes random_bytes(size_t size) {
  std::random_device source;
  Bytes bytes(size);
  for (u8& byte : bytes) byte = u8(source());
  return bytes;
}

}  // namespace warpminer
