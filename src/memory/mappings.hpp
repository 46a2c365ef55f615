#pragma once

#include <array>
#include <mutex>

#include "base/bytes.hpp"
#include "os/system.hpp"

namespace tallyho {

// Zeroed memory from the kernel. Mapping a few pages costs more than counting a small file, so where memory
// is plentiful some small mappings are kept for the next caller. Thread-safe.
class Mappings {
 public:
  Mappings(os::System& system, bool keeps_spares) : system_(system), keeps_spares_(keeps_spares) {}
  Mappings(const Mappings&) = delete;
  ~Mappings();

  // The most that the spares hold.
  size_t reserve() const { return keeps_spares_ ? kMostSpares * kLargestSpare : 0; }

  // Grows a mapping, or makes one where `address` is null. Returns null if the system refuses.
  char* grow(char* address, size_t size, size_t new_size);
  void free(char* address, size_t size);

 private:
  static constexpr size_t kMostSpares = 16;
  static constexpr size_t kLargestSpare = 40 * kKiB;

  struct Spare {
    char* address = nullptr;
    size_t size = 0;
  };

  bool is_kept(size_t size) const { return keeps_spares_ && size <= kLargestSpare; }
  char* make(size_t size);

  os::System& system_;
  bool keeps_spares_;
  std::mutex mutex_;
  std::array<Spare, kMostSpares> spares_;
  size_t next_to_replace_ = 0;
};

}  // namespace tallyho
