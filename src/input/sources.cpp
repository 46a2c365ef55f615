#include "input/sources.hpp"

#include <algorithm>
#include <bit>
#include <cerrno>

#include "base/bytes.hpp"
#include "base/fail.hpp"
#include "input/archive.hpp"
#include "input/folder_walk.hpp"
#include "input/signatures.hpp"
#include "os/machine.hpp"

namespace tallyho::input {
namespace {

// Files in /proc and /sys claim a size that they do not have, and take up no blocks.
bool has_a_length(const os::FileStatus& status) {
  constexpr uint64_t kSysfsSize = 4096;
  return status.is_regular() && status.size != 0 && (status.size != kSysfsSize || status.has_blocks);
}

// Half of what the process may have, less a few, so that the run and its caller never go short.
size_t descriptors_to_hold() {
  constexpr size_t kFew = 8;
  return std::max(os::descriptor_limit() / 2, kFew) - kFew;
}

bool has_name_of_tar(std::string_view name) {
  return name.contains(".tar") || name.ends_with(".txz") || name.ends_with(".tbz2") ||
         name.ends_with(".tzst");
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

Sources::Sources(const InputList& inputs, Budget& budget, Monitor& monitor, bool unpacks,
                 const Exclusion& excludes)
    : given_(inputs),
      budget_(budget),
      monitor_(monitor),
      unpacks_(unpacks),
      descriptors_to_hold_(descriptors_to_hold()) {
  for (size_t index = 0; index < inputs.size(); ++index) {
    const Input input = inputs[index];
    if (input.range && input.range->end < input.range->begin) {
      fail_usage("the range of ", name_of(input), " ends at ", input.range->end, ", before it begins at ",
                 input.range->begin);
    }
    const std::optional<os::FileStatus> status = os::status_of(input.path);
    if (!status) os::fail_with_errno("open", name_of(input));
    if (status->is_folder()) {
      add_folder(index, excludes);
    } else {
      if (expanded_) expanded_->push_back(input);
      snapshots_.emplace_back();
      inspect(input, *status);
    }
  }
}

size_t Sources::memory() const {
  return given_.memory() + (expanded_ ? expanded_->memory() : 0) + snapshots_.size() * sizeof(Snapshot);
}

void Sources::add_folder(size_t given_index, const Exclusion& excludes) {
  if (!expanded_) {
    expanded_.emplace();
    for (size_t index = 0; index < given_index; ++index) expanded_->push_back(given_[index]);
  }
  const Input folder = given_[given_index];
  const size_t size_before = size();
  Charge listed(budget_, 0);  // So that a folder too large for the budget is an error before it is a danger.
  walk_folder(folder, budget_, [&](const Input& input) {
    monitor_.advance(0);
    if (excludes && excludes(input.path)) return;
    std::optional<os::File> file =
        os::File::try_open(budget_.system(), input.path, os::OpenMode::nonblocking);
    if (!file && errno == ENOENT) return;  // It was removed just now.
    if (!file) os::fail_with_errno("open", name_of(input));
    const os::FileStatus status = file->status();
    expanded_->push_back(input);
    snapshots_.emplace_back();
    if (std::has_single_bit(size())) listed.resize(memory());
    has_a_length(status) ? inspect_file(input, std::move(*file), status.size) : inspect(input, status);
  });
  if (size() == size_before) empty_folders_.push_back(name_of(folder));
}

void Sources::inspect(const Input& input, const os::FileStatus& status) {
  if (has_a_length(status)) {
    os::File file = os::File::open(budget_.system(), input.path);
    const uint64_t size = file.status().size;
    return inspect_file(input, std::move(file), size);
  }
  const size_t index = snapshots_.size() - 1;
  claim_pipe(input, status);
  std::unique_ptr<FileStream> stream;
  if (status.is_regular() && input.path != "-") {
    // Nearly always an empty log. Treating it as a pipe would rule out a second pass.
    stream = open(index);
    if (stream->peek(1).empty()) {
      snapshots_[index].length = 0;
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
  inspect_head(input, std::make_unique<Preview>(*first_pipe_, budget_));
}

void Sources::inspect_file(const Input& input, os::File file, uint64_t size) {
  Snapshot& snapshot = snapshots_.back();
  std::unique_ptr<FileStream> stream;
  if (input.path == "-") {  // It is read from where it stands, and left at its end.
    const uint64_t start = std::min(file.position(), size);
    file.seek(size);
    if (!standard_input_start_) standard_input_start_ = start;
    snapshot.length = size - start;
    stream = open(snapshots_.size() - 1);
  } else {
    snapshot.length = size;
    snapshot.pin = FilePin(file, size, descriptors_to_hold_);
    if (snapshot.pin.is_held()) ++survey_.held;
    stream = std::make_unique<FileStream>(std::move(file), FileExtent{0, size}, budget_, monitor_);
  }
  // A sparse file such as lastlog may claim terabytes. It will be passed over, so its head can stand for it.
  constexpr size_t kHead = 32 * kKiB;
  if (input.optional && snapshot.length > kHead && starts_with_hole(*stream)) {
    snapshot.length = kHead;
  }
  ++survey_.files;
  survey_.bytes +=
      std::min(snapshot.length, input.range ? input.range->end - input.range->begin : UINT64_MAX);
  inspect_head(input, std::move(stream));
}

// Two readers of one pipe would tear its lines apart.
void Sources::claim_pipe(const Input& input, const os::FileStatus& status) {
  if (!status.is_fifo() && input.path != "-") return;
  const std::pair identity(status.device, status.inode);
  if (std::ranges::count(pipes_claimed_, identity) != 0) {
    fail_usage(name_of(input), " is named twice, and a pipe can be read only once");
  }
  pipes_claimed_.push_back(identity);
}

void Sources::inspect_head(const Input& input, std::unique_ptr<Stream> raw) {
  const size_t index = snapshots_.size() - 1;
  const bool is_pipe = snapshots_[index].is_pipe();
  const Compression* const compression = compression_of(*raw);
  const bool is_converted = announces_encoding(*raw);
  Inside inside;
  if (compression != nullptr) {
    inside = look_inside(input, *compression, std::move(raw));
  } else {
    inside.is_saved = raw->starts_with(kSavedMagic);
    inside.is_archive = !inside.is_saved && archive_format_of(*raw);
  }
  if (inside.is_archive) {
    ++survey_.archives;
    inside.memory += Archive::kMemory + kGzipMemory;  // Members are often compressed themselves.
    inside.is_saved = unpacks_ && !is_pipe && !survey_.saved && starts_with_saved_member(index);
  }
  survey_.converted |= is_converted || inside.is_archive;
  if (!is_pipe && (compression != nullptr || is_converted || inside.is_archive)) ++survey_.sequential;
  if (inside.memory > survey_.codec_memory) survey_.codec_memory_input = name_of(input);
  survey_.codec_memory = std::max(survey_.codec_memory, inside.memory);
  if (inside.is_saved && !survey_.saved) survey_.saved = index;
}

// A layer that is not seen here must fit in the reserve that kUnforeseenCodecDivisor sets.
Sources::Inside Sources::look_inside(const Input& input, const Compression& outer,
                                     std::unique_ptr<Stream> stream) {
  // The bytes of a pipe that are decoded here stay buffered. The plan has room for that only if the pipe is
  // the first input, which is read before the tables grow. gzip takes next to nothing, while bzip2 decodes up
  // to 900 kB for its first byte.
  const bool has_room = snapshots_.size() == 1 || !snapshots_.back().is_pipe();
  const bool looks_inside = &outer == &kGzip || (has_room && (unpacks_ || &outer != &kBzip2));
  Unpacker unpacker(name_of(input), Block::page_size(), budget_.available(), budget_);
  Inside inside{unpacker.memory_to_unpack(*stream)};
  bool is_seen = false;
  try {
    while (looks_inside && unpacker.unpack_once(stream)) inside.memory += unpacker.memory_to_unpack(*stream);
    inside.is_saved = unpacks_ && has_room && stream->starts_with(kSavedMagic);
    inside.is_archive = looks_inside && archive_format_of(*stream);
    is_seen = looks_inside;
  } catch (const Error&) {
    // The plan or the first pass will meet the same error, and gives a better message.
  }
  if (!is_seen && inside.memory > kGzipMemory) {  // The likeliest layers to be hidden.
    inside.memory += kGzipMemory + (has_name_of_tar(name_of(input)) ? Archive::kMemory : 0);
  }
  return inside;
}

bool Sources::starts_with_saved_member(size_t index) try {
  return head(index, kSavedMagic.size()) == kSavedMagic;
} catch (const Error&) {
  return false;  // As above.
}

std::unique_ptr<FileStream> Sources::open(size_t index) {
  if (index == first_pipe_index_) return std::move(first_pipe_);
  const Input input = inputs()[index];
  const Snapshot& snapshot = snapshots_[index];
  os::System& system = budget_.system();
  const auto stream = [&](os::File file, std::optional<FileExtent> extent) {
    return std::make_unique<FileStream>(std::move(file), extent, budget_, monitor_);
  };
  // The wait for a named pipe's writer is left to the first read, which can be cancelled.
  if (snapshot.is_pipe()) {
    return stream(os::File::open(system, input.path, os::OpenMode::nonblocking), std::nullopt);
  }
  // An empty file need not be there any more.
  if (snapshot.length == 0) return stream({system, -1, input.path, false}, FileExtent{});
  if (input.path == "-") {
    const uint64_t start = standard_input_start_.value();
    return stream(os::File::open(system, input.path), FileExtent{start, start + snapshot.length});
  }
  return stream(snapshot.pin.open(system, input.path, snapshot.length), FileExtent{0, snapshot.length});
}

void Sources::close() {
  for (Snapshot& snapshot : snapshots_) snapshot.pin = {};
}

std::unique_ptr<Stream> Sources::preview(size_t index) {
  if (!is_pipe(index)) return open(index);
  return index == first_pipe_index_ ? std::make_unique<Preview>(*first_pipe_, budget_) : nullptr;
}

std::string Sources::head(size_t index, size_t size) {
  std::unique_ptr<Stream> raw = preview(index);
  const std::string name = name_of(inputs()[index]);
  const auto memory = std::make_shared<CodecMemory>(budget_, budget_.available());
  Unpacker(name, Block::page_size(), memory, budget_).unpack(raw);
  std::optional<Archive> archive;
  if (!raw->starts_with(kSavedMagic) && archive_format_of(*raw)) {
    std::optional<Member> first = archive.emplace(std::move(raw), name, memory, budget_).next();
    if (!first || !first->stream) return {};
    raw = std::move(first->stream);
    Unpacker(name, Block::page_size(), memory, budget_).unpack(raw);
  }
  return std::string(raw->peek(size).substr(0, size));
}

}  // namespace tallyho::input
