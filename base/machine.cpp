#include "base/machine.hpp"

#include <linux/capability.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

namespace warpminer {
namespace {

std::filesystem::path folder_named_by(const char* variable) {
  const char* folder = std::getenv(variable);
  return folder != nullptr && *folder == '/' ? folder : "";
}

std::filesystem::path own_folder(const char* variable, const char* from_home) {
  if (const std::filesystem::path named = folder_named_by(variable); !named.empty()) return named / "warpminer";
  return home_folder().empty() ? "" : home_folder() / from_home / "warpminer";
}

}  // namespace

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

bool has_admin_rights() {
  __user_cap_header_struct header{.version = _LINUX_CAPABILITY_VERSION_3};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> sets{};
  syscall(SYS_capget, &header, sets.data());
  return (sets[CAP_TO_INDEX(CAP_SYS_ADMIN)].effective & CAP_TO_MASK(CAP_SYS_ADMIN)) != 0;
}

std::filesystem::path home_folder() { return folder_named_by("HOME"); }
std::filesystem::path state_folder() { return own_folder("XDG_STATE_HOME", ".local/state"); }
std::filesystem::path cache_folder() { return own_folder("XDG_CACHE_HOME", ".cache"); }

}  // namespace warpminer
