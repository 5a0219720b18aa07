// What a device knows of its card, and the card's guard of its devices.
#pragma once

#include "src/status/status.hpp"

namespace warpminer {

struct CardView {
  SensorReadings sensors;
  bool awaits_sensors = false;      // their first readings, for a few seconds at most
  std::optional<DeviceState> hold;  // the state in which it must stay, without workers
  bool is_settled = true;           // or else no new worker or dataset starts, for a few seconds at most
  std::string reason;               // for either, or what else the operator should know
  Hold cause = Hold::none;
  std::optional<double> joules;
  std::string refusal;     // of a power limit, a locked core clock or a memory offset that is wanted now
  bool is_shared = false;  // with another worker, which must not lose its memory to a second table
};

struct CardUse {
  bool is_mining = false;
  bool has_failed = false;     // on the present algorithm
  bool lacks_dataset = false;  // it is building one, or is about to
  bool is_off_duty = false;    // by the schedule
};

}  // namespace warpminer
