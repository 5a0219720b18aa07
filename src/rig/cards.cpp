#include "src/rig/cards.hpp"

#include "base/clock.hpp"
#include "src/console/log.hpp"

namespace warpminer {

Cards::Cards(std::vector<Rig*> rigs, const Settings& settings) {
  const Rig& first = *rigs.front();
  for (const DeviceRunner& runner : first.devices()) {
    const Device& device = runner.device();
    if (device.gpu)
      cards_.try_emplace(device.gpu->uuid, Card{CardGuard(device.label, first.faults(), monotonic_seconds())});
  }
  apply(std::move(rigs), settings);
  if (!cards_.empty()) keeper_.emplace(first.faults());
}

Cards::~Cards() {
  if (!keeper_) return;
  for (Rig* rig : rigs_) rig->stop();
  for (const message::CardReport& report : keeper_->finish()) {
    cards_.at(report.uuid).guard.hear_last(report);
  }
  for (const auto& [uuid, card] : cards_) {
    if (keeper_->must_restore(uuid)) log::warning("{} may keep some settings until a reboot", card.guard.label());
  }
}

void Cards::find_users() {
  for (auto& [uuid, card] : cards_) card.users.clear();
  for (const bool members : {true, false}) {
    for (Rig* rig : rigs_) {
      for (DeviceRunner& runner : rig->devices()) {
        if (!runner.device().gpu || runner.is_member() != members) continue;
        // A card in no group is still read and guarded.
        std::vector<DeviceRunner*>& users = cards_.at(runner.device().gpu->uuid).users;
        if (members || users.empty()) users.push_back(&runner);
      }
    }
  }
}

void Cards::apply(std::vector<Rig*> rigs, const Settings& settings) {
  rigs_ = std::move(rigs);
  find_users();
  keeps_clocks_ = settings.keep_clocks;
  has_rules_ = !settings.card_rules.empty();
  for (auto& [uuid, card] : cards_) card.plan.reset();
  schedule_.set_times(settings.command == Command::benchmark ? PauseTimes() : settings.pause_times);
}

// One algorithm must not run on the clocks of the next, so its workers end first.
bool Cards::follow_algorithm(Card& card, double now) const {
  const DeviceRunner& first = *card.users.front();
  if (first.algorithm() == card.algorithm && first.device().card == card.plan) return true;
  if (first.algorithm() != card.algorithm && first.is_stopping(now)) return false;
  card.algorithm = first.algorithm();
  card.plan = first.device().card;
  CardSettings wanted = card.plan->on(card.algorithm);
  if (!first.is_member()) wanted = {.temperature = wanted.temperature, .max_memory_celsius = wanted.max_memory_celsius};
  card.guard.set_rules({wanted, keeps_clocks_});
  if (!first.is_member()) return true;

  const std::string line = has_rules_ && card.algorithm != nullptr ? first.device().settings_line(*card.algorithm) : "";
  if (std::exchange(card.announced, line) != line && !line.empty()) log::info("{}", line);
  return true;
}

CardView Cards::under_schedule(CardView view) const {
  if (!schedule_.pause() || view.hold == DeviceState::failed) return view;
  view.hold = DeviceState::paused;
  view.cause = Hold::ordered;
  view.reason = schedule_.pause()->reason;
  return view;
}

void Cards::tend(double now) {
  const bool is_off_duty = schedule_.judge(std::time(nullptr)).has_value();
  for (Rig* rig : rigs_) {
    for (DeviceRunner& runner : rig->devices()) {
      if (!runner.device().gpu) runner.set_card_view(under_schedule({}));
    }
  }
  if (!keeper_) return;
  for (const message::CardReport& report : keeper_->tend(now)) cards_.at(report.uuid).guard.hear(report, now);
  for (auto& [uuid, card] : cards_) {
    const bool has_its_settings = follow_algorithm(card, now);
    CardUse use{.is_off_duty = is_off_duty};
    for (const DeviceRunner* runner : card.users) {
      use.is_mining |= runner->state() == DeviceState::mining;
      use.has_failed |= runner->has_failed(runner == card.users.front() ? card.algorithm : runner->algorithm());
      use.lacks_dataset |= runner->lacks_dataset();
    }
    CardView view = card.guard.judge(use, now);
    view.is_settled &= has_its_settings;
    view.is_shared = card.users.size() > 1;
    view = under_schedule(view);
    for (DeviceRunner* runner : card.users) runner->set_card_view(view);
    keeper_->ask(uuid, card.guard.wishes());
  }
}

std::optional<std::time_t> Cards::paused_until() const {
  return schedule_.pause() ? std::optional(schedule_.pause()->until) : std::nullopt;
}

}  // namespace warpminer
