#include "input/growing.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/bytes.hpp"

namespace tallyho::input {
namespace {

constexpr size_t kLatestBytes = 256;

bool is_readable(const os::File& pipe, int milliseconds) {
  pollfd readable{pipe.descriptor(), POLLIN, 0};
  return poll(&readable, 1, milliseconds) > 0;
}

}  // namespace

GrowingStream::GrowingStream(os::File file, Budget& budget, Monitor& monitor)
    : Stream(budget), file_(std::move(file)), monitor_(monitor), is_pipe_(!S_ISREG(file_->status().st_mode)) {
  if (is_pipe_) {
    fcntl(file_->descriptor(), F_SETPIPE_SZ, static_cast<int>(kMiB));
  } else {  // Standard input is read from where it stands.
    offset_ = length_ = static_cast<uint64_t>(lseek(file_->descriptor(), 0, SEEK_CUR));
  }
}

bool GrowingStream::look() {
  if (!file_) return false;
  if (is_pipe_) return is_readable(*file_, 0);
  length_ = static_cast<uint64_t>(file_->status().st_size);
  truncated_ = truncated_ || !is_intact();
  return truncated_ || length_ > offset_;
}

bool GrowingStream::is_intact() const {
  std::array<char, kLatestBytes> bytes;
  const size_t size = file_->read_at({bytes.data(), latest_.size()}, offset_ - latest_.size());
  return std::string_view(bytes.data(), size) == latest_;
}

size_t GrowingStream::produce(std::span<char> into) {
  constexpr int kStopCheckMilliseconds = 50;
  for (int patience = 0;; patience = kStopCheckMilliseconds) {
    const std::optional<size_t> size = is_pipe_ ? read_pipe(into, patience) : read_file(into, patience);
    monitor_.advance(size.value_or(0));
    if (size || when_dry_ == WhenDry::end) return size.value_or(0);
    if (when_dry_ == WhenDry::pause) throw Pause();
  }
}

std::optional<size_t> GrowingStream::read_pipe(std::span<char> into, int patience) {
  return is_readable(*file_, patience) ? std::optional(file_->read_some(into)) : std::nullopt;
}

std::optional<size_t> GrowingStream::read_file(std::span<char> into, int patience) {
  if (patience != 0 && poll(nullptr, 0, patience) == 0) look();
  if (truncated_) return 0;
  if (!file_ || length_ <= offset_) return std::nullopt;
  into = into.first(std::min<uint64_t>(into.size(), length_ - offset_));
  // Checked afterwards, so that no byte of the file's new contents can slip in.
  truncated_ = file_->read_at(into, offset_) < into.size() || !is_intact();
  if (truncated_) return 0;

  offset_ += into.size();
  const std::span<char> last = into.last(std::min(into.size(), kLatestBytes));
  latest_.erase(0, latest_.size() - std::min(latest_.size(), kLatestBytes - last.size()));
  latest_.append(last.data(), last.size());
  return into.size();
}

}  // namespace tallyho::input
