#include "memory/mappings.hpp"

#include <algorithm>

namespace tallyho {

Mappings::Mappings(os::System& system, size_t most_spare) : system_(system), most_spare_(most_spare) {
  spares_.reserve(kMostSpares);  // free() must not fail.
}

char* Mappings::grow(char* address, size_t size, size_t new_size) {
  char* const spare = take_spare(new_size);
  if (spare == nullptr) {
    return static_cast<char*>(size == 0 ? system_.map(new_size) : system_.remap(address, size, new_size));
  }
  std::fill(std::copy_n(address, size, spare), spare + new_size, '\0');
  if (size != 0) free(address, size);
  return spare;
}

void Mappings::free(char* address, size_t size) {
  if (size > std::min(kLargestSpare, most_spare_)) return os::System::unmap(address, size);
  const std::lock_guard lock(mutex_);
  while (spares_.size() == kMostSpares || spare_bytes_ + size > most_spare_) drop_oldest_spare();
  spares_.push_back({address, size});
  spare_bytes_ += size;
}

void Mappings::trim_spares(size_t most) {
  const std::lock_guard lock(mutex_);
  while (spare_bytes_ > most) drop_oldest_spare();
}

char* Mappings::take_spare(size_t size) {
  const std::lock_guard lock(mutex_);
  const auto spare = std::ranges::find(spares_, size, &Spare::size);
  if (spare == spares_.end()) return nullptr;
  char* const address = spare->address;
  spares_.erase(spare);
  spare_bytes_ -= size;
  return address;
}

void Mappings::drop_oldest_spare() {
  os::System::unmap(spares_.front().address, spares_.front().size);
  spare_bytes_ -= spares_.front().size;
  spares_.erase(spares_.begin());
}

}  // namespace tallyho
