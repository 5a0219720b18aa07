// The shares of one connection, from their finding to their verdict. Each gets one, at the latest from the destructor.
#pragma once

#include "stratum/client/dialect.hpp"

namespace warpminer {

class ShareTraffic {
 public:
  static constexpr size_t max_waiting = 1024;

  // NOMP cuts a miner that sends over 10,240 bytes between two of its reads. No share is started past this many.
  static constexpr u64 max_unread_bytes = 8192;

  ShareTraffic(Conversation& talk, const Dialect& dialect) : talk_(talk), dialect_(dialect) {}
  ShareTraffic(const ShareTraffic&) = delete;
  ShareTraffic& operator=(const ShareTraffic&) = delete;
  ~ShareTraffic();

  void add(Share share, double now);

  // False if it answers no share.
  bool take_reply(u64 id, const Json& reply, double now);

  // Passes the verdicts on, and sends what there is room for. What came with a verdict may explain it, so this waits
  // until all that has arrived is read.
  void settle(double now);

  // Gives up on the shares that were sent before this time. Returns when the last of them was, if it was owed a
  // verdict.
  std::optional<double> expire(double sent_before, double now);

  [[nodiscard]] size_t size() const { return blocks_.size() + waiting_.size() + sent_.size(); }

 private:
  struct Sent {
    Share share;
    double time = 0;
    u64 end = 0;  // of its line, in all that was sent
  };

  [[nodiscard]] bool is_owed_verdicts() const;
  [[nodiscard]] bool has_room() const;
  void pass_verdicts_on();
  void send_waiting(double now);

  Conversation& talk_;
  const Dialect& dialect_;
  std::deque<Share> blocks_;  // they go first
  std::deque<Share> waiting_;
  std::map<u64, Sent> sent_;  // by id
  u64 read_bytes_ = 0;
  std::vector<Verdict> verdicts_;
  size_t overdue_ = 0;  // given up on, but their replies may still come
};

}  // namespace warpminer
