// Makes a run's system calls and allocations fail, and checks that it keeps nothing.
//
// A fault is aimed at a site, which is a call with its callers. So a large run takes few trials, and a trial
// hits its mark however the threads take turns.
#pragma once

#include <execinfo.h>
#include <sys/mman.h>

#include <array>
#include <atomic>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <mutex>
#include <new>
#include <thread>

#include "support/runs.hpp"

namespace tallyho::testing {

// For operator new, which leaks_test.cpp replaces.
inline std::atomic<size_t> live_allocations = 0;

class Faults final : public os::System {
 public:
  enum class Kind {
    none,
    hiccups,     // Every other read or write is interrupted, and the rest are short.
    failure,     // One call fails.
    exhaustion,  // So does every request for memory or a thread after it.
  };
  struct Failed : std::exception {};
  using Site = std::array<void*, 12>;
  using Visits = std::map<Site, size_t>;

  static inline std::atomic<Faults*> active = nullptr;

  // The call that fails is the `visit`th at `site`, from 1.
  explicit Faults(Kind kind = Kind::none, const Site& site = {}, size_t visit = 0)
      : kind_(kind), site_(site), visit_(visit) {}

  const Visits& visits() const { return visits_; }
  bool is_exhausted() const { return kind_ == Kind::exhaustion && has_struck_; }
  bool caused_an_error() const { return caused_an_error_; }

  // Only here do calls fail. An error is checked, and becomes Failed.
  [[gnu::noinline]] auto during(const auto& action) {
    entrance_ = __builtin_return_address(0);
    try {
      const Activation activation(*this);
      return action();
    } catch (const Error& error) {
      const std::string_view message = error.what();
      EXPECT_EQ(error.kind(), Error::Kind::failure) << message;
      EXPECT_TRUE(message.contains("cannot ") || message.contains("out of memory")) << message;
      EXPECT_TRUE(has_struck_) << message;
    } catch (const std::bad_alloc&) {
      EXPECT_TRUE(has_struck_);
    }
    caused_an_error_ = true;
    throw Failed();
  }

  Answer ask(const Query& query, const Inputs& inputs, Conditions conditions = {}) {
    conditions.system = this;
    return during([&] { return testing::ask(query, inputs, conditions); });
  }

  bool lets_succeed(const auto& action) try {
    during(action);
    return true;
  } catch (const Failed&) {
    return false;
  }

  bool refuses_memory() {
    if (active != this || is_busy) return false;
    return fails(ENOMEM) || is_exhausted();
  }

  int open(const char* path, int flags, mode_t mode) override {
    return fails(EMFILE) ? -1 : System::open(path, flags, mode);
  }
  int fstat(int file, struct stat* status) override { return fails(EIO) ? -1 : System::fstat(file, status); }
  ssize_t read(int file, void* bytes, size_t size) override {
    return fails(EIO, size) ? -1 : System::read(file, bytes, size);
  }
  ssize_t pread(int file, void* bytes, size_t size, off_t offset) override {
    return fails(EIO, size) ? -1 : System::pread(file, bytes, size, offset);
  }
  ssize_t write(int file, const void* bytes, size_t size) override {
    return fails(ENOSPC, size) ? -1 : System::write(file, bytes, size);
  }
  ssize_t pwrite(int file, const void* bytes, size_t size, off_t offset) override {
    return fails(ENOSPC, size) ? -1 : System::pwrite(file, bytes, size, offset);
  }
  int fsync(int /*file*/) override { return fails(EIO) ? -1 : 0; }
  int rename(const char* from, const char* to) override {
    return fails(ENOSPC) ? -1 : System::rename(from, to);
  }
  int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*body)(void*),
                     void* argument) override {
    has_threads_ = true;
    return refuses_memory() ? EAGAIN : System::pthread_create(thread, attributes, body, argument);
  }
  void* remap(void* address, size_t size, size_t new_size) override {
    return refuses_memory() ? nullptr : System::remap(address, size, new_size);
  }

  // A private copy of an empty file is as good as anonymous memory, and the kernel lists it by name.
  static constexpr const char* kMappingName = "tallyho-faults";
  void* map(size_t size) override {
    static const int zeros = [] {
      const int file = memfd_create(kMappingName, MFD_CLOEXEC);
      EXPECT_EQ(ftruncate(file, off_t{1} << 30), 0);
      return file;
    }();
    return refuses_memory() ? nullptr : mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, zeros, 0);
  }

 private:
  struct Activation {
    explicit Activation(Faults& faults) { active = &faults; }
    ~Activation() { active = nullptr; }
  };

  // Without the callers of the attempt, which differ from trial to trial.
  Site current_site() const {
    Site site{};
    backtrace(site.data(), static_cast<int>(site.size()));
    std::fill(std::ranges::find(site, entrance_), site.end(), nullptr);
    return site;
  }

  bool fails(int error) {
    if (active != this || is_busy || has_struck_ || kind_ == Kind::hiccups) return false;
    is_busy = true;
    const Site site = current_site();
    std::unique_lock lock(mutex_);
    if (kind_ == Kind::none) ++visits_[site];
    const bool strikes = site == site_ && --visit_ == 0;
    lock.unlock();
    // Meanwhile the other threads queue up for any lock that the caller holds, to meet what it leaves behind.
    if (strikes && has_threads_) std::this_thread::sleep_for(std::chrono::milliseconds(4));
    if (strikes) has_struck_ = true;
    is_busy = false;
    errno = error;
    return strikes;
  }

  bool fails(int error, size_t& size) {
    if (kind_ != Kind::hiccups) return fails(error);
    const size_t call = transfers_++;
    size -= size / 2;
    errno = call % 4 == 0 ? EINTR : EAGAIN;
    return call % 2 == 0;
  }

  static inline thread_local bool is_busy = false;  // Noting a visit allocates too.

  Kind kind_;
  Site site_;
  size_t visit_;
  void* entrance_ = nullptr;
  std::mutex mutex_;
  Visits visits_;
  std::atomic<size_t> transfers_ = 0;
  std::atomic<bool> has_threads_ = false;
  std::atomic<bool> has_struck_ = false;
  bool caused_an_error_ = false;
};

