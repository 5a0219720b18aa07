#include "cuda/runtime.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cuda/devices.hpp"

namespace warpminer {

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  // Errors 803 and 804: an update has replaced the driver's libraries, and its old kernel module still runs.
  const bool is_mixed = status == cudaErrorSystemDriverMismatch || status == cudaErrorCompatNotSupportedOnDevice;
  throw CudaError(fmt::format("CUDA error while {}: {}{}", doing, cudaGetErrorString(status),
                              is_mixed ? ". If the NVIDIA driver was updated, reboot" : ""));
}

void select_device(int device) { check(cudaSetDevice(device), "selecting the device"); }

int device_attribute(cudaDeviceAttr attribute, int device) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, attribute, device), "reading a device's properties");
  return value;
}

u64 free_device_memory() {
  size_t free = 0;
  size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for the free memory");
  return free;
}

Card open_card(int device, u32 shared_memory_limit) {
  check(cudaSetDevice(device), "opening the device");
  const auto shared = u32(device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
  return {
      .device = device,
      .architecture = 10 * device_attribute(cudaDevAttrComputeCapabilityMajor, device) +
                      device_attribute(cudaDevAttrComputeCapabilityMinor, device),
      .multiprocessors = u32(device_attribute(cudaDevAttrMultiProcessorCount, device)),
      .shared_bytes = shared_memory_limit != 0 ? std::min(shared, shared_memory_limit) : shared,
      .is_capped = shared_memory_limit != 0 && shared_memory_limit < shared,
  };
}

u32 resident_blocks(const Card& card, const void* kernel, u32 threads, u32 shared_bytes) {
  if (shared_bytes > card.shared_bytes) {
    throw CudaError(fmt::format("this algorithm needs {} bytes of shared memory and the card has {}: use a newer card",
                                shared_bytes, card.shared_bytes));
  }
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, int(shared_bytes)),
        "loading a kernel");
  if (card.is_capped) {
    // The driver rounds this up to a split of shared memory and L1 cache that the card has.
    const int whole = device_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor, card.device);
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout,
                               int(100 * card.shared_bytes) / whole),
          "capping the shared memory");
  }
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, int(threads), shared_bytes), "sizing a launch");
  if (card.is_capped && shared_bytes != 0) blocks = std::min(blocks, int(card.shared_bytes / shared_bytes));
  return u32(blocks) * card.multiprocessors;
}

Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  return Stream(stream);
}

Stream make_urgent_stream() {
  int greatest = 0;
  cudaStream_t stream = nullptr;
  check(cudaDeviceGetStreamPriorityRange(nullptr, &greatest), "creating a stream");
  check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, greatest), "creating a stream");
  return Stream(stream);
}

Event make_sleeping_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventBlockingSync), "creating an event");
  return Event(event);
}

void WaitedStream::wait(const char* doing) const {
  check(cudaGetLastError(), doing);
  check(cudaEventRecord(done_.get(), get()), doing);
  check(cudaEventSynchronize(done_.get()), doing);
}

bool has_happened(const Event& event) {
  const cudaError_t status = cudaEventQuery(event.get());
  if (status == cudaErrorNotReady) {
    cudaGetLastError();  // it is none, and must not be taken for the next launch's
    return false;
  }
  check(status, "asking for a stream's progress");
  return true;
}

double seconds_between(const Event& earlier, const Event& later) {
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, earlier.get(), later.get()), "timing a batch");
  return milliseconds / 1e3;
}

}  // namespace warpminer
