#include "src/audit/kept_file.hpp"

#include <fcntl.h>
#include <openssl/evp.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <thread>

#include "base/clock.hpp"
#include "base/machine.hpp"
#include "base/text.hpp"
#include "src/console/log.hpp"

namespace warpminer {
namespace {

namespace fs = std::filesystem;

constexpr size_t file_slice_bytes = 16 << 20;

std::string shown_path(const fs::path& path) { return printable(path.string(), 500); }

struct FilePlaces {
  fs::path named;  // each may be empty
  fs::path own;
  std::vector<fs::path> all;  // in the order of search

  FilePlaces(const KeptFile& file, const std::string& named_place) : named(named_place) {
    std::error_code ignored;
    if (named_place.starts_with("~/") && !home_folder().empty()) named = home_folder() / named_place.substr(2);
    if (fs::is_directory(named, ignored)) named /= file.name;
    if (!cache_folder().empty()) own = cache_folder() / file.name;
    all = {named, fs::current_path(ignored) / file.name, own};
    for (const std::string_view folder : file.other_folders) {
      if (!home_folder().empty()) all.push_back(home_folder() / folder / file.name);
    }
    std::erase(all, fs::path());
  }
};

class FileFetcher {
 public:
  FileFetcher(const Dataset& dataset, const std::string& named, const std::stop_token& stop)
      : file_(*dataset.file), size_(dataset.sizes(0).cache_bytes), places_(file_, named), stop_(stop) {}

  SealedMemory::Shared fetch() {
    std::vector<fs::path> tried;
    for (const fs::path& place : places_.all) {
      const auto is_it = [&](const fs::path& other) { return is_same_file(other, place); };
      if (std::ranges::any_of(tried, is_it)) continue;
      tried.push_back(place);
      if (SealedMemory::Shared found = try_place(place); found || stop_.stop_requested()) return found;
    }
    const SealedMemory::Shared made = make();
    return made ? keep(made) : nullptr;
  }

 private:
  static bool is_same_file(const fs::path& a, const fs::path& b) {
    std::error_code ignored;
    return fs::equivalent(a, b, ignored);
  }

  // False if the work is to stop.
  bool report(std::string_view doing, double part) {
    constexpr double interval_seconds = 2;
    if (const double now = monotonic_seconds(); now >= last_line_ + interval_seconds) {
      last_line_ = now;
      log::info("{} {}, {:.0f}%", doing, file_.name, std::floor(100 * part));
    }
    return !stop_.stop_requested();
  }

