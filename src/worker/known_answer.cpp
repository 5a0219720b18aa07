#include "src/worker/known_answer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "algos/ternary.hpp"

namespace warpminer {
namespace {

// Half of the nonces are hits, so a path that a few of them take cannot be wrong unnoticed.
void check_many_paths(const Algorithm& algorithm, Searcher& searcher) {
  Work work = usual_work(algorithm);
  work.goal = goal_with_probability(algorithm.layout.goal, 0.5);
  constexpr u64 count = 128;
  std::vector<u64> found;
  for (u64 first = 0; first < count; first += searcher.limits().most) {
    searcher.submit(work, {first, std::min(count - first, searcher.limits().most)});
    std::ranges::copy(searcher.collect().nonces, std::back_inserter(found));
  }
  std::vector<u64> right;
  for (u64 nonce = 0; nonce < count; nonce++) {
    if (meets(algorithm.hash(work, nonce), work.goal)) right.push_back(nonce);
  }
  if (!std::ranges::is_permutation(found, right)) {
    throw std::runtime_error("self-test failed: its hashes differ from the CPU's");
  }
}

}  // namespace

Work known_work(const Algorithm& algorithm) {
  Work work{.message = algorithm.layout.parse(algorithm.known_answer.input), .height = algorithm.known_answer.height};
  if (algorithm.dataset) work.epoch = algorithm.dataset->epoch(work.height);
  work.nonce = algorithm.layout.nonce_fields_in(work.message.size()).front();
  const std::string_view digest = algorithm.known_answer.digest;
  if (algorithm.layout.goal == GoalKind::weight) {
    work.goal = Weight{trailing_zero_trits(Digest(digest.begin(), digest.end()))};
  } else {
    work.goal = Target::from_digest(algorithm.layout.notation->parse_digest(digest));
  }
  return work;
}

Work usual_work(const Algorithm& algorithm) {
  Work work = known_work(algorithm);
  if (algorithm.orders) work.message = algorithm.orders->usual_message;
  return work;
}

void check_reference(const Algorithm& algorithm, ByteView cache) {
  const KnownAnswer& known = algorithm.known_answer;
  const auto compare = [&](std::string_view what, std::string_view right, std::string_view found) {
    if (found == right) return;
    throw std::runtime_error(
        fmt::format("self-test failed: the {} of {} is {}, and came out as {}", what, known.source, right, found));
  };
  const Hit hit = algorithm.evaluate(known_work(algorithm), known.nonce, cache);
  compare("digest", known.digest, algorithm.layout.notation->format(hit.digest));
  compare("proof", known.proof, to_hex(hit.proof));
}

void check_searcher(const Algorithm& algorithm, Searcher& searcher, ByteView cache) {
  const KnownAnswer& known = algorithm.known_answer;
  const Work work = known_work(algorithm);
  const BatchLimits limits = searcher.limits();

  // The nonce lies well inside the range, and so in no special lane or thread.
  const u64 fewest = algorithm.dataset ? 8 : 64;  // a core takes milliseconds for each
  const u64 count = std::min(std::clamp<u64>(limits.granularity, fewest, 1 << 16), limits.most);
  const u64 first = std::min(known.nonce - std::min(known.nonce, count * 5 / 7), last_nonce(work.nonce) - (count - 1));
  searcher.submit(work, {first, count});
  const Hits hits = searcher.collect();

  if (std::ranges::count(hits.nonces, known.nonce) != 1) {
    throw std::runtime_error(fmt::format("self-test failed: the nonce of {} was not found", known.source));
  }
  for (const u64 nonce : hits.nonces) {
    if (nonce - first >= count || !meets(algorithm.evaluate(work, nonce, cache).digest, as_searched(work.goal))) {
      throw std::runtime_error(fmt::format("self-test failed: nonce {:08x} was reported and is no hit", nonce));
    }
  }
  if (algorithm.has_many_paths) check_many_paths(algorithm, searcher);
}

// Searchers tell no digests. But one that finds a nonce at its digest's top word, and not at one less, has that word.
void check_searcher_on(const Algorithm& algorithm, Searcher& searcher, const Work& work, ByteView cache) {
  const Work known = known_work(algorithm);
  if (work.message == known.message && work.height == known.height && work.epoch == known.epoch) {
    return check_searcher(algorithm, searcher, cache);
  }

  const NonceRange range{0, std::min<u64>(4, searcher.limits().most)};
  std::vector<u32> top_words;
  for (u64 nonce = 0; nonce < range.count; nonce++) {
    top_words.push_back(Target::from_digest(algorithm.evaluate(work, nonce, cache).digest).top_word());
  }
  Work trial = work;
  for (const u32 most : {top_words.back(), top_words.back() - 1}) {
    trial.goal = Target::with_top_word(most);
    searcher.submit(trial, range);
    std::vector<u64> right;
    for (u64 nonce = 0; nonce < range.count; nonce++) {
      if (top_words[nonce] <= most) right.push_back(nonce);
    }
    if (!std::ranges::is_permutation(searcher.collect().nonces, right)) {
      throw std::runtime_error("self-test failed: its hashes differ from the CPU's");
    }
  }
}

}  // namespace warpminer
