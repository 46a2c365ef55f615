#include "engine/own_output.hpp"

#include <charconv>

#include "base/fail.hpp"
#include "os/file.hpp"
#include "saved/files.hpp"

namespace tallyho::engine {

bool is_own_output(const std::string& path, const Destination& destination, os::System& system) {
  if (destination.path == "-") return false;
  std::string output = destination.path;
  if (destination.shards != 0) {
    const std::string_view suffix = std::string_view(path).substr(path.rfind('.') + 1);
    unsigned shard = destination.shards;
    std::from_chars(suffix.data(), suffix.data() + suffix.size(), shard);
    if (shard >= destination.shards) return false;
    output += concat('.', shard);
  }
  const std::optional<os::FileStatus> replaced = os::status_of(output);
  const std::optional<os::FileStatus> found = replaced ? os::status_of(path) : std::nullopt;
  if (!found || !os::is_same_file(*found, *replaced)) return false;
  saved::check_destination({output}, {{path}}, false, system);
  return true;
}

}  // namespace tallyho::engine