  // Also false if it is stopped.
  bool is_sound(ByteView bytes) {
    const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> hasher(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    if (!hasher || EVP_DigestInit(hasher.get(), EVP_sha256()) != 1) throw std::bad_alloc();
    for (size_t done = 0; done < bytes.size(); done += file_slice_bytes) {
      if (!report("Checking", double(done) / double(size_))) return false;
      EVP_DigestUpdate(hasher.get(), &bytes[done], std::min(file_slice_bytes, bytes.size() - done));
    }
    Hash256 digest{};
    EVP_DigestFinal(hasher.get(), digest.data(), nullptr);
    return to_hex(digest) == file_.sha256;
  }

  // Throws std::runtime_error with the flaw. Null if there is no file.
  SealedMemory::Shared read(const fs::path& path) {
    // Opening a pipe would wait.
    Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    if (file.get() < 0 && (errno == ENOENT || errno == ENOTDIR)) return nullptr;
    struct stat facts{};
    checked(fstat(checked(file.get(), "it cannot be opened"), &facts), "it cannot be read");
    if (!S_ISREG(facts.st_mode)) throw std::runtime_error("it is no ordinary file");
    if (u64(facts.st_size) != size_)
      throw std::runtime_error(fmt::format("it has {} bytes, not {}", facts.st_size, size_));
    SealedMemory::Shared memory = SealedMemory::open(std::move(file));
    if (!is_sound(memory->bytes())) throw std::runtime_error("its SHA-256 is wrong");
    return memory;
  }

  SealedMemory::Shared try_place(const fs::path& path) {
    try {
      SealedMemory::Shared memory = read(path);
      if (memory) log::info("Using {}, whose SHA-256 is right", shown_path(path));
      if (!memory && path == places_.named) log::warning("There is no {}", shown_path(path));
      return memory;
    } catch (const std::runtime_error& flaw) {
      if (stop_.stop_requested()) return nullptr;
      const bool is_ours = path == places_.own || is_same_file(path.parent_path(), places_.own.parent_path());
      log::warning("{} is not used{}: {}", shown_path(path), is_ours ? "" : ", and is left as it is", flaw.what());
      return nullptr;
    }
  }

  SealedMemory::Shared make() {
    log::info("Making {} ({} MB), which takes some seconds", file_.name, (size_ + (1 << 20) - 1) >> 20);
    const double start = last_line_ = monotonic_seconds();
    SealedMemory::Shared made = SealedMemory::make(std::string(file_.name), size_, [&](std::span<u8> bytes) {
      file_.make(bytes, [&](double part) { return report("Making", part); });
    });
    const bool is_right = is_sound(made->bytes());
    if (stop_.stop_requested()) return nullptr;
    if (!is_right) {
      throw std::runtime_error(
          fmt::format("{} came out wrong: check this machine's memory and CPU clocks", file_.name));
    }
    log::info("Made {} in {:.1f} s", file_.name, monotonic_seconds() - start);
    return made;
  }

  // The file takes the place of the memory, which the system could not reclaim.
  SealedMemory::Shared keep(const SealedMemory::Shared& made) {
    std::error_code ignored;
    std::string failure = "there is no home folder";
    for (const fs::path& path : {places_.named, places_.own}) {
      const bool is_ours = path == places_.own;
      if (path.empty() || (!is_ours && fs::exists(fs::symlink_status(path, ignored)))) continue;
      try {
        if (is_ours) fs::create_directories(path.parent_path());
        save(made->bytes(), path, is_ours);
        const SealedMemory::Shared saved = read(path);
        log::info("Saved it as {}", shown_path(path));
        return saved ? saved : made;
      } catch (const std::runtime_error& error) {
        if (stop_.stop_requested()) return nullptr;
        const auto* by_system = dynamic_cast<const std::system_error*>(&error);
        failure =
            fmt::format("{}: {}", shown_path(path), by_system != nullptr ? by_system->code().message() : error.what());
        if (!is_ours) log::warning("Cannot save {}", failure);
      }
    }
    log::warning(
        "{} cannot be saved ({}), so it stays in memory and is made again at each start. {} names another place",
        file_.name, failure, file_.option);
    return made;
  }

  // A draft that a kill has left behind is taken over by the next attempt, so its name is none that a user's file has.
  void save(ByteView bytes, const fs::path& path, bool replaces) {
    const fs::path draft = path.parent_path() / fmt::format(".{}.warpminer-draft", path.filename().string());
    const Descriptor file(
        checked(open(draft.c_str(), O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0644), "open"));
    struct stat opened{};
    struct stat listed{};
    if (flock(file.get(), LOCK_EX | LOCK_NB) != 0 || fstat(file.get(), &opened) != 0 ||
        stat(draft.c_str(), &listed) != 0 || opened.st_ino != listed.st_ino) {
      throw std::runtime_error("another miner is saving it");
    }
    std::error_code ignored;
    try {
      checked(ftruncate(file.get(), 0), "truncate");
      if (replaces) fs::remove(path, ignored);  // a damaged one, whose room may be needed
      write_out(file.get(), bytes, fs::space(draft).available);
      if (!replaces && fs::exists(path)) throw std::runtime_error("another program has put a file there");
      fs::rename(draft, path);
    } catch (const std::runtime_error&) {
      fs::remove(draft, ignored);
      throw;
    }
  }

  void write_out(int file, ByteView bytes, u64 free_bytes) {
    // Logs, the ledger and found blocks need the disk more.
    const u64 needed = size_ + size_ / 5;
    if (free_bytes < needed) {
      throw std::runtime_error(
          fmt::format("the disk has {} MB free, and should have {}", free_bytes >> 20, (needed >> 20) + 1));
    }
    for (size_t done = 0; done < bytes.size();) {
      if (!report("Saving", double(done) / double(size_))) throw std::runtime_error("stopped");
      const size_t count = std::min(4 * file_slice_bytes, bytes.size() - done);
      done += size_t(checked(int(TEMP_FAILURE_RETRY(write(file, &bytes[done], count))), "write"));
      checked(fdatasync(file), "sync");  // as it goes, so that a slow stick never holds up the end of the run for long
    }
  }

  const KeptFile& file_;
  u64 size_;
  FilePlaces places_;
  std::stop_token stop_;
  double last_line_ = monotonic_seconds();
};

}  // namespace

SealedMemory::Shared fetch_kept_file(const Algorithm& algorithm, const std::string& named,
                                     const std::stop_token& stop) {
  static std::mutex mutex;
  static std::map<const KeptFile*, std::weak_ptr<const SealedMemory>> fetched;
  std::unique_lock lock(mutex, std::defer_lock);
  while (!lock.try_lock()) {
    if (stop.stop_requested()) return nullptr;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  SealedMemory::Shared memory = fetched[algorithm.dataset->file].lock();
  if (!memory || memory->has_changed()) memory = FileFetcher(*algorithm.dataset, named, stop).fetch();
  fetched[algorithm.dataset->file] = memory;
  return memory;
}

bool is_kept_file_at_hand(const Algorithm& algorithm, const std::string& named) {
  return std::ranges::any_of(FilePlaces(*algorithm.dataset->file, named).all, [&](const fs::path& place) {
    std::error_code ignored;
    return fs::file_size(place, ignored) == algorithm.dataset->sizes(0).cache_bytes;
  });
}

}  // namespace warpminer
