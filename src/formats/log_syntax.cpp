#include "formats/log_syntax.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/fail.hpp"
#include "formats/log_text.hpp"
#include "values/scanner.hpp"

namespace tallyho::formats {
namespace {

constexpr std::string_view kConfigSpaces = " \t\r\n";

using Spelling = std::pair<std::string_view, std::string_view>;

constexpr auto kApacheDirectives = std::to_array<Spelling>({
    {"a", "remote_addr"},
    {"A", "server_addr"},
    {"b", "body_bytes_sent"},
    {"B", "body_bytes_sent"},
    {"D", "request_time_us"},
    {"f", "request_filename"},
    {"h", "remote_addr"},
    {"H", "server_protocol"},
    {"I", "request_length"},
    {"l", "ident"},
    {"m", "request_method"},
    {"O", "bytes_sent"},
    {"p", "server_port"},
    {"P", "pid"},
    {"r", "request"},
    {"s", "status"},
    {"t", "time_local"},
    {"T", "request_time"},
    {"u", "remote_user"},
    {"U", "uri"},
    {"v", "server_name"},
    {"V", "host"},
    {"{c}a", "realip_remote_addr"},
    {"{c}h", "realip_remote_addr"},
    {"{s}T", "request_time"},
    {"{ms}T", "request_time_ms"},
    {"{us}T", "request_time_us"},
    {"{remote}p", "remote_port"},
});

// What stands in front of a header's, cookie's or variable's own name.
constexpr auto kApacheFamilies = std::to_array<Spelling>(
    {{"i", "http_"}, {"o", "sent_http_"}, {"C", "cookie_"}, {"e", ""}, {"n", ""}, {"x", ""}});

// Variables that spell one value together.
constexpr auto kJoinedVariables =
    std::to_array<Spelling>({{"$uri$is_args$args", "request_uri"}, {"%U%q", "request_uri"}});

bool is_name_byte(char byte) { return is_ascii_letter(byte) || is_digit(byte) || byte == '_'; }

std::string_view take_front(std::string_view& text, size_t size) {
  const std::string_view taken = text.substr(0, size);
  text.remove_prefix(taken.size());
  return taken;
}

// The length of the quoted string that starts the text, with its quotes, or npos.
size_t quoted_size(std::string_view text) {
  for (size_t at = 1; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
    if (text[at] == text[0]) return at + 1;
  }
  return std::string_view::npos;
}

// Joins the words of a directive that are in quotes or hold variables. The others are its name and options.
std::string join_config_words(std::string_view text) {
  std::string format;
  while (!(text = without_leading(text, kConfigSpaces)).empty() && text[0] != ';') {
    if (text[0] == '#') {
      take_front(text, text.find('\n'));
    } else if (text[0] == '"' || text[0] == '\'') {
      const size_t size = quoted_size(text);
      if (size == std::string_view::npos) {
        fail_usage("--log-format: the quote of ", quote(text), " is not closed");
      }
      format += take_front(text, size).substr(1, size - 2);
    } else {
      const std::string_view word = take_front(text, text.find_first_of(" \t\r\n;"));
      if (word.find_first_of("$%") != std::string_view::npos) format += word;
    }
  }
  return format;
}

// A bare format may start with a quote too, but then has more variables behind that quote's end.
bool is_config_text(std::string_view text) {
  if (text.starts_with("log_format ") || text.starts_with("log_format\t") || text.starts_with('\'') ||
      equal_ignoring_case(text.substr(0, 9), "LogFormat")) {
    return true;
  }
  const size_t size = text.starts_with('"') ? quoted_size(text) : std::string_view::npos;
  return size != std::string_view::npos && text.find_first_of("$%", size) == std::string_view::npos &&
         text.find_first_of(" \\") < size;
}

std::string without_escapes(std::string_view text) {
  std::string plain;
  for (size_t at = 0; at < text.size(); ++at) {
    const char next = text[at] == '\\' && at + 1 < text.size() ? text[at + 1] : '\0';
    const size_t escape = std::string_view("\"'\\tn\n").find(next);
    if (escape != std::string_view::npos) ++at;
    if (next != '\n') plain += escape == std::string_view::npos ? text[at] : "\"'\\\t\n"[escape];
  }
  return plain.substr(0, plain.find_last_not_of('\n') + 1);
}

// $name or ${name}. These return nothing, and leave the text, where no variable starts it.
LogVariable take_nginx_variable(std::string_view& text) {
  if (!text.starts_with('$')) return {};
  const bool braced = text.starts_with("${");
  const std::string_view rest = text.substr(braced ? 2 : 1);
  const std::string_view name(rest.begin(), std::ranges::find_if_not(rest, is_name_byte));
  if (name.empty()) return {};
  if (braced && !rest.substr(name.size()).starts_with('}')) {
    fail_usage("--log-format: the brace of ", quote(text), " is not closed");
  }
  return {std::string(name), std::string(take_front(text, name.size() + (braced ? 3 : 1)))};
}

// Of a directive without its percent sign and conditions.
std::string apache_name(std::string_view directive) {
  if (const auto* known = std::ranges::find(kApacheDirectives, directive, &Spelling::first);
      known != kApacheDirectives.end()) {
    return std::string(known->second);
  }
  if (directive.ends_with("}t")) return "time";
  const std::string_view letter = directive.substr(directive.size() - 1);
  const auto* family = std::ranges::find(kApacheFamilies, letter, &Spelling::first);
  if (!directive.starts_with('{') || family == kApacheFamilies.end()) return concat('%', directive);
  std::string name(family->second);
  for (const char byte : directive.substr(1, directive.size() - 3)) {
    name += byte == '-' ? '_' : ascii_lower(byte);
  }
  return name;
}

// %h, %>s, %!200,304{Referer}i.
LogVariable take_apache_variable(std::string_view& text) {
  if (!text.starts_with('%')) return {};
  const std::string_view rest = without_leading(text.substr(1), "<>!,0123456789");
  const size_t letter = rest.starts_with('{') ? std::min(rest.find('}'), rest.size()) + 1 : 0;
  if (letter >= rest.size() || !is_ascii_letter(rest[letter])) {
    fail_usage("--log-format: ", quote(text), " does not start with a directive such as %h or %{Referer}i");
  }
  return {apache_name(rest.substr(0, letter + 1)),
          std::string(take_front(text, text.size() - rest.size() + letter + 1))};
}

LogVariable take_variable(std::string_view& text, bool nginx) {
  for (const auto& [written, name] : kJoinedVariables) {
    if (text.starts_with(written)) return {std::string(name), std::string(take_front(text, written.size()))};
  }
  return nginx ? take_nginx_variable(text) : take_apache_variable(text);
}

}  // namespace

std::vector<LogVariable> parse_log_format(std::string_view pasted) {
  const std::string_view trimmed = without_outer(pasted, kConfigSpaces);
  const std::string format = without_escapes(is_config_text(trimmed) ? join_config_words(trimmed) : pasted);
  if (format.find('\n') != std::string::npos) fail_usage("--log-format: a record must be one line");
  const bool nginx = std::ranges::count(format, '$') >= std::ranges::count(format, '%');

  std::vector<LogVariable> variables(1);
  for (std::string_view text = format; !text.empty();) {
    if (!nginx && text.starts_with("%%")) {
      variables.back().after += take_front(text, 2)[0];
    } else if (LogVariable variable = take_variable(text, nginx); variable.name.empty()) {
      variables.back().after += take_front(text, 1);
    } else {
      if (variable.name == "time_local" && !nginx) {  // %t brings its own brackets.
        variables.back().after += '[';
        variable.after += ']';
      }
      variables.push_back(std::move(variable));
    }
  }
  if (variables.size() == 1) {
    fail_usage("--log-format ", quote(pasted),
               " has no variable such as $status or %>s; put it in single quotes, ",
               "so that the shell leaves them alone. The combined and common formats need no option");
  }
  return variables;
}

}  // namespace tallyho::formats
