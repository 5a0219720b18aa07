#include "src/sum/crew.hpp"

namespace warpminer::sum {

keccak_tree::LeafHasher* Crew::Worker::opened() {
  if (!hasher) hasher = open();
  return hasher.get();
}

Crew::Crew(const std::vector<Backend>& backends, Need need) : need_(need) {
  for (const Backend& backend : backends) {
    for (u32 i = 0; i < backend.threads; i++) workers_.push_back({.open = backend.open});
  }
}

void Crew::start(Pass& pass, size_t count) {
  opening_ = count;
  for (Worker& worker : std::span(workers_).first(count)) {
    threads_.emplace_back([this, &worker, &pass](const std::stop_token& stop) { work(worker, pass, stop); });
  }
}

void Crew::stop() {
  for (std::jthread& thread : threads_) thread.request_stop();
  threads_.clear();
}

void Crew::work(Worker& worker, Pass& pass, const std::stop_token& stop) {
  try {
    if (worker.opened() != nullptr) any_opened_ = true;
  } catch (...) {
    if (need_ == Need::essential) pass.fail(std::current_exception());
  }
  opening_--;

  try {
    while (worker.hasher && !stop.stop_requested() && pass.hash_chunk(*worker.hasher)) {
    }
  } catch (...) {
    pass.fail(std::current_exception());
  }
}

}  // namespace warpminer::sum
