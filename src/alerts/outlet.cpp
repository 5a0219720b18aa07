#include "src/alerts/outlet.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace warpminer {

// The oldest makes room, but not the one that is being tried, and a block only for other blocks.
void Outlet::add(Event event) {
  waiting_.push_back(std::move(event));
  if (waiting_.size() <= most_waiting) return;
  const auto is_no_block = [](const Event& other) { return other.kind != EventKind::block; };
  const auto spare = std::find_if(waiting_.begin() + 1, waiting_.end(), is_no_block);
  waiting_.erase(spare != waiting_.end() ? spare : waiting_.begin() + 1);
  lost_++;
  has_lost_any_ = true;
}

void Outlet::hurry() {
  setup_.first_retry.reset();
  next_try_ = 0;
}

void Outlet::step(double now) {
  if (attempt_) {
    if (std::optional<Delivery> delivery = attempt_->outcome()) settle(std::move(*delivery), now);
  }
  if (attempt_ || waiting_.empty() || now < next_try_) return;
  waiting_.front().undelivered += std::exchange(lost_, 0);
  try {
    attempt_ = setup_.begin(waiting_.front());
  } catch (const std::runtime_error& error) {
    settle({.failure = error.what(), .may_pass = true}, now);
  }
}

void Outlet::settle(Delivery delivery, double now) {
  constexpr double longest_asked_wait = 600;
  attempt_.reset();
  last_ = std::move(delivery);
  const bool has_failed = !last_->failure.empty();
  if (has_failed && last_->may_pass && setup_.first_retry && ++tries_ < most_tries) {
    next_try_ =
        now + std::max(std::ldexp(*setup_.first_retry, tries_ - 1), std::min(last_->retry_after, longest_asked_wait));
    return;
  }
  if (has_failed) lost_ += 1 + waiting_.front().undelivered;
  has_lost_any_ |= has_failed;
  waiting_.pop_front();
  tries_ = 0;
}

}  // namespace warpminer
