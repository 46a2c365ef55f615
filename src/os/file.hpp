#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "os/system.hpp"

namespace tallyho::os {

// An open file. Calls retry what was interrupted or short, and throw an Error that names the file.
class File {
 public:
  // "-" is standard input.
  static File open(System& system, const std::string& path);
  // Private to this user and without a name, so that it cannot outlive the process.
  static File temporary(System& system, const std::string& directory);

  File(System& system, int descriptor, std::string name, bool owned = true);
  File(File&& other) noexcept;
  File& operator=(File&&) = delete;
  ~File();

  int descriptor() const { return descriptor_; }
  const std::string& name() const { return name_; }
  struct stat status() const;

  // Whatever has arrived, at least one byte; 0 at the end.
  size_t read_some(std::span<char> into);
  // Fills `into` unless the file ends first. Thread-safe, as is write_at.
  size_t read_at(std::span<char> into, uint64_t offset) const;
  void write(std::string_view bytes);
  void write_at(std::string_view bytes, uint64_t offset) const;

 private:
  System& system_;
  int descriptor_;
  std::string name_;
  bool owned_;
};

// Throws "cannot ACTION NAME: " and the text of errno.
[[noreturn]] void fail_with_errno(std::string_view action, std::string_view name);

}  // namespace tallyho::os
