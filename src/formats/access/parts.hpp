// The fields of an access log that are parts of others: the path of a URL, the URL of a request.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "memory/arena.hpp"

namespace tallyho::formats {

enum class FieldPart : uint8_t {
  whole,
  address,  // Of a list of addresses.
  method,   // Of a request.
  target,
  protocol,
  host,  // Of its target, if that is an absolute URL.
  path,  // Of a target.
  query,
  route,         // Of a path.
  url,           // Of a value that is a target or a whole request.
  http_version,  // "1.1" as "HTTP/1.1".
  frontend,      // Without the '~' that HAProxy adds for TLS.
  milliseconds,  // "120" or "120ms" as seconds. These two are empty for a time of -1.
  sum,           // Of seconds with spaces between them.
};

// Replaces each padded value by its part, which is empty where the value has none. kMissing stays so.
void take_part(FieldPart part, std::span<std::string_view> values, Arena& scratch);

}  // namespace tallyho::formats
