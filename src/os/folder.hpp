#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "os/system.hpp"

namespace tallyho::os {

struct FolderEntry {
  // What the entry itself is, so a link is a link whatever it leads to.
  enum class Type : uint8_t { file, folder, link, other };

  std::string_view name;
  uint64_t inode = 0;
  Type type = Type::other;
};

// Hands `visit` each entry of a folder. Returns false, with errno set, if not all of them could be read.
bool list_folder(System& system, const std::string& path,
                 const std::function<void(const FolderEntry&)>& visit);

// The absolute path without links, dots or doubled slashes. None on a failure.
std::optional<std::string> real_path(const std::string& path);

}  // namespace tallyho::os
