#include "input/file_stream.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace tallyho::input {

FileStream::FileStream(os::File file, std::optional<FileExtent> extent, Budget& budget, Monitor& monitor)
    : Stream(budget),
      file_(std::move(file)),
      extent_(extent),
      monitor_(monitor),
      relay_(extent ? std::nullopt : os::Relay::open(budget.system(), file_)) {}

std::optional<FileExtent> FileStream::remaining() {
  if (!extent_) return std::nullopt;
  return FileExtent{extent_->begin - peek(0).size(), extent_->end};
}

std::optional<int64_t> FileStream::changed() const {
  if (!extent_ || extent_->end == 0) return std::nullopt;
  return file_.status().modified.first;
}

void FileStream::read_at(std::span<char> into, uint64_t offset) const {
  if (file_.read_at(into, offset) < into.size()) fail(file_.name(), " was truncated while it was being read");
  monitor_.advance(into.size());
}

std::string_view FileStream::preview(std::span<char> buffer, uint64_t offset) const {
  buffer = buffer.first(std::min<uint64_t>(buffer.size(), extent_->end - offset));
  return {buffer.data(), file_.read_at(buffer, offset)};
}

size_t FileStream::produce(std::span<char> into) {
  if (extent_) {
    into = into.first(std::min<uint64_t>(into.size(), extent_->end - extent_->begin));
    read_at(into, extent_->begin);
    extent_->begin += into.size();
    return into.size();
  }
  while (!(relay_ && relay_->holds_bytes()) && !file_.is_readable(Monitor::kLongestWait)) monitor_.advance(0);
  const size_t size = relay_ ? relay_->read_some(file_, into) : file_.read_some(into);
  monitor_.advance(size);
  return size;
}

}  // namespace tallyho::input
