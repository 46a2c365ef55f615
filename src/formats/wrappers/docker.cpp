#include "formats/wrappers/docker.hpp"

#include "formats/strings.hpp"

namespace tallyho::formats {

std::optional<std::string_view> docker_member(std::string_view line, std::string_view quoted_name) {
  // Within a string, the name's last quote would be escaped.
  const size_t name = line.starts_with('{') ? line.find(quoted_name) : std::string_view::npos;
  if (name == std::string_view::npos) return std::nullopt;
  const std::string_view value = without_leading(line.substr(name + quoted_name.size()), ": ");
  if (!value.starts_with('"')) return std::nullopt;
  size_t quote = value.find('"', 1);
  while (quote != std::string_view::npos && is_escaped(value.data(), &value[quote])) {
    quote = value.find('"', quote + 1);
  }
  return value.substr(0, quote).substr(1);
}

}  // namespace tallyho::formats
