#include "memory/mappings.hpp"

#include <algorithm>
#include <utility>

namespace tallyho {

Mappings::~Mappings() {
  for (const auto [address, size] : spares_) {
    if (size != 0) os::System::unmap(address, size);
  }
}

char* Mappings::make(size_t size) {
  if (is_kept(size)) {
    const std::lock_guard lock(mutex_);
    if (auto* const spare = std::ranges::find(spares_, size, &Spare::size); spare != spares_.end()) {
      return static_cast<char*>(std::memset(std::exchange(*spare, {}).address, 0, size));
    }
  }
  return static_cast<char*>(system_.map(size));
}

char* Mappings::grow(char* address, size_t size, size_t new_size) {
  if (address == nullptr) return make(new_size);
  if (!is_kept(new_size)) return static_cast<char*>(system_.remap(address, size, new_size));
  char* const larger = make(new_size);
  if (larger != nullptr) {
    std::memcpy(larger, address, size);
    free(address, size);
  }
  return larger;
}

void Mappings::free(char* address, size_t size) {
  Spare unwanted{address, size};
  if (is_kept(size)) {
    const std::lock_guard lock(mutex_);
    auto* const vacant = std::ranges::find(spares_, size_t{0}, &Spare::size);
    std::swap(unwanted, vacant != spares_.end() ? *vacant : spares_[next_to_replace_++ % kMostSpares]);
  }
  if (unwanted.size != 0) os::System::unmap(unwanted.address, unwanted.size);
}

}  // namespace tallyho
