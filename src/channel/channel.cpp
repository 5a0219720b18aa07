#include "src/channel/channel.hpp"

#include <sys/socket.h>

#include <array>
#include <cstring>
#include <stdexcept>

namespace warpminer {
namespace {

// Above a full hit queue, and above the longest input that fits in a program's argument.
constexpr size_t largest_message = 160 << 10;

// Both ends are the same executable, so plain data travels as it lies in memory. These list the members of the rest,
// by structured bindings, so that a forgotten one does not compile.
#define WARPMINER_MEMBERS(Type, ...)       \
  void members(auto& visit, Type& value) { \
    auto& [__VA_ARGS__] = value;           \
    visit(__VA_ARGS__);                    \
  }
WARPMINER_MEMBERS(Work, input, nonce, goal, height, epoch)
WARPMINER_MEMBERS(GpuInfo, ordinal, name, pci_address, uuid, major, minor, multiprocessors, core_mhz, memory_mhz, bus,
                  bytes, unusable)
WARPMINER_MEMBERS(message::Load, algorithm, setup)
WARPMINER_MEMBERS(message::Assign, piece, work, range)
WARPMINER_MEMBERS(message::TooLarge, epoch, reason)
WARPMINER_MEMBERS(message::Failure, reason)
WARPMINER_MEMBERS(message::Gpus, found)
WARPMINER_MEMBERS(message::Progress, piece, range, candidates, time, hashes_per_second, batch)
WARPMINER_MEMBERS(message::Keep, uuid, wishes, saved)
WARPMINER_MEMBERS(message::Saved, uuid, values)
WARPMINER_MEMBERS(message::Change, control, wanted, in_force, refusal, is_lacking)
WARPMINER_MEMBERS(SensorReadings, celsius, memory_celsius, fan, power, limit, core, memory, state, throttling, vendor,
                  device, serial, bios, driver)
WARPMINER_MEMBERS(message::CardReport, uuid, wanted, changes, readings, problem)

// Its memory travels beside the bytes, as a descriptor.
void members(auto& visit, message::Cache& cache) { visit(cache.epoch); }

// Walks a value in the same order for writing and for reading. `copy` moves bytes one way or the other.
template <class Copy>
struct Walk {
  Copy copy;

  void operator()(auto&... values) { (walk(values), ...); }

  template <class T>
  void walk(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      copy(&value, sizeof value);
    } else if constexpr (requires { value.resize(0); }) {
      size_t size = value.size();
      walk(size);
      if (size > largest_message) throw std::runtime_error("a worker's message is too long");
      value.resize(size);
      if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
        if (size != 0) copy(value.data(), size * sizeof(typename T::value_type));
      } else {
        for (auto& element : value) walk(element);
      }
    } else {
      members(*this, value);
    }
  }
};

template <size_t kind = 0>
message::Any blank_message(size_t wanted) {
  if constexpr (kind < std::variant_size_v<message::Any>) {
    return kind == wanted ? message::Any(std::in_place_index<kind>) : blank_message<kind + 1>(wanted);
  } else {
    throw std::runtime_error("a worker's message is of no known kind");
  }
}

Bytes encode(message::Any& message) {
  Bytes bytes{u8(message.index())};
  const auto write = [&](const void* from, size_t size) { append(bytes, {static_cast<const u8*>(from), size}); };
  std::visit(Walk<decltype(write)>{write}, message);
  return bytes;
}

message::Any decode(ByteView bytes) {
  message::Any message = blank_message(bytes.front());
  bytes = bytes.subspan(1);
  const auto read = [&](void* to, size_t size) {
    if (size > bytes.size()) throw std::runtime_error("a worker's message is cut short");
    std::memcpy(to, bytes.data(), size);
    bytes = bytes.subspan(size);
  };
  std::visit(Walk<decltype(read)>{read}, message);
  return message;
}

int flags_for(Wait wait) { return wait == Wait::yes ? 0 : MSG_DONTWAIT; }

// What sendmsg() and recvmsg() take, with room for one descriptor.
struct Packet {
  explicit Packet(Bytes& bytes) : data{bytes.data(), bytes.size()} {}
  Packet(const Packet&) = delete;
  Packet& operator=(const Packet&) = delete;

  void attach(int fd) {
    cmsghdr* const part = CMSG_FIRSTHDR(&header);
    part->cmsg_len = CMSG_LEN(sizeof fd);
    part->cmsg_level = SOL_SOCKET;
    part->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(part), &fd, sizeof fd);
  }

  Descriptor detach() {
    const cmsghdr* const part = CMSG_FIRSTHDR(&header);
    if (part == nullptr) throw std::system_error(EMFILE, std::generic_category(), "receiving a cache");
    int fd = -1;
    std::memcpy(&fd, CMSG_DATA(part), sizeof fd);
    return Descriptor(fd);
  }

  iovec data;
  alignas(cmsghdr) std::array<u8, CMSG_SPACE(sizeof(int))> control{};
  msghdr header{.msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
};

}  // namespace

std::pair<Channel, Channel> Channel::make_pair() {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()), "making a socket pair");
  return {Channel(Descriptor(ends[0])), Channel(Descriptor(ends[1]))};
}

bool Channel::send(message::Any message, Wait wait) {
  Bytes bytes = encode(message);
  Packet packet(bytes);
  if (const auto* cache = std::get_if<message::Cache>(&message)) {
    packet.attach(cache->memory->fd());
  } else {
    packet.header.msg_controllen = 0;
  }
  return TEMP_FAILURE_RETRY(sendmsg(fd(), &packet.header, MSG_NOSIGNAL | flags_for(wait))) >= 0;
}

std::optional<message::Any> Channel::receive(Wait wait) {
  buffer_.resize(largest_message);
  Packet packet(buffer_);
  const auto read = [&] {
    return TEMP_FAILURE_RETRY(recvmsg(fd(), &packet.header, MSG_CMSG_CLOEXEC | flags_for(wait)));
  };
  ssize_t size = read();
  // If the other end left messages unread, that is reported first, ahead of its own last words.
  if (size < 0 && errno == ECONNRESET) size = read();
  if (size < 0 && errno == EAGAIN) return std::nullopt;
  if (size <= 0) return message::Closed{};
  message::Any message = decode(ByteView(buffer_).first(size_t(size)));
  if (auto* cache = std::get_if<message::Cache>(&message)) cache->memory = SealedMemory::open(packet.detach());
  return message;
}

void Channel::end_sending() { shutdown(fd(), SHUT_WR); }

void Channel::hang_up() { shutdown(fd(), SHUT_RDWR); }

}  // namespace warpminer
