#include "algos/verthash/data_file.hpp"

#include <bit>

#include "algos/primitives/keccak.hpp"

namespace warpminer::verthash {
namespace {

class FileMaker {
 public:
  FileMaker(std::span<u8> file, const std::function<bool(double)>& go_on, InstructionSet set)
      : total_(u32(file.size() / 32)), go_on_(go_on), graph_{file.data(), key(), std::bit_ceil(total_ + 1)} {
    using enum InstructionSet;
    append_ = set == avx512 ? simd_append<avx512> : set == avx2 ? simd_append<avx2> : simd_append<sse2>;
  }

  void make(u32 order) {
    append({.count = 1U << order});
    graph(order);
  }

 private:
  static std::array<u64, 4> key() {
    constexpr std::string_view words = "Verthash Proof-of-Space Datafile";
    return le_words<u64, 4>(sha3_256(Bytes(words.begin(), words.end())).data());
  }

  void append(const Row& row) {
    constexpr u32 nodes_between_reports = 1 << 16;
    if (is_stopped_) return;
    append_(graph_, row);
    graph_.made += row.count;
    if (graph_.made % nodes_between_reports < row.count) is_stopped_ = !go_on_(double(graph_.made) / total_);
  }

  void butterfly(u32 order) {
    const u32 width = 1U << order;
    for (u32 level = 1; level < 2 * order; level++) {
      const u32 last = graph_.made - width;
      const u32 distance = level < order ? order - level : level - order;
      append({.count = width, .parents = 2, .left = last, .right = last, .flip = 1U << distance});
    }
  }

  void graph(u32 order) {
    if (order == 1) return butterfly(1);
    const u32 half = 1U << (order - 1);
    const u32 sources = graph_.made - 2 * half;
    const auto copy = [&] { append({.count = half, .parents = 1, .left = graph_.made - half}); };
    append({.count = half, .parents = 2, .left = sources, .right = sources + half});
    butterfly(order - 1);
    for (int inner = 0; inner < 2; inner++) {
      copy();
      graph(order - 1);
    }
    copy();
    butterfly(order - 1);
    append({.count = 2 * half, .parents = 2, .left = graph_.made - half, .right = sources, .mask = half - 1});
  }

  u32 total_;
  const std::function<bool(double)>& go_on_;
  Graph graph_;
  void (*append_)(const Graph&, const Row&);
  bool is_stopped_ = false;
};

}  // namespace

void make_file(std::span<u8> file, const std::function<bool(double part)>& go_on, InstructionSet set) {
  u32 order = 1;
  while (file_bytes(order) < file.size()) order++;
  if (file_bytes(order) != file.size()) throw std::logic_error("no data file has this size");
  FileMaker(file, go_on, set).make(order);
}

}  // namespace warpminer::verthash
