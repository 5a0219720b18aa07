// From a message to the state that its last permutation starts from, which is all that a search needs of it.
#pragma once

#include "algos/primitives/curl.hpp"

namespace warpminer::curl {

// Tryte text, a whole number of blocks. This takes a tenth of the time of the plain hash().
State absorb_trytes(ByteView trytes);

// A Chrysalis message, whose last eight bytes are the nonce.
State absorb_chrysalis(ByteView message);

}  // namespace warpminer::curl