inline size_t entries_in(const std::string& folder) {
  return static_cast<size_t>(std::ranges::distance(std::filesystem::directory_iterator(folder)));
}

// What the process holds, of all that a run could leak.
struct Holdings {
  size_t allocations = live_allocations;
  size_t descriptors = entries_in("/dev/fd");
  size_t mapped_bytes = 0;

  bool operator==(const Holdings&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const Holdings& held) {
    return out << held.allocations << " allocations, " << held.descriptors << " descriptors, "
               << held.mapped_bytes << " bytes mapped";
  }
};

inline Holdings holdings() {
  Holdings held;
  std::ifstream mappings("/proc/self/maps");
  for (std::string line; std::getline(mappings, line);) {
    if (!line.contains(Faults::kMappingName)) continue;
    size_t dash = 0;
    const size_t begin = std::stoull(line, &dash, 16);
    held.mapped_bytes += std::stoull(line.substr(dash + 1), nullptr, 16) - begin;
  }
  return held;
}

inline bool ends_in_error(Faults& faults, const std::function<void(Faults&)>& attempt) {
  try {
    attempt(faults);
  } catch (const Faults::Failed&) {
    // It was checked when it was thrown.
  }
  return faults.caused_an_error();
}

// Runs `attempt` with hiccups, and twice for each site: its first call fails, and all memory with it; then
// its last call fails alone. A sanitizer is slow, so there only some sites are tried.
inline void with_each_fault(const std::function<void(Faults&)>& attempt) {
#ifdef NDEBUG
  constexpr size_t kMostSites = SIZE_MAX;
#else
  constexpr size_t kMostSites = 16;
#endif
  Faults hiccups(Faults::Kind::hiccups);
  Faults survey;
  ASSERT_FALSE(ends_in_error(hiccups, attempt));
  ASSERT_FALSE(ends_in_error(survey, attempt));
  const Holdings before = holdings();
  const size_t step = 1 + survey.visits().size() / kMostSites;
  size_t errors = 0;
  for (size_t index = 0; const auto& [site, visits] : survey.visits()) {
    if (index++ % step != 0) continue;
    Faults first(Faults::Kind::exhaustion, site, 1);
    Faults last(Faults::Kind::failure, site, visits);
    errors += ends_in_error(first, attempt) ? 1 : 0;
    errors += ends_in_error(last, attempt) ? 1 : 0;
  }
  EXPECT_GT(errors, survey.visits().size() / step);
  // The report of a failed test takes memory too.
  if (!::testing::Test::HasFailure()) {
    const Holdings after = holdings();
    EXPECT_EQ(after, before);
  }
}

}  // namespace tallyho::testing
