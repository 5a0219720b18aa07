#include "src/alerts/troubles.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace warpminer {

std::vector<Event> Troubles::weigh(const std::vector<Symptom>& symptoms, double seconds, double now) {
  std::vector<Event> events;
  for (const Symptom& symptom : symptoms) {
    Record& record = records_[{symptom.event.kind, symptom.subject}];
    record.seen_at = now;
    if (std::optional<Event> event = weigh(symptom, record, seconds, now)) events.push_back(std::move(*event));
  }
  for (auto& [key, record] : records_) {
    if (record.seen_at == now || !record.told) continue;
    // A reload may have joined its group to one that has the same trouble.
    const EventKind kind = key.first;
    const bool is_of_group = kind == EventKind::no_work || kind == EventKind::on_backup;
    const auto goes_on = [&](const auto& other) {
      return other.first.first == kind && other.second.told && other.second.seen_at == now;
    };
    if (is_of_group && std::ranges::any_of(records_, goes_on)) continue;
    const std::string& name = record.told->device.empty() ? record.told->pool : record.told->device;
    events.push_back(
        recovery(record, fmt::format("{}{} is no longer in use", is_of_group ? "The group of " : "", name), now));
  }
  std::erase_if(records_, [&](const auto& entry) { return entry.second.seen_at != now && !entry.second.told; });
  return events;
}

std::optional<Event> Troubles::weigh(const Symptom& symptom, Record& record, double seconds, double now) const {
  if (symptom.verdict == Symptom::Verdict::unknown) return std::nullopt;
  if (symptom.verdict == Symptom::Verdict::well) {
    record.part_of_grace = std::max(record.part_of_grace - seconds / times_.long_grace, 0.0);
    record.well_seconds += seconds;
    if (!record.told || record.well_seconds < times_.calm_after(record.flaps)) return std::nullopt;
    return recovery(record, symptom.event.message, now);
  }

  const bool was_well = std::exchange(record.well_seconds, 0) > 0;
  if (record.told) {
    record.relapses += was_well;
    return std::nullopt;
  }
  record.part_of_grace += symptom.grace > 0 ? seconds / symptom.grace : 1;
  if (record.part_of_grace < 1) return std::nullopt;
  if (now > record.recovered_at + times_.forgiveness()) record.flaps = 0;
  return record.told = symptom.event;
}

Event Troubles::recovery(Record& record, std::string message, double now) {
  const Event told = *std::exchange(record.told, std::nullopt);
  record.part_of_grace = 0;
  record.flaps++;
  record.recovered_at = now;
  return {.kind = EventKind::recovered,
          .message = std::move(message),
          .device = told.device,
          .pci = told.pci,
          .pool = told.pool,
          .trouble = told.kind,
          .held_back = std::exchange(record.relapses, 0)};
}

bool Troubles::is_open(EventKind kind, const std::string& subject) const {
  const auto found = records_.find({kind, subject});
  return found != records_.end() && found->second.told;
}

std::vector<Event> Troubles::open() const {
  std::vector<Event> events;
  for (const auto& [key, record] : records_) {
    if (record.told) events.push_back(*record.told);
  }
  return events;
}

void Incidents::add(const std::string& subject, Event event, u64 count) {
  if (count == 0) return;
  Record& record = records_[{event.kind, subject}];
  record.latest = std::move(event);
  record.untold += count;
}

std::vector<Event> Incidents::take_due(double now) {
  std::vector<Event> events;
  const auto is_due = [&](const Record& record) { return !record.told_at || now >= *record.told_at + quiet_seconds_; };
  for (auto& [key, record] : records_) {
    if (record.untold == 0 || !is_due(record)) continue;
    events.emplace_back(record.latest).held_back = std::exchange(record.untold, 0) - 1;
    record.told_at = now;
  }
  std::erase_if(records_, [&](const auto& entry) { return is_due(entry.second); });
  return events;
}

}  // namespace warpminer
