#include "src/channel/sealed_memory.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <array>
#include <atomic>
#include <csignal>
#include <map>
#include <mutex>

namespace warpminer {

// Reading a mapping whose file was cut short, or whose disk has failed, is a SIGBUS.
struct MappingGuard {
  std::atomic<u8*> start = nullptr;
  std::atomic<size_t> size = 0;
  std::atomic<bool> is_torn = false;
};

namespace {

std::array<MappingGuard, 16> mapping_guards;

// The read is then repeated. Any other fault ends the process, as usual.
void replace_with_zeros(int number, siginfo_t* fault, void* /*context*/) {
  for (MappingGuard& guard : mapping_guards) {
    u8* const start = guard.start;
    if (start == nullptr || uintptr_t(fault->si_addr) - uintptr_t(start) >= guard.size) continue;
    guard.is_torn = true;
    if (mmap(start, guard.size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED) return;
  }
  std::signal(number, SIG_DFL);
  raise(number);
}

MappingGuard* guard_mapping(std::span<u8> bytes) {
  struct sigaction action{};
  action.sa_sigaction = replace_with_zeros;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGBUS, &action, nullptr);
  for (MappingGuard& guard : mapping_guards) {
    if (guard.start != nullptr) continue;
    guard.is_torn = false;
    guard.size = bytes.size();
    guard.start = bytes.data();
    return &guard;
  }
  throw std::system_error(ENOMEM, std::generic_category(), "mapping a file");
}

}  // namespace

SealedMemory::SealedMemory(Descriptor file, u64 size, int protection, int sharing) : file_(std::move(file)) {
  if (size == 0) return;
  void* const address = mmap(nullptr, size, protection, sharing, fd(), 0);
  checked(address == MAP_FAILED ? -1 : 0, "mapping a cache");
  bytes_ = {static_cast<u8*>(address), size};
}

SealedMemory::~SealedMemory() {
  if (guard_ != nullptr) guard_->start = nullptr;
  if (!bytes_.empty()) munmap(bytes_.data(), bytes_.size());
}

SealedMemory::Shared SealedMemory::make(const std::string& name, u64 size,
                                        const std::function<void(std::span<u8>)>& fill) {
  constexpr const char* doing = "getting memory for a cache";
  Descriptor file(checked(memfd_create(name.c_str(), MFD_CLOEXEC | MFD_ALLOW_SEALING), doing));
  // With only a size, a lack of memory would be a SIGBUS.
  if (size != 0) checked(int(TEMP_FAILURE_RETRY(fallocate(file.get(), 0, 0, off_t(size)))), doing);
  {
    SealedMemory draft(std::move(file), size, PROT_READ | PROT_WRITE, MAP_SHARED);
    fill(draft.bytes_);
    file = std::move(draft.file_);
  }
  checked(fcntl(file.get(), F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_SEAL), "sealing a cache");
  return open(std::move(file));
}

SealedMemory::Shared SealedMemory::open(Descriptor file) {
  static std::mutex mutex;
  static std::map<std::pair<dev_t, ino_t>, std::weak_ptr<const SealedMemory>> mapped;
  struct stat facts{};
  checked(fstat(file.get(), &facts), "mapping a cache");

  const std::scoped_lock lock(mutex);
  std::erase_if(mapped, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<const SealedMemory>& entry = mapped[{facts.st_dev, facts.st_ino}];
  if (Shared known = entry.lock(); known && !known->has_changed()) return known;

  // Before Linux 6.7, sealed memory cannot be mapped as shared even to be read.
  const std::shared_ptr<SealedMemory> memory(
      new SealedMemory(std::move(file), u64(facts.st_size), PROT_READ, MAP_PRIVATE));
  memory->written_at_ = {facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec};
  const int seals = fcntl(memory->fd(), F_GET_SEALS);
  if (seals < 0 || (seals & F_SEAL_WRITE) == 0) memory->guard_ = guard_mapping(memory->bytes_);
  entry = memory;
  return memory;
}

bool SealedMemory::has_changed() const {
  struct stat facts{};
  return guard_ != nullptr && (guard_->is_torn || fstat(fd(), &facts) != 0 || u64(facts.st_size) != bytes_.size() ||
                               std::pair(facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec) != written_at_);
}

}  // namespace warpminer
