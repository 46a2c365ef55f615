#pragma once

#include <optional>
#include <string>

#include "base/monitor.hpp"
#include "input/stream.hpp"
#include "os/file.hpp"

namespace tallyho::input {

// The bytes of a file or a pipe that is still being written. A file ends where it is truncated.
class GrowingStream final : public Stream {
 public:
  // What reading does when no more has been written.
  enum class WhenDry : uint8_t { pause, wait, end };

  GrowingStream(os::File file, Budget& budget, Monitor& monitor);

  // Whether there is anything new. A file is then read no further than it is long now.
  bool look();
  void when_dry(WhenDry course) { when_dry_ = course; }

  bool is_pipe() const { return is_pipe_; }
  // Null while it is closed. Only a file can be closed and opened again.
  const os::File* file() const { return file_ ? &*file_ : nullptr; }
  void close() { file_.reset(); }
  void reopen(os::File file) { file_.emplace(std::move(file)); }

 private:
  size_t produce(std::span<char> into) override;
  std::optional<size_t> read_pipe(std::span<char> into, int patience);
  std::optional<size_t> read_file(std::span<char> into, int patience);
  bool is_intact() const;

  std::optional<os::File> file_;
  Monitor& monitor_;
  bool is_pipe_;
  WhenDry when_dry_ = WhenDry::pause;
  uint64_t offset_ = 0;
  uint64_t length_ = 0;
  bool truncated_ = false;
  std::string
      latest_;  // The bytes before the offset. If they change, the file was truncated and has regrown.
};

}  // namespace tallyho::input
