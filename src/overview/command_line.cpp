#include "overview/command_line.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "formats/format_type.hpp"
#include "text/utf8.hpp"
#include "values/scanner.hpp"

namespace tallyho::overviews {
namespace {

bool is_safe_in_shell(char byte) {
  return is_digit(byte) || (ascii_lower(byte) >= 'a' && ascii_lower(byte) <= 'z') ||
         std::string_view("_-./,:@%+=").contains(byte);
}

// A name keeps its double quotes only where it would be read as something else without them.
std::string_view plainly(std::string_view field) {
  const std::string_view name = unquoted(field);
  return std::ranges::all_of(name, is_digit) || name.contains(',') || name.starts_with('"') || name == "@file"
             ? field
             : name;
}

}  // namespace

std::string shell_word(std::string_view text) {
  if (!text.empty() && text[0] != '=' && std::ranges::all_of(text, is_safe_in_shell)) {
    return std::string(text);
  }
  std::string word = "'";
  for (text::Character next; !text.empty(); text.remove_prefix(next.size)) {
    next = text::first_character(text);
    if (!text::is_control(next.code)) {
      word += next.code == '\'' ? R"('\'')" : text.substr(0, next.size);
      continue;
    }
    word += "'$'";
    for (const char byte : text.substr(0, next.size)) {
      const auto code = static_cast<uint8_t>(byte);
      word += concat('\\', code / 64, code / 8 % 8, code % 8);
    }
    word += "''";
  }
  return word + '\'';
}

std::string command_for(const Query& query, std::string_view every) {
  std::string command = "tallyho";
  const auto flag = [&](std::string_view name, bool is_set) {
    if (is_set) command += concat(' ', name);
  };
  const auto option = [&](std::string_view name, std::string_view value) {
    if (!value.empty()) command += concat(' ', name, ' ', shell_word(value));
  };
  const auto options = [&](std::string_view name, const std::vector<std::string>& values) {
    for (const std::string& value : values) command += concat(' ', name, ' ', shell_word(value));
  };
  for (const Field& key : query.keys) option("-k", plainly(key));
  flag("--words", query.split == Split::words);
  flag("--patterns", query.patterns);
  for (const Measure& sum : query.measures) option("--sum", sum.field);
  option("--every", every);
  option("--message", query.message);
  flag("-i", query.ignore_case);

  const Filters& filters = query.filters;
  options("-g", filters.grep);
  options("-v", filters.exclude);
  options("-w", filters.where);
  option("--since", filters.since);
  option("--until", filters.until);
  option("--now", filters.now);
  option("--time", plainly(query.time));

  const Reading& reading = query.reading;
  if (reading.format != Format::automatic) option("--format", formats::type_of(reading.format).name);
  option("-d", reading.delimiter == "\t" ? "tab" : reading.delimiter);
  option("--log-format", reading.log_format);
  option("--time-format", reading.time_format);
  option("--encoding", reading.encoding);
  flag("--no-header", !reading.header);
  flag("--strict", reading.strict);
  return command;
}

}  // namespace tallyho::overviews
