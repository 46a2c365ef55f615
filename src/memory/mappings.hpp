#pragma once

#include <mutex>
#include <vector>

#include "base/bytes.hpp"
#include "os/system.hpp"

namespace tallyho {

// Zeroed memory from the kernel. Mapping a few pages costs more than counting a small file, so the latest
// small mappings are kept as spares for the next caller. Thread-safe.
class Mappings {
 public:
  // The spares hold at most `most_spare` bytes.
  Mappings(os::System& system, size_t most_spare);
  Mappings(const Mappings&) = delete;
  ~Mappings() { trim_spares(0); }

  // Grows a mapping, or makes one where `address` is null. Returns null if the system refuses.
  char* grow(char* address, size_t size, size_t new_size);
  void free(char* address, size_t size);
  void trim_spares(size_t most);

 private:
  static constexpr size_t kMostSpares = 16;
  static constexpr size_t kLargestSpare = 96 * kKiB;  // Enough for the state of a gzip decompressor.

  struct Spare {
    char* address;
    size_t size;
  };

  char* take_spare(size_t size);
  void drop_oldest_spare();

  os::System& system_;
  size_t most_spare_;
  std::mutex mutex_;  // Guards the rest.
  std::vector<Spare> spares_;
  size_t spare_bytes_ = 0;
};

}  // namespace tallyho
