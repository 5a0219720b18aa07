// The output script that pays an address.
#pragma once

#include "base/bytes.hpp"
#include "base/json.hpp"

namespace warpminer {

constexpr std::string_view base58_digits = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";

// From the node's result for validateaddress. Throws std::invalid_argument, with the cause, unless the reward is sure
// to reach the address.
Bytes payout_script(std::string_view address, const Json& validation);

}  // namespace warpminer
