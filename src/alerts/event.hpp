// The one list of events, and how each is put to a receiver and to a hook.
#pragma once

#include <ctime>
#include <optional>
#include <string>
#include <vector>

#include "base/bytes.hpp"

namespace warpminer {

enum class EventKind : u8 {
  card_failed,
  card_missing,
  card_unstable,
  card_hot,
  card_slow,
  dataset_too_large,
  dataset_spoiled,
  on_backup,
  no_work,
  refusals,
  redirect,
  block,
  block_lost,
  recovered,
  summary,
  ended,
  test,
};

std::string_view name_of(EventKind kind);

// Any text in it may be a pool's.
struct Event {
  EventKind kind = EventKind::test;
  std::string message;
  std::string device;  // its label
  std::string pci;
  std::string pool;                  // its name
  std::optional<EventKind> trouble;  // from which it has recovered
  u64 held_back = 0;                 // repeats that got no message of their own
  u64 undelivered = 0;               // earlier events that this receiver never got
  bool is_retold = false;            // for receivers that missed it. A hook, which may reboot, has acted on it
  std::time_t time = std::time(nullptr);
};

// "1 block", "2 blocks"
std::string counted(u64 count, std::string_view noun);

// One printable line of at most 900 bytes: the message, and what was held back or lost.
std::string full_message(const Event& event);

// JSON that also suits Slack and Discord.
std::string webhook_body(const Event& event, std::string_view host);

// Each as NAME=VALUE. All are always there, so that a hook inherits none.
std::vector<std::string> hook_variables(const Event& event, std::string_view host);

}  // namespace warpminer
