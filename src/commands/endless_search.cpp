#include "src/commands/endless_search.hpp"

#include "src/worker/known_answer.hpp"

namespace warpminer {

Search endless_search(const Algorithm& algorithm) {
  Work work = usual_work(algorithm);
  work.goal = goal_with_probability(algorithm.layout.goal, 0);
  const auto supply = [work, nonces = NonceCursor()](u64 most) mutable {
    if (nonces.used_up()) {
      nonces = {};
      store_le(work.message.data(), load_le<u32>(work.message.data()) + 1);
    }
    return Piece{work, nonces.take(last_nonce(work.nonce), most)};
  };
  return {.supply = supply, .epoch = work.epoch};
}

}  // namespace warpminer
