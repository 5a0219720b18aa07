// Gets found blocks to their node. Each is written to disk, and then tried on its own until the node gives a verdict,
// in this run or a later one. It touches no socket and reads no clock.
#pragma once

#include <deque>
#include <list>

#include "stratum/rpc/block_store.hpp"
#include "stratum/rpc/rpc_reply.hpp"
#include "stratum/session.hpp"

namespace warpminer {

// Starts a call. Throws SessionEnd.
using BlockCaller = std::function<std::unique_ptr<RpcCall>(const BlockCall&)>;

class BlockOutbox {
 public:
  struct News {
    bool answered = false;               // so there is probably new work
    std::optional<std::string> overdue;  // a block has gone without a verdict for long
    std::optional<std::string> doomed;   // why the node will refuse every later block too
  };

  // Takes up the blocks that an earlier run left pending.
  BlockOutbox(const SessionContext& context, BlockCaller caller, double now);
  ~BlockOutbox();

  // A pool that calls every share a block must not fill the disk. The rest go as shares.
  [[nodiscard]] bool has_room_for(const Job& job, double now);

  void add(Share share, BlockCall call, double now);
  News step(double now);

  [[nodiscard]] size_t size() const { return blocks_.size(); }

 private:
  bool may_save_another(double now);
  struct Try {
    std::unique_ptr<RpcCall> call;
    double started = 0;
  };
  struct Block {
    std::optional<Share> share;  // none if it is from an earlier run
    std::filesystem::path path;
    BlockCall call;
    double found = 0;
    double due = 0;
    std::vector<Try> tries;          // one that is waited for, in case the node is only slow, and the latest
    std::unique_ptr<RpcCall> count;  // of the node's blocks, in their place, where its answer proves nothing
    bool has_failed = false;
    bool is_overdue = false;
  };

  void start_tries(double now);
  bool start_count(Block& block, const RpcReply& reply);  // false if the reply needs none
  bool finish_count(Block& block, News& news);
  bool finish_tries(Block& block, double now, News& news);  // true once it has its verdict
  void note_failure(Block& block, std::string_view cause);
  void settle(Block& block, Verdict verdict, News& news);

  const SessionContext& context_;
  BlockCaller caller_;
  BlockStore store_;
  std::list<Block> blocks_;  // the newest first
  bool has_accepted_ = false;
  std::deque<std::pair<Hash256, double>> solved_;  // parents, and when each last got a block
  std::deque<double> pool_blocks_;                 // when those of the last hour were found
};

}  // namespace warpminer
