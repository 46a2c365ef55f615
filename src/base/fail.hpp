#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

#include "tallyho/error.hpp"

namespace tallyho {

inline void append_text(std::string& text, std::string_view part) { text += part; }
inline void append_text(std::string& text, char part) { text += part; }
void append_text(std::string& text, std::integral auto part) { text += std::to_string(part); }

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  (append_text(text, parts), ...);
  return text;
}

template <class... Parts>
[[noreturn, gnu::cold]] void fail(const Parts&... parts) {
  throw Error(Error::Kind::failure, concat(parts...));
}

template <class... Parts>
[[noreturn, gnu::cold]] void fail_usage(const Parts&... parts) {
  throw Error(Error::Kind::usage, concat(parts...));
}

// A value in quotes for a message, cut short if it is long.
inline std::string quote(std::string_view value) {
  constexpr size_t kLongest = 80;
  std::string text = "'";
  // A NUL would end what() early.
  for (const char byte : value.substr(0, kLongest)) text += byte == '\0' ? "\\x00" : std::string(1, byte);
  return text + (value.size() > kLongest ? "...'" : "'");
}

// A size as --memory takes it, rounded up.
inline std::string size_text(uint64_t bytes) {
  const uint64_t mebibytes = (bytes + (1 << 20) - 1) >> 20;
  return mebibytes < 10240 ? concat(mebibytes, 'M') : concat((mebibytes + 1023) / 1024, 'G');
}

}  // namespace tallyho
