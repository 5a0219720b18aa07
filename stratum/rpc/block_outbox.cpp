#include "stratum/rpc/block_outbox.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "base/text.hpp"

namespace warpminer {
namespace {

using Level = SourceMessage::Level;
using Outcome = Verdict::Outcome;

constexpr double silence_seconds = 3;   // after which a block is sent again
constexpr double sibling_seconds = 10;  // for which a block makes another on its parent needless
constexpr double overdue_seconds = 30;
constexpr size_t max_calls = 64;
constexpr size_t max_blocks = 1024;
constexpr size_t most_pool_blocks_an_hour = 100;

// A block that fails for hours must not fill the link.
double pause_at_age(double seconds) { return std::clamp(seconds / 20, 1.0, 30.0); }

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

// BIP 22's reasons for a fault in what the miner builds or hashes, and the words of coins that demand payments.
bool dooms_later_blocks(const Verdict& verdict) {
  if (verdict.refusal == Refusal::wrong_hash || verdict.refusal == Refusal::too_easy) return true;
  const std::string lower = lower_case(verdict.reason);
  return std::ranges::any_of(
      std::array{"-cb-", "coinbase", "payee", "founder", "masternode", "mrklroot", "witness", "decode"},
      [&](std::string_view word) { return has(lower, word); });
}

// Throws SessionEnd if it is a gateway's answer, or an error that says nothing of the block.
Verdict read_verdict(const BlockCall& call, const RpcReply& reply, const SessionContext& context) {
  const Json result = reply.result();
  const bool by_getwork = call.method == "getwork";
  if (!by_getwork && !reply.body.contains("id") && !reply.body.contains("error")) {
    throw SessionEnd(SessionEnd::Kind::busy,
                     fmt::format("the answer is not JSON-RPC ({})", context.quote(reply.body.dump())));
  }
  if (!reply.failed() && (result.is_null() || result.boolean() == true)) return {.outcome = Outcome::accepted};

  const std::string header = reply.header("x-reject-reason");
  const std::string reason = context.quote(header.empty() ? refusal_text(reply.body) : header);
  const Refusal refusal = classify_refusal(reason);
  const bool by_code = reply.has_error(rpc_error::cannot_decode) || reply.has_error(rpc_error::does_not_verify) ||
                       reply.has_error(rpc_error::bad_parameter);
  // getwork has no codes, and pprpcsb has one for most faults, which a gateway may use too.
  const bool by_words = (by_getwork || reply.has_error(rpc_error::bad_params)) &&
                        (refusal == Refusal::stale || refusal == Refusal::too_easy || refusal == Refusal::wrong_hash);
  if (reply.failed() ? !by_code && !by_words : !result.string() && !result.boolean()) {
    throw SessionEnd(SessionEnd::Kind::busy, fmt::format("the answer is no verdict ({})", reason));
  }
  // Nobody else has our nonces, so a duplicate is a block that arrived at an earlier try.
  if (reason == "duplicate") return {.outcome = Outcome::accepted};
  const bool too_late = refusal == Refusal::stale || reason == "bad-prevblk" || has(reason, "inconclusive");
  return {.outcome = too_late ? Outcome::stale : Outcome::refused, .reason = reason, .refusal = refusal};
}

}  // namespace

BlockOutbox::BlockOutbox(const SessionContext& context, BlockCaller caller, double now)
    : context_(context), caller_(std::move(caller)), store_(context.settings) {
  for (auto& [path, call] : store_.pending()) {
    blocks_.push_front({.path = std::move(path), .call = std::move(call), .found = now});
  }
}

BlockOutbox::~BlockOutbox() {
  for (Block& block : blocks_) {
    if (!block.share) continue;
    context_.judge({.share = std::move(*block.share),
                    .reason = block.path.empty() ? "the node did not answer"
                                                 : fmt::format("the block is kept in {}, and is sent at the next start",
                                                               printable(block.path.string(), 500))});
  }
}

bool BlockOutbox::has_room_for(const Job& job, double now) { return job.solo || may_save_another(now); }

bool BlockOutbox::may_save_another(double now) {
  while (!pool_blocks_.empty() && now > pool_blocks_.front() + 3600) pool_blocks_.pop_front();
  return pool_blocks_.size() < most_pool_blocks_an_hour;
}

void BlockOutbox::add(Share share, BlockCall call, double now) {
  const Job& job = *share.job;
  while (!solved_.empty() && now > solved_.front().second + sibling_seconds) solved_.pop_front();
  // A second block on the same parent could only compete with our first.
  if (job.solo && std::ranges::count(solved_, job.parent, &std::pair<Hash256, double>::first) != 0) {
    context_.judge({.share = std::move(share), .outcome = Outcome::stale, .reason = "this height is already solved"});
    return;
  }
  if (job.solo) solved_.emplace_back(job.parent, now);
  // Any server may give work by the other methods, and call each share a block.
  const bool is_whole = call.method == "submitblock";
  const bool is_saved = is_whole || may_save_another(now);
  if (is_saved && !is_whole) pool_blocks_.push_back(now);

  Block block{.call = std::move(call), .found = now};
  try {
    if (is_saved) {
      block.path = store_.save(block.call, job.height.value_or(0));
      context_.say(Level::notice, "Found a block, and saved it as " + printable(block.path.string(), 500));
    }
  } catch (const std::exception& error) {
    context_.say(Level::error, "Found a block, and sending it unsaved: " + printable(error.what(), 500));
  }
  block.share = std::move(share);
  blocks_.push_front(std::move(block));
  if (blocks_.size() <= max_blocks) return;
  if (std::optional<Share>& oldest = blocks_.back().share) {
    context_.judge({.share = std::move(*oldest), .reason = "too many blocks wait; it is sent at the next start"});
  }
  blocks_.pop_back();
}

BlockOutbox::News BlockOutbox::step(double now) {
  News news;
  blocks_.remove_if([&](Block& block) { return finish_tries(block, now, news); });
  start_tries(now);
  for (Block& block : blocks_) {
    if (!block.share || now < block.found + overdue_seconds || std::exchange(block.is_overdue, true)) continue;
    news.overdue =
        fmt::format("{} has given no verdict on a found block for {:g} s: check it, and any gateway before it",
                    context_.settings.address.host_and_port(), overdue_seconds);
  }
  return news;
}

// Those that have waited longest go first, and among new ones the newest.
void BlockOutbox::start_tries(double now) {
  size_t calls = 0;
  std::vector<Block*> due;
  for (Block& block : blocks_) {
    if (now >= block.due) due.push_back(&block);
    if (now >= block.due && block.tries.size() == 2) block.tries.pop_back();
    calls += block.tries.size();
  }
  std::ranges::stable_sort(due, {}, &Block::due);
  for (Block* block : due) {
    if (calls++ >= max_calls && (block->due != 0 || !block->share)) continue;
    if (!block->tries.empty()) note_failure(*block, "it is silent");
    const double pause = pause_at_age(now - block->found);
    try {
      block->tries.push_back({caller_(block->call), now});
      block->due = now + std::max(pause, silence_seconds);
    } catch (const SessionEnd& end) {
      note_failure(*block, end.what());
      block->due = now + pause;
    }
  }
}

// Firo calls every block a duplicate, even one that it rejects. Only its chain tells.
bool BlockOutbox::start_count(Block& block, const RpcReply& reply) {
  if (block.call.method != "pprpcsb" || !block.share || reply.result().string() != "duplicate") return false;
  block.count = caller_({.method = "getblockcount", .params = Json::array()});
  block.tries.clear();
  block.due = std::numeric_limits<double>::infinity();
  return true;
}

bool BlockOutbox::finish_count(Block& block, News& news) {
  std::optional<std::int64_t> height;
  try {
    const std::optional<RpcReply> reply = block.count->finish();
    if (!reply) return false;
    height = reply->result().integer();
  } catch (const SessionEnd& end) {
    context_.say(Level::debug, end.what());
  }
  Verdict verdict{.outcome = Outcome::accepted};
  if (height && u64(*height) < block.share->job->height) {
    verdict = {.outcome = Outcome::refused, .reason = "the node's chain did not grow by it: see its log"};
  }
  settle(block, std::move(verdict), news);
  return true;
}

bool BlockOutbox::finish_tries(Block& block, double now, News& news) {
  if (block.count) return finish_count(block, news);
  for (auto attempt = block.tries.begin(); attempt != block.tries.end();) {
    try {
      const std::optional<RpcReply> reply = attempt->call->finish();
      if (!reply) {
        ++attempt;
        continue;
      }
      if (start_count(block, *reply)) return false;
      Verdict verdict = read_verdict(block.call, *reply, context_);
      if (verdict.outcome == Outcome::stale && block.has_failed) {
        verdict.reason += ". An earlier try may have been taken, so check the wallet";
      }
      verdict.seconds = now - attempt->started;
      // The node may still be judging the earlier try.
      if (!verdict.reason.starts_with("duplicate-inconclusive") || attempt == block.tries.begin()) {
        settle(block, std::move(verdict), news);
        return true;
      }
    } catch (const SessionEnd& end) {
      note_failure(block, end.what());
      block.due = std::min(block.due, now + pause_at_age(now - block.found));
    }
    attempt = block.tries.erase(attempt);
  }
  return false;
}

void BlockOutbox::note_failure(Block& block, std::string_view cause) {
  context_.say(std::exchange(block.has_failed, true) ? Level::debug : Level::error,
               fmt::format("A found block will be sent again until the node answers: {}", cause));
}

void BlockOutbox::settle(Block& block, Verdict verdict, News& news) {
  news.answered = true;
  const Outcome outcome = verdict.outcome;
  const char* fate = outcome == Outcome::accepted ? "accepted" : outcome == Outcome::stale ? "stale" : "refused";
  if (!block.path.empty()) BlockStore::settle(block.path, fate);
  if (!block.share) {
    context_.say(Level::notice,
                 fmt::format("Block {}, found in an earlier run, was {}{}", printable(block.path.stem().string()), fate,
                             verdict.reason.empty() ? "" : fmt::format(" ({})", verdict.reason)));
    return;
  }
  const Job& job = *block.share->job;
  has_accepted_ |= outcome == Outcome::accepted;
  if (outcome != Outcome::accepted)
    std::erase_if(solved_, [&](const auto& solved) { return solved.first == job.parent; });
  if (outcome == Outcome::refused) {
    // Some nodes never give a reason. A block that reached one at the first try was neither late nor sent twice.
    const bool is_never_taken = verdict.reason.empty() && !block.has_failed && !has_accepted_;
    if (job.solo && (dooms_later_blocks(verdict) || is_never_taken)) {
      news.doomed = fmt::format(
          "the node at {} refused a block ({}), as it would every later one: check that its "
          "algorithm is {}{}, or mine this coin on a pool",
          context_.settings.address.host_and_port(), verdict.reason.empty() ? "no reason given" : verdict.reason,
          job.algorithm->name, job.lookalikes.empty() ? "" : " and not " + job.lookalikes);
    }
  }
  verdict.share = std::move(*block.share);
  verdict.from_pool = true;
  verdict.counts = outcome != Outcome::stale;
  context_.judge(std::move(verdict));
}

}  // namespace warpminer
