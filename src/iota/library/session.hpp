// The one scheduler behind all of the library's interfaces.
#pragma once

#include "src/iota/scheduler.hpp"

namespace warpminer::iota::session {

struct Devices {
  bool cpu = true;
  bool gpus = true;
};

// Does nothing if the session is running. Returns the devices that work.
Scheduler::Working start(Devices devices = {}) noexcept;

// Both cancel the searches that are running.
void interrupt() noexcept;
void end() noexcept;

enum class Start : u8 { never, if_needed };

// The transaction with its nonce. Empty for a wrong argument, without a session, or if cancelled.
std::optional<std::string> search(std::string_view transaction, int weight, int threads, Start starting = Start::never);

// dcurl_entry(), whose input need not end in NUL.
std::int8_t* search_buffer(const std::int8_t* trytes, int weight, int threads) noexcept;

// A C string from malloc, or null.
char* for_caller(const std::optional<std::string>& text) noexcept;

// No exception may leave the library: one becomes the null or false with which its interfaces report failure.
template <class Function>
auto or_nothing(Function function) noexcept -> decltype(function()) {
  try {
    return function();
  } catch (...) {
    return decltype(function())();
  }
}

}  // namespace warpminer::iota::session
