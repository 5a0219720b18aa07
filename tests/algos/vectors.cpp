#include "tests/algos/vectors.hpp"

#include <filesystem>

namespace warpminer {

std::vector<const Algorithm*> algorithms_without_datasets() {
  std::vector algorithms(all_algorithms().begin(), all_algorithms().end());
  std::erase_if(algorithms, [](const Algorithm* algorithm) { return algorithm->dataset.has_value(); });
  return algorithms;
}

Json vectors_of(const Algorithm& algorithm) {
  const auto file_of = [](const Algorithm& owner) { return "tests/data/vectors/" + std::string(owner.name) + ".json"; };
  std::string file = file_of(algorithm);
  for (const Algorithm* other : algorithms_without_datasets()) {
    if (other->known_answer.digest == algorithm.known_answer.digest && !std::filesystem::exists(file))
      file = file_of(*other);
  }
  return Json::parse_file(file);
}

std::vector<Json> cases_of(const Algorithm& algorithm) {
  const Json file = vectors_of(algorithm);
  std::vector<Json> cases = file["vectors"].items();
  for (const Json& block : file["real"].items()) cases.push_back(block);
  return cases;
}

}  // namespace warpminer
