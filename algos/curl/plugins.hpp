// Curl-P's descriptors, for the code that knows it by name.
#pragma once

#include "algos/algorithm.hpp"

namespace warpminer::plugins {

// The message is a transaction.
extern const Algorithm curl;

// The same proof of work, of a transaction that has been absorbed: the message is the 243 trytes of that state. So each
// hash, the reference's too, is one permutation. It is not in the registry.
extern const Algorithm curl_midstate;

}  // namespace warpminer::plugins
