// Why a server said no. Error codes differ from pool to pool, so only the text counts.
#pragma once

#include <string>

#include "base/bytes.hpp"
#include "base/json.hpp"

namespace warpminer {

// True if the reply's result is true and it has no error.
bool is_approval(const Json& reply);

// The reason in a reply, in whichever of the usual places it is. Empty if there is none. It is not yet printable.
std::string refusal_text(const Json& reply);

enum class Refusal : u8 { stale, duplicate, too_easy, bad_time, not_logged_in, other };

Refusal classify_refusal(std::string_view text);

}  // namespace warpminer
