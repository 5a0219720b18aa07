// A token bucket: so much at once, and so much more each second.
#pragma once

#include <algorithm>

namespace warpminer {

class Allowance {
 public:
  Allowance(double burst, double per_second) : burst_(burst), per_second_(per_second), left_(burst) {}

  // False, and nothing is taken, if there is not that much left.
  bool take(double amount, double now) {
    left_ = std::min(burst_, left_ + (now - last_) * per_second_);
    last_ = now;
    if (left_ < amount) return false;
    left_ -= amount;
    return true;
  }

 private:
  double burst_;
  double per_second_;
  double left_;
  double last_ = 0;
};

}  // namespace warpminer
