// The unit in which work is handed to a worker.
#pragma once

#include <functional>
#include <optional>

#include "src/audit/audit.hpp"

namespace warpminer {

struct Piece {
  Work work;  // its goal is what is wanted; an audited device searches for another
  NonceRange range;
  std::function<void(size_t device, const Hit& hit)> on_hit;  // verified, and meets work.goal
  std::function<void()> on_done;                              // every nonce was searched
  double cost = 1;  // of a hash, by its order. Whoever assigns the piece sets it
};

// The next piece, of at most so many nonces, or none for now. No nonce may be given twice.
using PieceSupply = std::function<std::optional<Piece>(u64 most)>;

// Walks through a range of nonces, even one of 2^64 values.
class NonceCursor {
 public:
  NonceCursor() = default;
  explicit NonceCursor(u64 first) : next_(first) {}

  [[nodiscard]] bool used_up() const { return used_up_; }

  NonceRange take(u64 last, u64 most) {
    const u64 after_next = last - next_;
    used_up_ = after_next < most;
    const NonceRange range{next_, used_up_ ? after_next + 1 : most};
    next_ += range.count;
    return range;
  }

 private:
  u64 next_ = 0;
  bool used_up_ = false;
};

}  // namespace warpminer
