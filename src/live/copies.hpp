// Rotation by copy and truncation. The copy has the lines that were written since the log was last read, so
// it must be found. It also has all the earlier lines, so it must not be counted as a new file.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "live/fingerprint.hpp"

namespace tallyho::live {

// Which of `paths` would be rotated to `path`, as a.log is to a.log.1, a.log-20240101, a.log.old, a.1.log or
// a.1.log.gz. It may be in another folder.
std::optional<size_t> log_behind(const std::string& path, std::span<const std::string> paths);

// Whether the names differ only in their numbers and folders.
bool is_same_series(const std::string& path, const std::string& other);

// Whether `log` starts with all of `copy`, and so has not been truncated since that was made.
bool copies_present_contents(const os::File& copy, const std::string& log, os::System& system);

struct Copies {
  std::optional<os::File> continuation;  // Starts with what was read, and may have more.
  std::vector<os::File> redundant;       // Have only bytes that were read or are in the continuation.
  std::vector<os::File> unseen;          // Of contents written and truncated between two checks.
};

// Looks in `folders` at the files that `is_new` accepts, for a truncated `log` of which `read` had been read.
Copies find_copies(const std::string& log, const std::set<std::string>& folders, const Fingerprint& read,
                   const std::function<bool(const os::FileStatus&)>& is_new, os::System& system);

}  // namespace tallyho::live
