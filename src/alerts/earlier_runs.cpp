#include "src/alerts/earlier_runs.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "base/text.hpp"

namespace warpminer {
namespace {

// Of failures that differ, in a day without a recovery.
constexpr int most_told_ends = 3;

std::string text_in(const Json& object, std::string_view key) { return std::string(object[key].string().value_or("")); }

int count_in(const Json& object, std::string_view key) {
  return int(std::clamp<std::int64_t>(object[key].integer().value_or(0), 0, 1'000'000'000));
}

std::vector<GpuInfo> cards_in(const Json& list) {
  std::vector<GpuInfo> cards;
  for (const Json& card : list.items()) {
    cards.push_back(
        {.name = text_in(card, "name"), .pci_address = text_in(card, "pci"), .uuid = text_in(card, "uuid")});
  }
  return cards;
}

Json list_of(const std::vector<GpuInfo>& cards) {
  Json list = Json::array();
  for (const GpuInfo& card : cards) {
    list.push(Json::object({{"name", card.name}, {"pci", card.pci_address}, {"uuid", card.uuid}}));
  }
  return list;
}

bool is_among(const std::vector<GpuInfo>& cards, const GpuInfo& card) {
  return std::ranges::count(cards, card.uuid, &GpuInfo::uuid) != 0;
}

Event return_of(const GpuInfo& card, std::string_view words) {
  return {.kind = EventKind::recovered,
          .message = fmt::format("The {} at {} {}", card.name, card.pci_address, words),
          .pci = card.pci_address,
          .trouble = EventKind::card_missing};
}

}  // namespace

EarlierRuns::EarlierRuns(const AlertTimes& times, const Json& saved)
    : times_(times),
      inventory_{cards_in(saved["cards"]), text_in(saved, "filter")},
      missing_(cards_in(saved["missing"])),
      unheard_(cards_in(saved["unheard"])),
      is_running_(saved["running"].boolean().value_or(false)),
      told_ends_(count_in(saved, "told_ends")),
      failure_(text_in(saved, "failure")),
      told_at_(saved["told_at"].number().value_or(0)),
      held_back_(u64(count_in(saved, "held_back"))),
      flaps_(count_in(saved, "flaps")) {}

Json EarlierRuns::saved() const {
  return Json::object({{"cards", list_of(inventory_.cards)},
                       {"filter", inventory_.filter},
                       {"missing", list_of(missing_)},
                       {"unheard", list_of(unheard_)},
                       {"running", is_running_},
                       {"told_ends", told_ends_},
                       {"failure", failure_},
                       {"told_at", told_at_},
                       {"held_back", held_back_},
                       {"flaps", flaps_}});
}

std::vector<Event> EarlierRuns::begin(const std::optional<Inventory>& inventory, double now) {
  std::vector<Event> events = inventory ? compare(*inventory) : std::vector<Event>();
  if (!std::exchange(is_running_, true)) return events;
  if (auto event = fail("The miner is starting, after its last run was killed, crashed or lost its power", now)) {
    events.insert(events.begin(), std::move(*event));
  }
  return events;
}

// Addresses shift when a riser dies, so cards are known by their UUID. One that another has replaced is not missed.
std::vector<Event> EarlierRuns::compare(const Inventory& inventory) {
  has_compared_ = true;
  const Inventory before = std::exchange(inventory_, inventory);
  if (before.filter != inventory.filter) {
    missing_.clear();
    return {};
  }

  std::vector<Event> events;
  std::vector<GpuInfo> gone = before.cards;
  std::erase_if(gone, [&](const GpuInfo& card) { return is_among(inventory.cards, card); });
  for (const GpuInfo& card : inventory.cards) {
    if (is_among(before.cards, card)) continue;
    const auto take_from = [&](std::vector<GpuInfo>& cards) {
      const auto same_place = std::ranges::find(cards, card.pci_address, &GpuInfo::pci_address);
      cards.erase(same_place != cards.end() ? same_place : cards.begin());
    };
    if (std::erase_if(missing_, [&](const GpuInfo& other) { return other.uuid == card.uuid; }) != 0) {
      events.push_back(return_of(card, "is back"));
    } else if (!gone.empty()) {
      take_from(gone);
    } else if (!missing_.empty()) {
      take_from(missing_);
      events.push_back(return_of(card, "takes the place of a missing card"));
    }
  }
  std::erase_if(unheard_, [&](const GpuInfo& card) { return !is_among(missing_, card); });
  unheard_.insert(unheard_.end(), gone.begin(), gone.end());
  missing_.insert(missing_.end(), gone.begin(), gone.end());
  for (const GpuInfo& card : unheard_) {
    events.push_back({.kind = EventKind::card_missing,
                      .message = fmt::format("The {} that was at {} is missing, and the driver offers {}. See dmesg, "
                                             "and check its riser and cables",
                                             card.name, card.pci_address, counted(inventory.cards.size(), "card")),
                      .pci = card.pci_address,
                      .is_retold = !is_among(gone, card)});
  }
  return events;
}

std::optional<Event> EarlierRuns::note_mining(double seconds, double now) {
  if (told_ends_ == 0 || seconds < times_.calm_after(flaps_)) return std::nullopt;
  told_ends_ = 0;
  failure_.clear();
  told_at_ = now;
  flaps_++;
  return Event{.kind = EventKind::recovered,
               .message = "The miner runs again, and mines",
               .trouble = EventKind::ended,
               .held_back = std::exchange(held_back_, 0)};
}

std::optional<Event> EarlierRuns::end(std::string_view failure, double now) {
  is_running_ = false;
  return failure.empty() ? std::nullopt : fail(failure, now);
}

bool EarlierRuns::note_heard() { return has_compared_ && !std::exchange(unheard_, {}).empty(); }

void EarlierRuns::note_unheard() {
  failure_.clear();
  told_ends_ = std::min(told_ends_, most_told_ends - 1);
}

std::optional<Event> EarlierRuns::fail(std::string_view failure, double now) {
  const std::string message = printable(failure, 1000);
  const double silence = std::abs(now - told_at_);  // a rig's clock may be set back
  if (told_ends_ == 0 && silence > times_.forgiveness()) flaps_ = 0;
  if (silence >= times_.summary) {
    told_ends_ = 0;
  } else if (message == failure_ || told_ends_ >= most_told_ends) {
    held_back_++;
    return std::nullopt;
  }
  told_ends_++;
  failure_ = message;
  told_at_ = now;
  return Event{.kind = EventKind::ended, .message = message, .held_back = std::exchange(held_back_, 0)};
}

}  // namespace warpminer
