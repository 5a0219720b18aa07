// What this machine is called, and where the program may keep things on it.
#pragma once

#include <filesystem>
#include <string>

namespace warpminer {

std::string host_name();

// Whether the process has CAP_SYS_ADMIN, as root has. NVIDIA's driver asks that of whoever sets a card.
bool has_admin_rights();

// warpminer in $XDG_STATE_HOME or ~/.local/state. It may not exist yet, and is empty if there is no home folder.
std::filesystem::path state_folder();

// Likewise in $XDG_CACHE_HOME or ~/.cache, for what can be made again.
std::filesystem::path cache_folder();

// Empty if there is none.
std::filesystem::path home_folder();

}  // namespace warpminer
