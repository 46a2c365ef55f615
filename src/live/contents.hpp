#pragma once

#include <optional>

#include "input/feed.hpp"
#include "live/fingerprint.hpp"

namespace tallyho::live {

// What a regular file holds, under any compression.
class Contents {
 public:
  Contents(const os::File& file, const input::ReadPlan& plan, Budget& budget, Monitor& monitor)
      : file_(file), plan_(plan), budget_(budget), monitor_(monitor) {}

  const os::File& file() const { return file_; }
  bool is_compressed() const;
  // Of the first `most` bytes. None if they cannot be decompressed, as while the file is being written.
  std::optional<Fingerprint> fingerprint(uint64_t most = UINT64_MAX) const;

 private:
  std::unique_ptr<input::Stream> raw() const;

  const os::File& file_;
  const input::ReadPlan& plan_;
  Budget& budget_;
  Monitor& monitor_;
};

}  // namespace tallyho::live
