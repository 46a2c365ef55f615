// What tells Zeek's logs from W3C's. Both name their columns on a line that starts with '#'.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "formats/access/names.hpp"

namespace tallyho::formats {

struct W3cDialect {
  // The starts of the directives that say how to read the rows. The first is the one with the names.
  std::span<const std::string_view> keywords;
  // The separator is the byte behind the first keyword, and nothing is quoted.
  bool is_zeek = false;

  // They hold under a header that has a column named `mark`, or under any if that is empty.
  std::span<const Alias> aliases;
  std::string_view mark;
};

inline constexpr auto kW3cKeywords = std::to_array<std::string_view>({"#Fields:"});
inline constexpr auto kW3cAliases = std::to_array<Alias>(
    {{"url", "cs-uri"}, {"path", "cs-uri-stem", FieldPart::path}, {"query", "cs-uri-query"}});
inline constexpr W3cDialect kW3c{.keywords = kW3cKeywords, .aliases = kW3cAliases};

enum ZeekKeyword : size_t { zeek_fields, zeek_empty_field, zeek_unset_field };
inline constexpr auto kZeekKeywords =
    std::to_array<std::string_view>({"#fields", "#empty_field", "#unset_field"});
// Those of http.log.
inline constexpr auto kZeekAliases = std::to_array<Alias>({{"ip", "id.orig_h"},
                                                           {"user", "username"},
                                                           {"time", "ts"},
                                                           {"url", "uri"},
                                                           {"protocol", "version", FieldPart::http_version},
                                                           {"status", "status_code"},
                                                           {"bytes", "response_body_len"},
                                                           {"referer", "referrer"},
                                                           {"agent", "user_agent"},
                                                           {"vhost", "host"}});
inline constexpr W3cDialect kZeek{
    .keywords = kZeekKeywords, .is_zeek = true, .aliases = kZeekAliases, .mark = "uri"};

}  // namespace tallyho::formats
