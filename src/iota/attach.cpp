#include "src/iota/attach.hpp"

#include <algorithm>
#include <chrono>
#include <map>

#include "src/iota/transaction.hpp"

namespace warpminer::iota {
namespace {

// Nodes refuse a transaction whose time is not between its bounds.
void stamp(std::string& transaction) {
  constexpr u64 latest_time = 3812798742493;  // the most that 27 trits hold
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  field::attached_at.set(transaction, u64(now / std::chrono::milliseconds(1)));
  field::attached_after.set(transaction, u64{0});
  field::attached_before.set(transaction, latest_time);
}

}  // namespace

std::vector<std::string> attach(Scheduler& scheduler, const Bundle& bundle, const SearchOptions& options) {
  // Equal indices keep their order.
  std::multimap<std::int64_t, std::string, std::greater<>> by_index;
  for (const std::string& sent : bundle.transactions) by_index.emplace(field::index.number_in(sent), sent);

  std::vector<std::string> finished;
  std::string trunk = bundle.trunk;
  std::string_view branch = bundle.branch;
  for (auto& [index, transaction] : by_index) {
    field::trunk.set(transaction, trunk);
    field::branch.set(transaction, branch);
    if (field::tag.in(transaction).find_first_not_of('9') == std::string::npos) {
      field::tag.set(transaction, field::obsolete_tag.in(transaction));
    }
    stamp(transaction);

    std::optional<Solved> solved = scheduler.solve(transaction, options);
    if (!solved) return {};
    finished.push_back(std::move(solved->transaction));
    trunk = std::move(solved->hash);
    branch = bundle.trunk;
  }
  std::ranges::reverse(finished);
  return finished;
}

}  // namespace warpminer::iota
