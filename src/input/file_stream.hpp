#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "base/monitor.hpp"
#include "input/stream.hpp"
#include "os/relay.hpp"

namespace tallyho::input {

struct FileExtent {
  uint64_t begin = 0;
  uint64_t end = 0;
};

// The bytes of a pipe, or those of an extent of a file.
class FileStream final : public Stream {
 public:
  FileStream(os::File file, std::optional<FileExtent> extent, Budget& budget, Monitor& monitor);

  // The part of a file that has been neither read nor skipped. None for a pipe.
  std::optional<FileExtent> remaining();
  // When the file last changed, in Unix seconds. None for a pipe, and for an empty file.
  std::optional<int64_t> changed() const;
  // Thread-safe. Fails if the file has shrunk.
  void read_at(std::span<char> into, uint64_t offset) const;
  // The bytes from `offset` on that fit in `buffer`, without counting them as progress.
  std::string_view preview(std::span<char> buffer, uint64_t offset) const;

 private:
  size_t produce(std::span<char> into) override;

  os::File file_;
  std::optional<FileExtent> extent_;
  Monitor& monitor_;
  std::optional<os::Relay> relay_;
};

}  // namespace tallyho::input
