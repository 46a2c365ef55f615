#include "input/sources.hpp"

#include <fcntl.h>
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

// The bytes of another stream, which are only peeked at.
class Preview final : public Stream {
 public:
  Preview(Stream& source, Budget& budget) : Stream(budget), source_(source) {}

 private:
  size_t produce(std::span<char> into) override {
    const size_t size = source_.peek(offset_ + 1).copy(into.data(), into.size(), offset_);
    offset_ += size;
    return size;
  }

  Stream& source_;
  size_t offset_ = 0;
};

}  // namespace

std::string name_of(const Input& input) {
  if (!input.name.empty()) return input.name;
  return input.path == "-" ? "standard input" : input.path;
}

Sources::Sources(const InputList& inputs, Budget& budget, Monitor& monitor, bool unpacks)
    : inputs_(inputs), budget_(budget), monitor_(monitor), unpacks_(unpacks), fixed_(inputs.size()) {
  for (size_t index = 0; index < inputs.size(); ++index) inspect(index);
}

void Sources::inspect(size_t index) {
  const Input input = inputs_[index];
  const std::optional<struct stat> status = os::status_of(input.path);
  if (!status) os::fail_with_errno("open", name_of(input));
  if (S_ISDIR(status->st_mode)) fail("cannot read ", name_of(input), ": it is a directory");
  if (has_a_length(*status)) {
    fix(index, input, *status);
    return inspect_head(index, *open(index));
  }

  claim_pipe(input, *status);
  std::unique_ptr<FileStream> stream;
  if (S_ISREG(status->st_mode) && input.path != "-") {
    // Nearly always an empty log, which should not cost the run its second pass.
    stream = open(index);
    if (stream->peek(1).empty()) {
      fixed_[index].length = 0;
      return;
    }
  }
  ++survey_.pipes;
  ++survey_.sequential;
  if (first_pipe_index_) {
    survey_.codec_memory = std::max(survey_.codec_memory, kGzipMemory);
    return;
  }
  first_pipe_ = stream ? std::move(stream) : open(index);
  first_pipe_index_ = index;
  inspect_head(index, *first_pipe_);
}

void Sources::fix(size_t index, const Input& input, const struct stat& status) {
  off_t start = 0;
  if (input.path == "-") {  // It is read from where it stands, and left at its end.
    start = std::clamp<off_t>(lseek(STDIN_FILENO, 0, SEEK_CUR), 0, status.st_size);
    lseek(STDIN_FILENO, status.st_size, SEEK_SET);
    if (!standard_input_start_) standard_input_start_ = start;
  }
  fixed_[index] = {status.st_ino, static_cast<uint64_t>(status.st_size - start)};
  ++survey_.files;
  survey_.bytes += std::min(length(index), input.range ? input.range->end - input.range->begin : UINT64_MAX);
}

// Two readers of one pipe would tear its lines apart.
void Sources::claim_pipe(const Input& input, const struct stat& status) {
  if (!S_ISFIFO(status.st_mode) && input.path != "-") return;
  const std::pair identity(status.st_dev, status.st_ino);
  if (std::ranges::count(pipes_claimed_, identity) != 0) {
    fail_usage(name_of(input), " is named twice, and a pipe can be read only once");
  }
  pipes_claimed_.push_back(identity);
}

void Sources::inspect_head(size_t index, Stream& raw) {
  const DecodingNeeds needs = decoding_needs(raw, budget_);
  const bool is_archive = needs.codec_memory != 0;
  if (needs.codec_memory > survey_.codec_memory) survey_.hungriest = index;
  survey_.codec_memory = std::max(survey_.codec_memory, needs.codec_memory);
  survey_.converted |= needs.converted;
  if (!fixed_[index].is_pipe() && (is_archive || needs.converted)) ++survey_.sequential;
  if (!survey_.saved && (is_archive ? unpacks_to_saved(index) : raw.starts_with(kSavedMagic))) {
    survey_.saved = index;
  }
}

bool Sources::unpacks_to_saved(size_t index) try {
  // A pipe holds on to what it took to tell, which the plan has room for only before the counting starts.
  return unpacks_ && (index == 0 || !fixed_[index].is_pipe()) &&
         head(index, kSavedMagic.size()) == kSavedMagic;
} catch (const Error&) {
  return false;  // The plan or the first pass will meet it too, and has better advice.
}

std::unique_ptr<FileStream> Sources::open(size_t index) {
  if (index == first_pipe_index_) return std::move(first_pipe_);
  const Input input = inputs_[index];
  const Fixed& fixed = fixed_[index];
  // The wait for a named pipe's writer is left to the first read, which can be cancelled.
  os::File file = os::File::open(budget_.system(), input.path, fixed.is_pipe() ? O_NONBLOCK : 0);
  if (fixed.is_pipe()) return std::make_unique<FileStream>(std::move(file), std::nullopt, budget_, monitor_);
  if (fixed.length != 0 && file.status().st_ino != fixed.inode) {
    fail(name_of(input), " was replaced while it was being read");
  }
  const uint64_t start = input.path == "-" ? standard_input_start_.value() : 0;
  return std::make_unique<FileStream>(std::move(file), Extent{start, start + fixed.length}, budget_,
                                      monitor_);
}

std::string Sources::head(size_t index, size_t size) {
  std::unique_ptr<Stream> raw;
  if (index == first_pipe_index_) {
    raw = std::make_unique<Preview>(*first_pipe_, budget_);
  } else {
    raw = open(index);
  }
  const Decoding decoding{.buffer_size = Block::page_size(), .codec_memory = budget_.available()};
  return std::string(
      decode(std::move(raw), name_of(inputs_[index]), decoding, budget_)->peek(size).substr(0, size));
}

}  // namespace tallyho::input
