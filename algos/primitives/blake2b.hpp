// BLAKE2b (RFC 7693), with no key and a 32-byte digest.
#pragma once

#include "base/bytes.hpp"

namespace warpminer {

Bytes blake2b_256(ByteView message);

}  // namespace warpminer
