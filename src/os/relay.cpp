#include "os/relay.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>

namespace tallyho::os {

std::optional<Relay> Relay::open(System& system, const File& source) {
  // With the default 64 KiB, the writer and we would mostly wait for each other.
  constexpr int kPipeSize = 1 << 20;
  std::array<int, 2> ends{};
  if (fcntl(source.descriptor(), F_SETPIPE_SZ, kPipeSize) < 0 || pipe2(ends.data(), O_CLOEXEC) != 0) {
    return std::nullopt;
  }
  fcntl(ends[0], F_SETPIPE_SZ, kPipeSize);
  return Relay({system, ends[0], source.name()}, {system, ends[1], source.name()});
}

size_t Relay::read_some(File& source, std::span<char> into) {
  const ssize_t moved = splice(source.descriptor(), nullptr, inlet_.descriptor(), nullptr, into.size(), 0);
  // A plain read tells the end from an error, and knows what to do about either.
  if (moved <= 0) return source.read_some(into);
  const auto size = static_cast<size_t>(moved);
  for (size_t filled = 0; filled < size;) filled += outlet_.read_some(into.subspan(filled, size - filled));
  return size;
}

}  // namespace tallyho::os
