// The text of --version.
#pragma once

#include <string>

namespace warpminer {

std::string version_text();

}  // namespace warpminer
