#pragma once

#include <memory>
#include <optional>
#include <string>

#include "input/codec.hpp"
#include "input/member.hpp"
#include "input/zip_links.hpp"
#include "os/libarchive.hpp"

namespace tallyho::input {

// The members of a tar or zip archive, or of several that were joined. It reads from front to back, so a pipe
// gives what a file does. Every call fails if the archive is cut, corrupt or encrypted.
class Archive {
 public:
  // What it takes: libarchive's data and buffers, its own buffer, and the members that it holds back.
  static constexpr size_t kMemory = size_t{1} << 20;

  // `source` starts with an archive.
  Archive(std::unique_ptr<Stream> source, std::string name, std::shared_ptr<CodecMemory> memory,
          Budget& budget);

  const std::string& name() const { return name_; }
  // The next that is not hidden. Its stream can be read until the next call.
  std::optional<Member> next();
  // Whether next() has returned any.
  bool has_members() const { return has_members_; }

 private:
  class MemberStream;

  bool start();
  std::optional<Member> next_listed();
  std::optional<os::ArchiveReader::Data> next_data();
  void finish_tar(uint64_t end_of_members);
  void finish_zip();
  void stop_reader();
  std::string_view more_bytes();
  [[noreturn]] void fail_damaged(std::string_view reason) const;

  std::unique_ptr<Stream> source_;
  std::string name_;
  Budget& budget_;
  Reservation memory_;
  ZipLinks links_;
  os::ArchiveFormat format_ = os::ArchiveFormat::tar;
  std::optional<os::ArchiveReader> reader_;  // None between archives.
  uint64_t skipped_ = 0;                     // Of the source, since the reader was made.
  uint64_t offered_ = 0;                     // To the reader.
  uint64_t entries_ = 0;
  bool is_in_entry_ = false;
  bool has_run_out_ = false;
  bool has_members_ = false;
};

}  // namespace tallyho::input
