// What has been learnt of one pool. It outlives the connections, which act on it as soon as it changes.
#pragma once

#include <optional>
#include <set>
#include <string>

namespace warpminer {

struct PoolMemory {
  // Optional methods on which it has hung up.
  std::set<std::string, std::less<>> unwelcome;

  bool refuses_rate = false;  // it has answered a report of the rate with an error

  bool gives_verdicts = false;  // it has answered a share, which some dialects' pools never do
  bool is_known_mute = false;   // the log has said that it gives none

  // A higher difficulty holds for the running job too, as on yiimp.
  bool raises_at_once = false;

  double multiplier = 1;                   // of its difficulty: the user's, or else what it has shown
  std::optional<double> trial_multiplier;  // a lower one, at which one share is to be tried

  double difficulty = 0;  // the latest that it announced, which the job may not have yet
  bool acknowledged_suggestion = false;
  std::optional<double> suggestion_at_login;

  bool chain_has_our_hash = false;  // a node has shown a header that was mined with it

  size_t redirects = 0;  // as in PoolStatus
  std::string last_redirect;
};

}  // namespace warpminer
