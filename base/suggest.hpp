// The name that a mistyped one was meant to be.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace warpminer {

// The known name that is fewest edits away, ignoring case, or empty if none is near. The first wins a tie.
std::string_view nearest_name(std::string_view typed, std::span<const std::string_view> known);

// " (did you mean PREFIXname?)", or empty.
std::string did_you_mean(std::string_view typed, std::span<const std::string_view> known, std::string_view prefix = "");

}  // namespace warpminer
