#include "input/zip_directory.hpp"

#include <isa-l/crc.h>

#include <array>

#include "base/bytes.hpp"

namespace tallyho::input {
namespace {

// A record is a mark, more fixed bytes, and parts whose sizes those give in 16 bits each.
struct ZipRecord {
  std::string_view mark;
  size_t fixed_size;
  size_t sizes_at = 0;
  size_t parts = 0;
};

constexpr ZipRecord kDirectoryEntry{"PK\1\2", 46, 28, 3};  // With a name, extra fields and a comment.
constexpr ZipRecord kDirectoryEnd{"PK\5\6", 22, 20, 1};    // With a comment.
// A signature, zip64's end record, and the record that locates that.
constexpr auto kBeforeTheEnd =
    std::to_array<ZipRecord>({{"PK\5\5", 6, 4, 1}, {"PK\6\6", 12, 4, 1}, {"PK\6\7", 20}});

// Empty unless such a record is next, and whole. The bytes last until the stream is used again.
std::string_view take_record(Stream& stream, const ZipRecord& record) {
  constexpr size_t kAtOnce = 16 * kKiB;
  const std::string_view start = stream.peek(record.fixed_size, kAtOnce);
  if (start.size() < record.fixed_size || !start.starts_with(record.mark)) return {};
  size_t size = record.fixed_size;
  for (size_t part = 0; part < record.parts; ++part) {
    size += load<uint16_t>(&start[record.sizes_at + 2 * part]);
  }
  const std::string_view bytes = stream.peek(size, kAtOnce);
  if (bytes.size() < size) return {};
  stream.skip(size);
  return bytes.substr(0, size);
}

bool is_link_entry(std::string_view entry) {
  constexpr size_t kSystemAt = 5;
  constexpr size_t kModeAt = 40;
  constexpr char kUnix = 3;
  constexpr char kDarwin = 19;
  constexpr unsigned kTypeBits = 0170000;
  constexpr unsigned kLinkType = 0120000;
  return (entry[kSystemAt] == kUnix || entry[kSystemAt] == kDarwin) &&
         (load<uint16_t>(&entry[kModeAt]) & kTypeBits) == kLinkType;
}

}  // namespace

std::optional<uint64_t> read_zip_directory(
    Stream& stream, const std::function<void(std::string_view name, uint32_t checksum)>& on_link) {
  constexpr size_t kChecksumAt = 16;
  uint64_t entries = 0;
  for (std::string_view entry; !(entry = take_record(stream, kDirectoryEntry)).empty(); ++entries) {
    if (!is_link_entry(entry)) continue;
    on_link(entry.substr(kDirectoryEntry.fixed_size, load<uint16_t>(&entry[kDirectoryEntry.sizes_at])),
            load<uint32_t>(&entry[kChecksumAt]));
  }
  for (const ZipRecord& record : kBeforeTheEnd) take_record(stream, record);
  if (take_record(stream, kDirectoryEnd).empty()) return std::nullopt;
  return entries;
}

uint32_t zip_checksum(std::string_view bytes) {
  return crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

}  // namespace tallyho::input
