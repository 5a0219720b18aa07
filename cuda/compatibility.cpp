#include "cuda/compatibility.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace warpminer {
namespace {

constexpr int cuda_12 = 12000;
constexpr int cuda_13 = 13000;

std::string dotted(int version) { return fmt::format("{}.{}", version / 1000, version % 1000 / 10); }

}  // namespace

std::string to_string(const CudaBuild& build) {
  std::string text = fmt::format("CUDA {} with", dotted(build.version));
  for (const int architecture : build.machine_code) text += fmt::format(" sm_{}", architecture);
  for (const int architecture : build.ptx) text += fmt::format(" compute_{}", architecture);
  return text;
}

std::string old_driver_message(const CudaBuild& build, int driver_version) {
  // Machine code runs on any driver of the toolkit's major version.
  const int needed = build.version / 1000 * 1000;
  const char* release = needed == cuda_13 ? " (driver 580)" : needed == cuda_12 ? " (driver 525)" : "";
  return fmt::format("the NVIDIA driver supports CUDA {} and this build needs {}{}: update the driver{}",
                     dotted(driver_version), dotted(needed), release,
                     driver_version >= cuda_12 && driver_version < cuda_13 ? ", or use the cuda12 package" : "");
}

std::string why_unusable(const CudaBuild& build, int architecture, int driver_version) {
  const auto not_later = [&](int built) { return built <= architecture; };
  const auto runs_as_it_is = [&](int built) { return not_later(built) && built / 10 == architecture / 10; };
  if (std::ranges::any_of(build.machine_code, runs_as_it_is)) return "";
  const bool has_ptx = std::ranges::any_of(build.ptx, not_later);
  if (has_ptx && driver_version >= build.version) return "";

  const std::string found = fmt::format("the card is sm_{} and this build is {}", architecture, to_string(build));
  if (has_ptx) {
    return fmt::format("{}. To compile for the card, the driver must support CUDA {}, not {}: update the driver", found,
                       dotted(build.version), dotted(driver_version));
  }
  constexpr int oldest_packaged = 61;
  constexpr int oldest_of_cuda_13 = 75;
  if (architecture < oldest_packaged) {
    return fmt::format("{}: use a newer card; the packages start at sm_61 (GTX 10)", found);
  }
  return fmt::format("{}: use the {} package, or build for this card", found,
                     architecture < oldest_of_cuda_13 ? "cuda12" : "cuda13");
}

}  // namespace warpminer
