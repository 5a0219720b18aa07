// A libcurl handle that never blocks, set up with a pool's proxy and TLS settings. Every connection is made by one.
#pragma once

#include <curl/curl.h>

#include <array>
#include <memory>

#include "stratum/session.hpp"

namespace warpminer {

// Call it before any thread makes a Transfer.
void initialize_transport();

class Transfer {
 public:
  Transfer(const PoolSettings& settings, PoolAddress address);
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  ~Transfer();

  [[nodiscard]] CURL* handle() const { return easy_.get(); }
  [[nodiscard]] const PoolAddress& address() const { return address_; }
  [[nodiscard]] bool running() const { return running_; }

  // Abandons the run before it, if there is one. An HTTP connection is kept from one finished run to the next.
  void start();
  void cancel();

  // Moves the run on, and is true when it has succeeded. Throws SessionEnd, with a diagnosis, when it has failed.
  bool finish();

  void watch(Waiter& waiter) const;

 private:
  std::optional<CURLcode> advance();
  void start_key_probe();

  const PoolSettings& settings_;
  PoolAddress address_;
  std::array<char, CURL_ERROR_SIZE> detail_{};
  // A multi handle of its own, since libcurl may close the idle-looking connections in a cache that others use.
  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_;
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy_;
  bool running_ = false;
  CURLcode result_ = CURLE_OK;

  // After a certificate was refused, a second handshake learns its key for the message. Nothing is sent through it.
  std::unique_ptr<Transfer> key_probe_;
};

}  // namespace warpminer
