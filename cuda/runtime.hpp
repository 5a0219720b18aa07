// Checked CUDA calls, and owners for what they create.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>

#include "base/bytes.hpp"
#include "cuda/devices.hpp"

namespace warpminer {

// Throws CudaError, saying what was being done.
void check(cudaError_t status, const char* doing);

// For this thread.
void select_device(int device);

int device_attribute(cudaDeviceAttr attribute, int device);

// What launch shapes are derived from.
struct Card {
  int device = 0;
  int architecture = 0;  // 86 for sm_86
  u32 multiprocessors = 0;
  u32 shared_bytes = 0;    // the most that one block can have, if it is alone on its multiprocessor
  bool is_capped = false;  // all blocks of a multiprocessor together must do with that, as on a smaller card
};

// Makes the device current. A `shared_memory_limit` other than 0 caps Card::shared_bytes.
Card open_card(int device, u32 shared_memory_limit = 0);

// Lets a kernel have this much dynamic shared memory, and returns how many of its blocks then fill the card.
u32 resident_blocks(const Card& card, const void* kernel, u32 threads, u32 shared_bytes = 0);

template <class... Parameters>
u32 resident_blocks(const Card& card, void (*kernel)(Parameters...), u32 threads, u32 shared_bytes = 0) {
  return resident_blocks(card, reinterpret_cast<const void*>(kernel), threads, shared_bytes);
}

template <class T>
constexpr T blocks_for(T count, T per_block) {
  return (count + per_block - 1) / per_block;
}

template <auto release>
struct ReleaseWith {
  void operator()(auto* handle) const { release(handle); }
};

using Stream = std::unique_ptr<CUstream_st, ReleaseWith<cudaStreamDestroy>>;
using Event = std::unique_ptr<CUevent_st, ReleaseWith<cudaEventDestroy>>;
template <class T>
using DeviceArray = std::unique_ptr<T[], ReleaseWith<cudaFree>>;
template <class T>
using PinnedArray = std::unique_ptr<T[], ReleaseWith<cudaFreeHost>>;

Stream make_stream();

// Its blocks start before those that wait on other streams.
Stream make_urgent_stream();

// Waiting for it leaves the core free.
Event make_sleeping_event();
bool has_happened(const Event& event);  // or was never recorded
double seconds_between(const Event& earlier, const Event& later);

// For work that the host waits for at once, with its core left free.
class WaitedStream {
 public:
  WaitedStream() = default;
  explicit WaitedStream(Stream stream) : stream_(std::move(stream)) {}

  [[nodiscard]] cudaStream_t get() const { return stream_.get(); }

  // Throws if anything queued has failed.
  void wait(const char* doing) const;

  template <class T>
  [[nodiscard]] T wait_and_read(const T* on_device, const char* doing) const {
    wait(doing);
    T value{};
    check(cudaMemcpy(&value, on_device, sizeof value, cudaMemcpyDeviceToHost), doing);
    return value;
  }

 private:
  Stream stream_ = make_stream();
  Event done_ = make_sleeping_event();
};

template <class T>
DeviceArray<T> device_array(size_t count) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, count * sizeof(T)), "allocating device memory");
  return DeviceArray<T>(static_cast<T*>(memory));
}

template <class T>
PinnedArray<T> pinned_array(size_t count) {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, count * sizeof(T)), "allocating pinned memory");
  return PinnedArray<T>(static_cast<T*>(memory));
}

}  // namespace warpminer
