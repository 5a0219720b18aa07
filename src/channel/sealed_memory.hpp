// Bytes that processes share without a copy: memory that nothing can change any more, or a file that nothing should.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/bytes.hpp"
#include "base/descriptor.hpp"

namespace warpminer {

struct MappingGuard;

// Its functions throw std::system_error.
class SealedMemory {
 public:
  using Shared = std::shared_ptr<const SealedMemory>;

  // `name` shows in /proc/PID/maps.
  static Shared make(const std::string& name, u64 size, const std::function<void(std::span<u8>)>& fill);

  // For a file, or another's fd(). The threads of one process get the same mapping.
  static Shared open(Descriptor file);

  SealedMemory(const SealedMemory&) = delete;
  SealedMemory& operator=(const SealedMemory&) = delete;
  ~SealedMemory();

  [[nodiscard]] int fd() const { return file_.get(); }
  [[nodiscard]] ByteView bytes() const { return bytes_; }

  // Whether its file was written or cut since it was mapped, or could not be read. What is missing reads as zeros.
  [[nodiscard]] bool has_changed() const;

 private:
  SealedMemory(Descriptor file, u64 size, int protection, int sharing);

  Descriptor file_;
  std::span<u8> bytes_;
  std::pair<time_t, long> written_at_;
  MappingGuard* guard_ = nullptr;  // only of a file that is not sealed
};

// Empty for none, as an algorithm without a dataset has.
inline ByteView bytes_of(const SealedMemory::Shared& memory) { return memory ? memory->bytes() : ByteView(); }

}  // namespace warpminer
