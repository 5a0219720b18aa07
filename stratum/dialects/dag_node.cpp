#include "stratum/dialects/dag_node.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace warpminer {
namespace {

// Ethereum's nodes have no long poll. The others have, but forget our header whenever any caller gets a new template.
constexpr double seconds_between_fetches = 0.5;

}  // namespace

DagNode::DagNode(Network& network, const SessionContext& context)
    : network_(network),
      context_(context),
      asker_(network, context, context.settings.address, RpcClient::template_reply_bytes) {}

void DagNode::ask(std::string_view method, Json params, OnReply on_reply) {
  questions_.push_back({method, std::move(params), std::move(on_reply)});
}

void DagNode::keep_asking(std::string_view method, Json params, OnReply on_reply) {
  ask(method, std::move(params), std::move(on_reply));
  repeated_.push_back(questions_.back());
}

void DagNode::fetch_work_by(std::string method, Json params) {
  poller_.emplace(network_, context_, std::move(method), std::move(params), RpcClient::template_reply_bytes);
}

SessionEnd DagNode::failure(SessionEnd::Kind kind, std::string_view rest) const {
  return {kind, fmt::format("the node at {} {}", settings().address.host_and_port(), rest)};
}

void DagNode::step(double now) {
  if (!questions_.empty()) step_questions();
  if (!questions_.empty() || !poller_) return;
  repeat_questions(now);
  if (const auto fetched = poller_->step(now)) {
    take_work(fetched->reply, *poller_);
    poller_->fetch_within(seconds_between_fetches, now);
  }
}

void DagNode::step_questions() {
  if (const std::optional<RpcReply> reply = asker_.finish()) {
    questions_.front().on_reply(*reply);
    questions_.pop_front();
  }
  if (!questions_.empty() && !asker_.running()) asker_.start(questions_.front().method, questions_.front().params);
}

// A sound node also syncs for a moment now and then, or is slow to answer.
void DagNode::repeat_questions(double now) {
  constexpr int most_bad_answers = 3;
  if (repeated_.empty()) return;
  Question& question = repeated_.front();
  const double pause = std::clamp(settings().scantime, 1.0, 60.0) / double(repeated_.size());
  if (!next_repeat_) next_repeat_ = now + pause;
  if (now < *next_repeat_) return;
  if (!asker_.running()) asker_.start(question.method, question.params);
  try {
    const std::optional<RpcReply> reply = asker_.finish();
    if (!reply) return;
    question.on_reply(*reply);
    question.bad_answers = 0;
  } catch (const SessionEnd&) {
    if (++question.bad_answers == most_bad_answers) throw;
  }
  std::ranges::rotate(repeated_, repeated_.begin() + 1);
  next_repeat_.reset();
}

void DagNode::take_work(const RpcReply& reply, WorkPoller& poller) {
  std::shared_ptr<DagJob> job;
  try {
    job = read_work(reply, poller);
  } catch (const Malformed& error) {
    throw failure(SessionEnd::Kind::failed, fmt::format("gives work that cannot be mined, as {}: check that its "
                                                        "algorithm is {}",
                                                        error.what(), settings().algorithm->name));
  }
  job->network_rate = poller.network_rate();
  if (latest_ && job->identity == latest_->identity && job->network_rate == latest_->network_rate) return;
  if (!latest_ || job->parent != latest_->parent) poller.restart_long_poll();
  job->network_target = job->target;
  job->solo = job->clean = true;
  job->pool = context_.id;
  job->session = session_;
  job->generation = latest_ ? latest_->generation + 1 : 0;
  latest_ = job;
  context_.announce(job);
}

}  // namespace warpminer
