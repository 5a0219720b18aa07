#include "algos/chains/chains.hpp"

#include <algorithm>
#include <deque>

#include "algos/catalogue.hpp"
#include "algos/chains/recipe.hpp"
#include "base/text.hpp"

namespace warpminer {
namespace {

#include "chains.inc"

std::vector<std::string_view> split_at(char separator, std::string_view text) {
  std::vector<std::string_view> parts;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find(separator, start), text.size());
    parts.push_back(trimmed(text.substr(start, end - start)));
    start = end + 1;
  }
  return parts;
}

Mined mined_named(std::string_view name) {
  for (u8 value = 0; value <= u8(Mined::no_more); value++) {
    if (name_of(Mined(value)) == name) return Mined(value);
  }
  throw std::logic_error("chains.txt: no algorithm is mined " + std::string(name));
}

// The descriptor points into it, so it never moves.
class Chain {
 public:
  Chain(std::string_view row, const chains::Runs& runs, const KnownAnswer& known) : Chain(cells_of(row), runs, known) {}
  Chain(const Chain&) = delete;
  Chain& operator=(const Chain&) = delete;

  [[nodiscard]] const Algorithm& algorithm() const { return algorithm_; }

 private:
  struct Cells {
    std::string_view name, aliases, coins, used_by, mined, scale, coinbase, stages;
  };

  static Cells cells_of(std::string_view row) {
    const std::vector<std::string_view> cells = split_at('|', row);
    if (cells.size() != 8 || (cells[6] != "single" && cells[6] != "double")) {
      throw std::logic_error("chains.txt: this row does not fit the columns: " + std::string(row));
    }
    return {cells[0], cells[1], cells[2], cells[3], cells[4], cells[5], cells[6], cells[7]};
  }

  Chain(const Cells& cells, const chains::Runs& runs, const KnownAnswer& known) : recipe_(cells.stages, runs) {
    const auto plan_of = [this](ByteView header) { return recipe_.plan_for(header); };
    const Bytes usual_header = recipe_.in_usual_order(from_hex(known.input).value());
    const double usual_clocks = chains::clocks_of(plan_of(usual_header));
    description_ = recipe_.description(usual_header);
    listing_ = {cells.name, mined_named(cells.mined), split_at(' ', cells.coins), "0.5 GB", usual_clocks};
    algorithm_ = {
        .name = cells.name,
        .aliases = split_at(' ', cells.aliases),
        .description = description_,
        .used_by = cells.used_by.empty() ? "no coin that a pool lists" : cells.used_by,
        .pool = {.difficulty_scale = u32(std::stoul(std::string(cells.scale))),
                 .coinbase_hash = cells.coinbase == "single" ? single_sha256 : double_sha256},
        .reference = [=](ByteView header) { return stages::reference(plan_of(header), header); },
        .has_many_paths = recipe_.has_many_paths(),
        .known_answer = known,
        .listing = &listing_,
        .cpu = [=](InstructionSet set) { return stages::cpu_searcher(plan_of, set); },
        .cuda = WARPMINER_IF_CUDA([=](const CudaSetup& setup) { return stages::cuda_searcher(plan_of, setup); }),
    };
    if (recipe_.order_for(usual_header).empty()) return;
    const auto order_of = [=, this](ByteView header) {
      return StageOrder{recipe_.order_for(header), chains::clocks_of(plan_of(header)) / usual_clocks};
    };
    algorithm_.orders = {order_of, usual_header};
  }

  chains::Recipe recipe_;
  std::string description_;
  Listing listing_;
  Algorithm algorithm_;
};

struct Table {
  std::deque<Chain> chains;
  std::vector<const Algorithm*> algorithms;

  Table() {
    chains::Runs runs;
    for (const std::string_view line : split_at('\n', table)) {
      if (line.empty() || line.starts_with('#')) continue;
      if (const std::vector<std::string_view> sides = split_at('=', line); sides.size() == 2) {
        runs[sides[0]] = sides[1];
      } else {
        algorithms.push_back(&chains.emplace_back(line, runs, known_answers[chains.size()]).algorithm());
      }
    }
  }
};

}  // namespace

std::span<const Algorithm* const> chain_algorithms() {
  static const Table all;
  return all.algorithms;
}

}  // namespace warpminer
