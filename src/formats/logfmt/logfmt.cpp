#include "formats/logfmt/logfmt.hpp"

#include <algorithm>

#include "formats/log_lines.hpp"
#include "formats/logfmt/pairs.hpp"
#include "formats/logfmt/parser.hpp"
#include "formats/name_list.hpp"

namespace tallyho::formats {
namespace {

bool is_plain_key(std::string_view key) {
  return !key.empty() && std::ranges::all_of(key, is_logfmt_key_byte);
}

}  // namespace

bool is_logfmt_line(std::string_view line) {
  LogfmtPairs pairs(line);
  bool has_first = false;
  while (const std::optional<LogfmtPair> pair = pairs.next()) {
    if (!is_plain_key(pair->key)) continue;
    const std::string_view before(line.data(), pair->key.data());
    if (has_first || is_blank_line(before)) return true;
    // Behind a comma, it may be the cell of a table.
    has_first = is_space_or_tab(before.back()) || is_opening_bracket(before.back());
  }
  return false;
}

std::unique_ptr<Layout> logfmt_layout(const FormatType& type, const Request& request, const Head& head) {
  auto layout = std::make_unique<PrototypeLayout<LogfmtParser>>(type, LogfmtParser(type, request));
  NameList names(request, *layout);
  visit_log_lines(*head.lines(), [&](std::string_view line) {
    LogfmtPairs pairs(line);
    bool has_url = false;
    for (std::optional<LogfmtPair> pair; !names.is_full() && (pair = pairs.next());) {
      if (is_plain_key(pair->key)) names.add(pair->key);
      has_url = has_url || is_url_field(pair->key, pair->text);
    }
    if (has_url) add_url_names(names);
    return names.wants_more();
  });
  return layout;
}

}  // namespace tallyho::formats
