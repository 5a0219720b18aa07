// Finding, checking, making and saving a kept file.
#include "src/audit/kept_file.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <thread>

#include "src/audit/caches.hpp"
#include "src/console/log.hpp"

namespace warpminer {
namespace {

namespace fs = std::filesystem;

// The home folder is a new one.
struct KeptFileTest : testing::Test {
  static inline const std::string right = std::string(20'000, 'k');
  static inline int made;
  static inline std::function<void(std::span<u8>)> after_making;

  static void make(std::span<u8> bytes, const std::function<bool(double)>& /*go_on*/) {
    made++;
    std::ranges::copy(right, bytes.begin());
    if (after_making) after_making(bytes);
  }

  KeptFileTest() {
    made = 0;
    after_making = {};
    log::configure({.least = log::Level::error});
    setenv("HOME", home.c_str(), 1);
    unsetenv("XDG_CACHE_HOME");
  }

  ~KeptFileTest() override {
    log::configure({});
    setenv("HOME", real_home.c_str(), 1);
    fs::remove_all(home);
  }

  static void put(const fs::path& path, const std::string& text) {
    fs::create_directories(path.parent_path());
    std::ofstream(path) << text;
  }

  static std::string contents(const fs::path& path) {
    return (std::stringstream() << std::ifstream(path).rdbuf()).str();
  }

  SealedMemory::Shared fetch(const fs::path& named = {}) const {
    SealedMemory::Shared memory = fetch_kept_file(algorithm, named, {});
    EXPECT_TRUE(std::ranges::equal(memory->bytes(), right));
    return memory;
  }

  // Where it is mapped from.
  std::string source(const fs::path& named = {}) const {
    return fs::read_symlink(fmt::format("/proc/self/fd/{}", fetch(named)->fd()));
  }

  const std::string real_home = std::getenv("HOME") != nullptr ? std::getenv("HOME") : "";
  const fs::path home = fs::canonical(mkdtemp((fs::temp_directory_path() / "homeXXXXXX").string().data()));
  const fs::path own = home / ".cache/warpminer/toy.dat";
  const std::string sha256 = to_hex(single_sha256(Bytes(right.begin(), right.end())));
  const std::array<std::string_view, 1> other_folders{".coin"};
  const KeptFile file{"toy.dat", "--toy-data", sha256, other_folders, make};
  const Algorithm algorithm{.dataset =
                                Dataset{.sizes = [](u64) { return Dataset::Sizes{right.size()}; }, .file = &file}};
};

TEST_F(KeptFileTest, IsMadeOnceAndThenMappedOnce) {
  put(own.parent_path() / ".toy.dat.warpminer-draft", right + "left by a kill");
  EXPECT_FALSE(is_kept_file_at_hand(algorithm, ""));
  EXPECT_EQ(source(), own);
  EXPECT_EQ(fetch(), fetch());
  EXPECT_EQ(made, 1);
  EXPECT_TRUE(is_kept_file_at_hand(algorithm, ""));
  EXPECT_EQ(std::distance(fs::directory_iterator(own.parent_path()), {}), 1);
}

TEST_F(KeptFileTest, AnotherProgramsIsUsedAndOneThatIsNamedComesFirst) {
  put(home / ".coin/toy.dat", right);
  put(home / "disk/toy.dat", right);
  EXPECT_EQ(source(), home / ".coin/toy.dat");
  EXPECT_EQ(source("~/disk"), home / "disk/toy.dat");
  EXPECT_EQ(made, 0);
  EXPECT_FALSE(fs::exists(own));
}

TEST_F(KeptFileTest, ADamagedOneOfOursIsMadeAgainAndAUsersIsNeverChanged) {
  for (const std::string& damaged : {right.substr(1), right.substr(1) + "x", std::string()}) {
    for (const fs::path& path : {own, home / "mine.dat", home / ".coin/toy.dat"}) put(path, damaged);
    EXPECT_EQ(source(home / "mine.dat"), own);
    EXPECT_EQ(contents(home / "mine.dat"), damaged);
    EXPECT_EQ(contents(home / ".coin/toy.dat"), damaged);
  }
  EXPECT_EQ(made, 3);
}

TEST_F(KeptFileTest, IsSavedWhereItIsNamedIfThatCanBeDone) {
  EXPECT_EQ(source(home / "new.dat"), home / "new.dat");
  EXPECT_EQ(source(home / "no/such/folder.dat"), own);
  mkfifo((home / "pipe").c_str(), 0600);
  EXPECT_EQ(source(home / "pipe"), own);
}

TEST_F(KeptFileTest, StaysInMemoryIfTheDiskTakesNothingOrTooLittle) {
  put(home / ".cache", "no folder");
  EXPECT_TRUE(source().starts_with("/memfd:"));
  EXPECT_EQ(fetch(), fetch());
  fs::remove(home / ".cache");

  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  after_making = [&](std::span<u8>) {
    const rlimit full{right.size() / 2, usual.rlim_max};
    setrlimit(RLIMIT_FSIZE, &full);
  };
  const std::string on_a_full_disk = source();
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_TRUE(on_a_full_disk.starts_with("/memfd:"));
  EXPECT_TRUE(fs::is_empty(own.parent_path()));
}

TEST_F(KeptFileTest, IsNotSavedIfItIsStoppedOrComesOutWrong) {
  std::stop_source stop;
  after_making = [&](std::span<u8>) { stop.request_stop(); };
  EXPECT_EQ(fetch_kept_file(algorithm, "", stop.get_token()), nullptr);
  after_making = [](std::span<u8> bytes) { bytes[7]++; };
  EXPECT_THROW(fetch_kept_file(algorithm, "", {}), std::runtime_error);
  EXPECT_FALSE(fs::exists(own));
}

TEST_F(KeptFileTest, OneThatIsCutShortInUseReadsAsZerosAndIsMadeAgain) {
  Caches caches;
  double now = 0;
  const auto tend = [&] { return caches.tend(Caches::Key{&algorithm}, std::nullopt, now++); };
  SealedMemory::Shared first;
  while (!(first = tend())) std::this_thread::yield();
  fs::resize_file(own, 10);
  EXPECT_EQ(first->bytes().back(), 0);
  EXPECT_EQ(tend(), nullptr);
  while (!tend()) std::this_thread::yield();
  EXPECT_TRUE(std::ranges::equal(tend()->bytes(), right));
}

}  // namespace
}  // namespace warpminer
