// Writes lines from a thread of its own, so that a stream that nobody reads holds up nothing else.
#pragma once

#include <memory>
#include <string>
#include <thread>

namespace warpminer {

class BackgroundWriter {
 public:
  // The thread inherits the signal mask. If the reader has gone, the process gets SIGPIPE.
  explicit BackgroundWriter(int fd);

  // Waits for the remaining lines for as long as the stream keeps taking them.
  ~BackgroundWriter();

  // Past a megabyte of waiting text, lines are dropped, and a later one says how many.
  void write(std::string line);

 private:
  struct Queue;

  std::shared_ptr<Queue> queue_;  // a thread that is stuck outlives this object
  std::thread thread_;
};

}  // namespace warpminer
