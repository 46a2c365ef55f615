#include "input/archive.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "base/fail.hpp"
#include "input/folder_walk.hpp"
#include "input/signatures.hpp"
#include "input/zip_directory.hpp"

namespace tallyho::input {
namespace {

using Entry = os::ArchiveReader::Entry;
using Rejection = os::ArchiveReader::Rejection;

constexpr size_t kArchiveBuffer = 256 * kKiB;
// What is not in a Block, and so is not charged by itself.
constexpr size_t kArchiveHeap = Archive::kMemory - kArchiveBuffer;
// libarchive does not say how large a window is. This holds those that zip programs choose by default.
constexpr size_t kLargeZipWindow = 64 * kMiB;

std::string relative_path(std::string_view path) {
  while (path.starts_with('/') || path.starts_with("./")) path.remove_prefix(path.find('/') + 1);
  return std::string(path);
}

}  // namespace

// The bytes of the current entry, with zeros for its holes.
class Archive::MemberStream final : public Stream {
 public:
  MemberStream(Archive& archive, uint64_t size) : Stream(archive.budget_), archive_(archive), size_(size) {}

 private:
  size_t produce(std::span<char> into) override {
    while (offset_ >= data_.offset && data_.bytes.empty() && archive_.is_in_entry_) {
      data_ = archive_.next_data().value_or(os::ArchiveReader::Data{.offset = size_});
    }
    if (offset_ < data_.offset) {
      into = into.first(std::min<uint64_t>(into.size(), data_.offset - offset_));
      std::ranges::fill(into, '\0');
    } else {
      into = into.first(data_.bytes.copy(into.data(), into.size()));
      data_.bytes.remove_prefix(into.size());
    }
    offset_ += into.size();
    return into.size();
  }

  Archive& archive_;
  uint64_t size_;
  uint64_t offset_ = 0;
  os::ArchiveReader::Data data_;
};

Archive::Archive(std::unique_ptr<Stream> source, std::string name, std::shared_ptr<CodecMemory> memory,
                 Budget& budget)
    : source_(std::move(source)),
      name_(std::move(name)),
      budget_(budget),
      memory_(std::move(memory)),
      links_(budget) {
  memory_.resize(kArchiveHeap, name_);
  start();
}

std::optional<Member> Archive::next() try {
  std::optional<Member> member;
  do {
    if (reader_) member = next_listed();
    if (!member) member = links_.release();
  } while (!member && start());
  has_members_ |= member.has_value();
  return member;
} catch (const Rejection& rejection) {
  fail_damaged(rejection.reason);
}

// Returns false at the end of the source.
bool Archive::start() {
  if (source_->peek(1).empty()) return false;
  const std::optional<os::ArchiveFormat> format = archive_format_of(*source_);
  if (!format) fail_damaged("other bytes follow its end");
  format_ = *format;
  skipped_ = offered_ = entries_ = 0;
  has_run_out_ = false;
  reader_.emplace(format_, [this] { return more_bytes(); }, name_);
  return true;
}

// None at the end of one archive.
std::optional<Member> Archive::next_listed() {
  for (;;) {
    // What was passed over is still checked, since damage can make text look like something else.
    while (is_in_entry_) next_data();
    const uint64_t position = reader_->position();
    const std::optional<Entry> entry = reader_->next_entry();
    if (!entry) {
      format_ == os::ArchiveFormat::tar ? finish_tar(position) : finish_zip();
      return std::nullopt;
    }
    ++entries_;
    is_in_entry_ = true;
    if (entry->is_encrypted) fail(name_, " is encrypted; unpack it with its password first");
    if (entry->has_large_window) memory_.resize(kArchiveHeap + kLargeZipWindow, name_);
    if (entry->type == Entry::Type::other || is_hidden(entry->path)) continue;

    Member member{relative_path(entry->path), entry->modified};
    if (member.path.empty()) member.path = concat("member ", entries_);  // Its name is not valid text.
    if (entry->type == Entry::Type::link) return member;
    member.stream = std::make_unique<MemberStream>(*this, entry->size.value_or(0));
    if (format_ != os::ArchiveFormat::zip || !links_.hold_back(member)) return member;
  }
}

std::optional<os::ArchiveReader::Data> Archive::next_data() try {
  std::optional<os::ArchiveReader::Data> data = reader_->next_data();
  is_in_entry_ = data.has_value();
  return data;
} catch (const Rejection& rejection) {
  fail_damaged(rejection.reason);
}

// The source keeps the last bytes that were offered, since the reader may not have used them when it ends.
std::string_view Archive::more_bytes() {
  constexpr size_t kKept = 2 * kKiB;
  const size_t kept = std::min<uint64_t>(offered_ - skipped_, kKept);
  source_->skip(offered_ - skipped_ - kept);
  skipped_ = offered_ - kept;
  const std::string_view fresh = source_->peek(kept + 1, kArchiveBuffer - kPadding).substr(kept);
  offered_ += fresh.size();
  has_run_out_ = fresh.empty();
  return fresh;
}

// Leaves the source at the first byte that the reader has not used.
void Archive::stop_reader() {
  const uint64_t position = reader_->position();
  if (position < skipped_) fail_damaged("its end cannot be found");
  source_->skip(position - skipped_);
  reader_.reset();
}

// libarchive takes a cut between two members for the end, which is in fact marked by blocks of zeros.
void Archive::finish_tar(uint64_t end_of_members) {
  const uint64_t end = reader_->position();
  const bool has_mark = end >= std::max(end_of_members, skipped_) + kTarBlockSize &&
                        is_all_zeros(source_->peek(0).substr(end - skipped_ - kTarBlockSize, kTarBlockSize));
  if (!has_mark) fail_damaged("it has no end mark");
  stop_reader();
  has_run_out_ = false;
  source_->skip_zeros();
}

void Archive::finish_zip() {
  stop_reader();
  const std::optional<uint64_t> listed =
      read_zip_directory(*source_, [&](std::string_view path, uint32_t checksum) {
        if (!is_hidden(path) && !links_.mark(checksum)) {
          fail(name_, " has links among too many tiny files to tell them apart; unpack it first");
        }
      });
  has_run_out_ = !listed && source_->ended();
  if (!listed) fail_damaged("its directory is damaged");
  if (*listed != entries_) {
    fail_damaged(concat("its directory lists ", *listed, " members, and it has ", entries_));
  }
  source_->skip_zeros();
}

void Archive::fail_damaged(std::string_view reason) const {
  const std::string_view format = format_ == os::ArchiveFormat::tar ? "tar" : "zip";
  if (has_run_out_) fail(name_, ": the ", format, " archive is cut short");
  fail(name_, ": the ", format, " archive is corrupt or of an unknown kind: ", reason);
}

}  // namespace tallyho::input
