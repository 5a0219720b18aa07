#include "src/commands/version.hpp"

#include <fmt/core.h>

#include "cuda/devices.hpp"

namespace warpminer {

std::string version_text() {
  constexpr const char* commit =
#include "commit.inc"
      ;
  const std::optional<CudaBuild> cuda = cuda_build();
  return fmt::format("warpminer " WARPMINER_VERSION "\ncommit {}\n{}\n", commit, cuda ? to_string(*cuda) : "no CUDA");
}

}  // namespace warpminer
