// One card as NVML, the driver's management library, shows it. The library is loaded at run time.
#pragma once

#include <map>
#include <stdexcept>

#include "cuda/sensors/readings.hpp"

namespace warpminer {

class NvmlError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// In watts, megahertz and percent.
enum class CardControl : u8 { power_limit, locked_core, locked_memory, core_offset, memory_offset, fan };

// Any call may hang if the card does.
class NvmlCard {
 public:
  // NVML numbers the cards in an order of its own, so only the UUID is safe to go by.
  explicit NvmlCard(const std::string& uuid);

  // Why the card cannot be reached, or empty. Such a card has no readings.
  [[nodiscard]] const std::string& problem() const { return problem_; }

  [[nodiscard]] SensorReadings read() const;

  // Returns the value in force: a power limit is brought into the card's range. Throws NvmlError.
  int set(CardControl control, int value);

  // Undoes every set() of this control, and returns false if there was none. Throws NvmlError.
  bool restore(CardControl control);

 private:
  template <class... Args>
  void call(const char* function, Args... arguments) const;
  template <class T, class... Args>
  std::optional<T> query(const char* function, Args... arguments) const;
  template <class T>
  T require(const char* function) const;
  std::string text(const char* function) const;

  void* handle_ = nullptr;
  std::string problem_;
  SensorReadings constants_;
  std::map<CardControl, int> originals_;  // of the controls that were set; 0 where NVML has a reset call
};

}  // namespace warpminer
