// libarchive, which is loaded when it is first used: with all that it needs, that takes longer than a small
// run.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

struct archive;

namespace tallyho::os {

enum class ArchiveFormat : uint8_t { tar, zip };

// Reads an archive from front to back, without seeking.
class ArchiveReader {
 public:
  // The next bytes, which last until the next call. Empty at the end. What it throws reaches the caller.
  using Source = std::function<std::string_view()>;

  // Thrown where the library rejects the bytes.
  struct Rejection {
    std::string reason;
  };

  struct Entry {
    enum class Type : uint8_t { file, link, other };

    std::string path;
    Type type = Type::other;
    std::optional<uint64_t> size;
    std::optional<int64_t> modified;  // In Unix seconds.
    bool is_encrypted = false;
    bool has_large_window = false;  // It is compressed by another method than deflate.
  };

  // Bytes of an entry. What lies between two blocks is a hole.
  struct Data {
    std::string_view bytes;
    uint64_t offset = 0;
  };

  // `name` is for the error if the library cannot be loaded.
  ArchiveReader(ArchiveFormat format, Source source, std::string_view name);
  ArchiveReader(const ArchiveReader&) = delete;
  ~ArchiveReader();

  std::optional<Entry> next_entry();
  // None at the end of the entry, once its checksum is verified. The bytes last until the next call.
  std::optional<Data> next_data();
  // How many of the source's bytes are used up.
  uint64_t position() const;

 private:
  struct Library;

  void open();
  [[noreturn]] void reject() const;

  const Library& library_;
  ArchiveFormat format_;
  Source source_;
  archive* archive_ = nullptr;
  std::exception_ptr source_failure_;
};

}  // namespace tallyho::os
