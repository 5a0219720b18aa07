#include "algos/primitives/lyra2.hpp"

namespace warpminer {

Bytes lyra2_re(ByteView input) { return le_bytes(lyra2::hash<lyra2::re>(le_words<u64, 4>(input.data()))); }
Bytes lyra2_v2(ByteView input) { return le_bytes(lyra2::hash<lyra2::v2>(le_words<u64, 4>(input.data()))); }
Bytes lyra2_v3(ByteView input) { return le_bytes(lyra2::hash<lyra2::v3>(le_words<u64, 4>(input.data()))); }
Bytes lyra2_z(ByteView input) { return le_bytes(lyra2::hash<lyra2::z>(le_words<u64, 4>(input.data()))); }

}  // namespace warpminer
