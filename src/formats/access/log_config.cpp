#include "formats/access/log_config.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "base/fail.hpp"
#include "formats/strings.hpp"
#include "values/scanner.hpp"

namespace tallyho::formats {
namespace {

constexpr std::string_view kConfigSpaces = " \t\r\n";

struct ConfigDirective {
  std::string_view name;
  Server server;
  size_t before_format;  // The number of words: the directive, and any name of a format or a file.
};

constexpr auto kDirectives = std::to_array<ConfigDirective>({{"log_format", Server::nginx, 2},
                                                             {"LogFormat", Server::apache, 1},
                                                             {"CustomLog", Server::apache, 2},
                                                             {"GlobalLog", Server::apache, 2}});

bool has_variable(std::string_view text) { return text.find_first_of("$%") != std::string_view::npos; }
bool starts_with_quote(std::string_view text) { return text.starts_with('"') || text.starts_with('\''); }

// By whether more '$' or more '%' could start a variable, since either may also be plain text.
Server likely_server(std::string_view format) {
  ptrdiff_t lead_of_nginx = 0;
  for (size_t at = 1; at < format.size(); ++at) {
    const bool name = is_ascii_letter(format[at]) || is_digit(format[at]) || format[at] == '{';
    if (format[at - 1] == '$' && name) ++lead_of_nginx;
    if (format[at - 1] == '%' && (name || std::string_view("<>!^").contains(format[at]))) {
      --lead_of_nginx;
    }
  }
  return lead_of_nginx >= 0 ? Server::nginx : Server::apache;
}

std::string without_continuations(std::string_view text) {
  std::string joined;
  while (!text.empty()) {
    if (text.starts_with("\\\n") || text.starts_with("\\\r\n")) {
      take_front(text, text.find('\n') + 1);
    } else {
      joined += take_front(text, 1);
    }
  }
  return joined;
}

std::string without_escapes(std::string_view text) {
  std::string plain;
  for (size_t at = 0; at < text.size(); ++at) {
    const char next = text[at] == '\\' && at + 1 < text.size() ? text[at + 1] : '\0';
    const size_t escape = std::string_view("\"'\\tnr").find(next);
    if (escape != std::string_view::npos) ++at;
    plain += escape == std::string_view::npos ? text[at] : "\"'\\\t\n\r"[escape];
  }
  return plain.substr(0, plain.find_last_not_of("\r\n") + 1);
}

// The length of the quoted string that starts the text, with its quotes.
size_t quoted_size(std::string_view text) {
  for (size_t at = 1; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
    if (text[at] == text[0]) return at + 1;
  }
  return std::string_view::npos;
}

// The words of the first directive, with their quotes. One that is never closed takes the rest.
std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  while (!(text = without_leading(text, kConfigSpaces)).empty() && text[0] != ';') {
    if (text[0] == '#') {
      take_front(text, text.find('\n'));
    } else {
      words.push_back(
          take_front(text, starts_with_quote(text) ? quoted_size(text) : text.find_first_of(" \t\r\n;")));
    }
  }
  return words;
}

std::string_view without_quotes(std::string_view word) {
  if (!starts_with_quote(word)) return word;
  if (quoted_size(word) == std::string_view::npos) {
    fail_usage("--log-format: the quote of ", quote(word), " is not closed");
  }
  return word.substr(1, word.size() - 2);
}

// The words start at the format. nginx joins them all, while Apache's format is only the first.
LogConfig read_arguments(std::span<const std::string_view> words, Server server) {
  LogConfig config{.server = server};
  if (server == Server::apache && words.size() > 1) {
    if (has_variable(words[1]) && words[1].find("expr=") > 1) {
      fail_usage("--log-format: the format ends before ", quote(words[1]),
                 "; write the quotes within it as \\\"");
    }
    words = words.first(1);
  }
  for (const std::string_view word : words) {
    const std::string_view text = without_quotes(word);
    if (config.format.empty() && text.starts_with("escape=")) {
      if (text == "escape=json") config.escaping = Escaping::json;
      if (text == "escape=none") config.escaping = Escaping::none;
    } else {
      config.format += text;
    }
  }
  config.format = without_escapes(config.format);
  return config;
}

// Whether the words are a directive's arguments. A bare format may hold quotes too, as in "$a" "$b".
bool are_arguments(std::span<const std::string_view> words, std::string_view text, Server server) {
  if (words[0].starts_with("escape=")) return true;
  const auto is_bare_variable = [](std::string_view word) {
    return !starts_with_quote(word) && has_variable(word);
  };
  if (!starts_with_quote(words[0]) || std::ranges::any_of(words, is_bare_variable)) return false;
  const bool joins_strings = words[0].starts_with('\'') || text.contains('\n');
  if (joins_strings && (server == Server::nginx || std::ranges::none_of(words.subspan(1), has_variable))) {
    return true;
  }
  return quoted_size(words[0]) != std::string_view::npos &&
         words[0].find_first_of(" \\") != std::string_view::npos &&
         !has_variable({end_of(words[0]), end_of(text)});
}

}  // namespace

LogConfig read_log_config(std::string_view pasted) {
  const std::string joined = without_continuations(pasted);
  const std::string_view text = without_outer(joined, kConfigSpaces);
  const std::vector<std::string_view> all_words = split_words(text);
  std::span words(all_words);
  for (const ConfigDirective& directive : kDirectives) {
    if (!words.empty() && equal_ignoring_case(words[0], directive.name)) {
      // Users may paste nginx's directive without the format's name.
      const bool unnamed = directive.server == Server::nginx && words.size() > 1 &&
                           (has_variable(words[1]) || words[1].starts_with("escape="));
      return read_arguments(words.subspan(unnamed ? 1 : std::min(directive.before_format, words.size())),
                            directive.server);
    }
  }
  if (words.size() > 1 && words[1].starts_with("escape=") && !has_variable(words[0])) {
    words = words.subspan(1);
  }
  const Server server = likely_server(text);
  if (!words.empty() && are_arguments(words, text, server)) return read_arguments(words, server);
  return {without_escapes(joined), server};
}

}  // namespace tallyho::formats
