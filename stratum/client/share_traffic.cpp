#include "stratum/client/share_traffic.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace warpminer {

using Outcome = Verdict::Outcome;

ShareTraffic::~ShareTraffic() {
  pass_verdicts_on();
  for (auto& [id, sent] : sent_) {
    talk_.context.judge({.share = std::move(sent.share),
                         .reason = "the connection ended before the pool answered",
                         .counts = is_owed_verdicts()});
  }
  for (std::deque<Share>* queue : {&blocks_, &waiting_}) {
    for (Share& share : *queue) talk_.context.judge(orphaned(std::move(share)));
  }
}

bool ShareTraffic::is_owed_verdicts() const {
  return !dialect_.may_give_no_verdicts() || talk_.context.memory.gives_verdicts;
}

void ShareTraffic::add(Share share, double now) {
  std::deque<Share>& queue = share.is_block() ? blocks_ : waiting_;
  if (queue.size() >= max_waiting) {
    talk_.context.judge({.share = std::move(share), .reason = "too many shares are waiting for the pool's answer"});
    return;
  }
  queue.push_back(std::move(share));
  send_waiting(now);
}

// Only a verdict shows how far the pool has read.
bool ShareTraffic::has_room() const {
  if (!is_owed_verdicts()) return sent_.size() < max_waiting;
  return sent_.empty() || talk_.total_bytes() - read_bytes_ < max_unread_bytes;
}

void ShareTraffic::send_waiting(double now) {
  for (std::deque<Share>* queue : {&blocks_, &waiting_}) {
    for (; !queue->empty(); queue->pop_front()) {
      Share& share = queue->front();
      if (const std::string_view objection = talk_.feed.objection_to(share); !objection.empty()) {
        talk_.context.judge({.share = std::move(share), .outcome = Outcome::stale, .reason = std::string(objection)});
      } else if (has_room()) {
        const u64 id = talk_.send(dialect_.submit(share, talk_));
        sent_[id] = {std::move(share), now, talk_.total_bytes()};
      } else {
        break;
      }
    }
  }
}

bool ShareTraffic::take_reply(u64 id, const Json& reply, double now) {
  const auto answered = sent_.extract(id);
  if (!answered && (id == 0 || overdue_ == 0)) return false;
  // A pool that gives none may still report an error.
  talk_.context.memory.gives_verdicts |= reply.contains("result");
  if (!answered) {
    overdue_--;
    return true;
  }
  Sent& sent = answered.mapped();
  read_bytes_ = std::max(read_bytes_, sent.end);
  Verdict& verdict = verdicts_.emplace_back(Verdict{
      .share = std::move(sent.share), .outcome = Outcome::accepted, .from_pool = true, .seconds = now - sent.time});
  if (!dialect_.approves(reply)) {
    const std::string text = refusal_text(reply);
    verdict.outcome = Outcome::refused;
    verdict.reason = talk_.context.quote(text);
    verdict.refusal = classify_refusal(text, reply);
  }
  return true;
}

void ShareTraffic::pass_verdicts_on() {
  for (Verdict& verdict : std::exchange(verdicts_, {})) {
    talk_.feed.review(verdict);
    talk_.context.judge(std::move(verdict));
  }
}

void ShareTraffic::settle(double now) {
  pass_verdicts_on();
  send_waiting(now);
}

std::optional<double> ShareTraffic::expire(double sent_before, double now) {
  const bool was_owed = is_owed_verdicts();
  std::optional<double> last;
  for (; !sent_.empty() && sent_.begin()->second.time < sent_before; sent_.erase(sent_.begin())) {
    Sent& sent = sent_.begin()->second;
    if (was_owed) {
      last = sent.time;
    } else if (!std::exchange(talk_.context.memory.is_known_mute, true)) {
      talk_.context.say(
          SourceMessage::Level::warning,
          "The pool gives no verdicts, so its shares count as unanswered: see on its page whether it pays");
    }
    read_bytes_ = std::max(read_bytes_, sent.end);
    overdue_++;
    talk_.context.judge({.share = std::move(sent.share),
                         .reason = was_owed ? fmt::format("the pool did not answer within {:g} s", now - sent_before)
                                            : "this pool gives no verdicts",
                         .seconds = now - sent.time,
                         .counts = was_owed});
  }
  return last;
}

}  // namespace warpminer
