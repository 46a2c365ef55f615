#include "input/sources.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>

#include "base/bytes.hpp"
#include "base/fail.hpp"

namespace tallyho::input {
namespace {

// Files in /proc and /sys claim a size that they do not have, and take up no blocks.
bool has_a_length(const struct stat& status) {
  constexpr off_t kSysfsSize = 4096;
  return S_ISREG(status.st_mode) && status.st_size != 0 &&
         (status.st_size != kSysfsSize || status.st_blocks != 0);
}

}  // namespace

FileStream::FileStream(os::File file, std::optional<Extent> extent, Budget& budget, Monitor& monitor)
    : Stream(budget),
      file_(std::move(file)),
      extent_(extent),
      monitor_(monitor),
      relay_(extent ? std::nullopt : os::Relay::open(budget.system(), file_)) {}

std::optional<Extent> FileStream::remaining() {
  if (!extent_) return std::nullopt;
  return Extent{extent_->begin - peek(0).size(), extent_->end};
}

void FileStream::read_at(std::span<char> into, uint64_t offset) const {
  if (file_.read_at(into, offset) < into.size()) fail(file_.name(), " was truncated while it was being read");
  monitor_.advance(into.size());
}

size_t FileStream::produce(std::span<char> into) {
  if (extent_) {
    into = into.first(std::min<uint64_t>(into.size(), extent_->end - extent_->begin));
    read_at(into, extent_->begin);
    extent_->begin += into.size();
    return into.size();
  }
  constexpr int kStopCheckMilliseconds = 50;
  pollfd readable{file_.descriptor(), POLLIN, 0};
  while (poll(&readable, 1, kStopCheckMilliseconds) <= 0) monitor_.advance(0);
  const size_t size = relay_ ? relay_->read_some(file_, into) : file_.read_some(into);
  monitor_.advance(size);
  return size;
}

Sources::Sources(std::span<const Input> inputs, Budget& budget, Monitor& monitor)
    : inputs_(inputs), budget_(budget), monitor_(monitor), fixed_(inputs.size()) {
  for (size_t index = 0; index < inputs.size(); ++index) inspect(index);
}

std::string name_of(const Input& input) {
  if (!input.name.empty()) return input.name;
  return input.path == "-" ? "standard input" : input.path;
}

void Sources::fix(size_t index, const struct stat& status) {
  Extent extent{0, static_cast<uint64_t>(status.st_size)};
  if (inputs_[index].path == "-") {  // It is read from where it stands, and left at its end.
    extent.begin =
        static_cast<uint64_t>(std::clamp<off_t>(lseek(STDIN_FILENO, 0, SEEK_CUR), 0, status.st_size));
    lseek(STDIN_FILENO, status.st_size, SEEK_SET);
  }
  ++survey_.files;
  fixed_[index] = {status.st_ino, extent};
  const std::optional<Input::Range>& range = inputs_[index].range;
  survey_.bytes += std::min(extent.end - extent.begin, range ? range->end - range->begin : UINT64_MAX);
}

void Sources::inspect(size_t index) {
  const std::string& path = inputs_[index].path;
  const bool standard_input = path == "-";
  struct stat status {};
  if ((standard_input ? fstat(STDIN_FILENO, &status) : stat(path.c_str(), &status)) != 0) {
    os::fail_with_errno("open", name_of(inputs_[index]));
  }
  if (S_ISDIR(status.st_mode)) fail("cannot read ", name_of(inputs_[index]), ": it is a directory");
  // Two readers of one pipe would tear its lines apart.
  if (standard_input && first_pipe_index_ && inputs_[*first_pipe_index_].path == path) {
    fail_usage("standard input is named twice");
  }

  const bool is_pipe = !has_a_length(status);
  if (!is_pipe) {
    fix(index, status);
  } else if (S_ISREG(status.st_mode) && !standard_input) {
    // Nearly always an empty log, which should not cost the run its second pass.
    survey_.pipes += open(index)->peek(1).empty() ? 0 : 1;
    return;
  } else if (first_pipe_index_) {
    ++survey_.pipes;
    ++survey_.sequential;
    survey_.codec_memory = std::max(survey_.codec_memory, kGzipMemory);
    return;
  }

  std::unique_ptr<FileStream> stream = open(index);
  const DecodingNeeds needs = decoding_needs(*stream, budget_);
  if (needs.codec_memory > survey_.codec_memory) survey_.hungriest = index;
  survey_.codec_memory = std::max(survey_.codec_memory, needs.codec_memory);
  survey_.converted |= needs.converted;
  survey_.sequential += is_pipe || needs.converted || needs.codec_memory != 0 ? 1 : 0;
  if (!survey_.saved && stream->starts_with(kSavedMagic)) survey_.saved = index;
  if (is_pipe) {
    ++survey_.pipes;
    first_pipe_ = std::move(stream);
    first_pipe_index_ = index;
  }
}

std::unique_ptr<FileStream> Sources::open(size_t index) {
  if (index == first_pipe_index_) return std::move(first_pipe_);
  os::File file = os::File::open(budget_.system(), inputs_[index].path);
  const Fixed& fixed = fixed_[index];
  if (fixed.extent.end == 0) {
    return std::make_unique<FileStream>(std::move(file), std::nullopt, budget_, monitor_);
  }
  if (file.status().st_ino != fixed.inode) {
    fail(name_of(inputs_[index]), " was replaced while it was being read");
  }
  return std::make_unique<FileStream>(std::move(file), fixed.extent, budget_, monitor_);
}

std::string Sources::head(size_t index, size_t size) {
  return std::string(
      (index == first_pipe_index_ ? first_pipe_->peek(size) : open(index)->peek(size)).substr(0, size));
}

}  // namespace tallyho::input
