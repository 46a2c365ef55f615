// The program's operator new, which counts and can be refused, and the proof that leaks are seen.
#include <unistd.h>

#include <cstdlib>

#include "engine/faults.hpp"

using tallyho::testing::Faults;
using tallyho::testing::live_allocations;

// A sanitizer has its own of each form, so all that can meet are replaced.
void* operator new(size_t size, std::align_val_t alignment) {
  Faults* const faults = Faults::active;
  void* address = nullptr;
  if ((faults != nullptr && faults->refuses_memory()) ||
      posix_memalign(&address, std::max(static_cast<size_t>(alignment), sizeof address), size) != 0) {
    throw std::bad_alloc();
  }
  live_allocations.fetch_add(1, std::memory_order_relaxed);
  return address;
}

void* operator new(size_t size) { return operator new(size, std::align_val_t{alignof(std::max_align_t)}); }

void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept try {
  return operator new(size);
} catch (const std::bad_alloc&) {
  return nullptr;
}

void operator delete(void* address) noexcept {
  if (address != nullptr) live_allocations.fetch_sub(1, std::memory_order_relaxed);
  std::free(address);
}

void operator delete(void* address, size_t /*size*/) noexcept { operator delete(address); }
void operator delete(void* address, std::align_val_t /*alignment*/) noexcept { operator delete(address); }
void operator delete(void* address, size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  operator delete(address);
}

namespace tallyho::testing {
namespace {

TEST(Leaks, EachKindIsSeen) {
  Faults faults;
  os::System::unmap(faults.map(1), 1);  // The first mapping opens the file behind them all.
  const Holdings before = holdings();
  void* const mapping = faults.map(64 * kKiB);
  const int descriptor = dup(STDERR_FILENO);
  auto allocation = std::make_unique<int>();
  const Holdings after = holdings();
  EXPECT_EQ(after.mapped_bytes, before.mapped_bytes + 64 * kKiB);
  EXPECT_EQ(after.descriptors, before.descriptors + 1);
  EXPECT_EQ(after.allocations, before.allocations + 1);
  os::System::unmap(mapping, 64 * kKiB);
  close(descriptor);
  allocation.reset();
  EXPECT_EQ(holdings(), before);
}

}  // namespace
}  // namespace tallyho::testing
