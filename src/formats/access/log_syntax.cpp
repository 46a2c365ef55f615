#include "formats/access/log_syntax.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/fail.hpp"
#include "formats/strings.hpp"
#include "values/scanner.hpp"

namespace tallyho::formats {
namespace {

using Renaming = std::pair<std::string_view, std::string_view>;

constexpr auto kApacheDirectives = std::to_array<Renaming>({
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
    {"{canonical}p", "server_port"},
    {"{local}p", "server_port"},
    {"{remote}p", "remote_port"},
    {"{pid}P", "pid"},
});

// What stands in front of a header's, cookie's or variable's own name.
constexpr auto kApacheFamilies = std::to_array<Renaming>({{"i", "http_"},
                                                          {"o", "sent_http_"},
                                                          {"^to", "sent_trailer_"},
                                                          {"C", "cookie_"},
                                                          {"e", ""},
                                                          {"n", ""},
                                                          {"x", ""}});

// Runs of variables that together are the request's target.
constexpr auto kTargetSpellings =
    std::to_array<std::string_view>({"uri %q", "uri is_args args", "uri is_args query_string",
                                     "document_uri is_args args", "document_uri is_args query_string"});

// %!200,304{Referer}i has the modifiers "!200,304", the argument "Referer" and the letter "i".
struct ApacheDirective {
  std::string modifiers;
  std::string_view argument;
  std::string_view letter;  // Or three bytes, such as "^FB".

  bool has_modifier(std::string_view any) const { return modifiers.find_first_of(any) != std::string::npos; }
};

bool is_name_byte(char byte) { return is_ascii_letter(byte) || is_digit(byte) || byte == '_'; }

std::string as_nginx_name(std::string_view text) {
  std::string name;
  for (const char byte : text) name += byte == '-' ? '_' : ascii_lower(byte);
  return name;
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
  return {as_nginx_name(name), std::string(take_front(text, name.size() + (braced ? 3 : 1)))};
}

// The text starts after the percent sign. Modifiers may stand on either side of the argument.
ApacheDirective take_apache_directive(std::string_view& text) {
  ApacheDirective directive;
  const auto take_modifiers = [&] {
    directive.modifiers += take_front(text, text.find_first_not_of("<>!,0123456789"));
  };
  take_modifiers();
  if (text.starts_with('{')) {
    directive.argument = take_front(text, text.find('}')).substr(1);
    take_front(text, 1);
    take_modifiers();
  }
  directive.letter = take_front(text, text.starts_with('^') ? 3 : 1);
  return directive;
}

std::string apache_name(const ApacheDirective& directive) {
  const std::string plain = directive.argument.empty()
                                ? std::string(directive.letter)
                                : concat('{', directive.argument, '}', directive.letter);
  const auto* known = std::ranges::find(kApacheDirectives, plain, &Renaming::first);
  if (known != kApacheDirectives.end()) return std::string(known->second);
  const auto* family = std::ranges::find(kApacheFamilies, directive.letter, &Renaming::first);
  if (directive.argument.empty() || family == kApacheFamilies.end()) return concat('%', plain);
  return concat(family->second, as_nginx_name(directive.argument));
}

// The lowest rank keeps a shared name: the final status (%>s), the address (%a) before the host's name (%h),
// and otherwise the directive without argument or modifier.
int apache_rank(const ApacheDirective& directive) {
  const bool other_request =
      directive.letter == "s" ? !directive.has_modifier(">") : directive.has_modifier("<>");
  return (directive.argument.empty() ? 0 : 4) + (directive.letter == "h" ? 2 : 0) + (other_request ? 1 : 0);
}

void describe_time(std::string_view argument, LogVariable& variable) {
  const std::string_view moment = argument.substr(0, argument.find(':'));
  if (moment == "begin" || moment == "end") take_front(argument, moment.size() + 1);
  variable.rank = moment == "end" ? 1 : 0;
  variable.time_format = argument.empty() && variable.conditional ? "[%d/%b/%Y:%T %z]" : argument;
  variable.name = variable.time_format.empty() ? "time_local" : "time";
}

// %h, %>s, %!200,304{Referer}i, %^FB.
LogVariable take_apache_variable(std::string_view& text) {
  if (!text.starts_with('%')) return {};
  std::string_view rest = text.substr(1);
  const ApacheDirective directive = take_apache_directive(rest);
  if (directive.letter.empty() || !is_ascii_letter(directive.letter.back())) {
    fail_usage("--log-format: ", quote(text), " does not start with a directive such as %h or %{Referer}i");
  }
  LogVariable variable{.name = apache_name(directive),
                       .written = std::string(take_front(text, text.size() - rest.size())),
                       .conditional = directive.has_modifier("0123456789"),
                       .rank = apache_rank(directive)};
  if (directive.letter == "t") describe_time(directive.argument, variable);
  if (variable.conditional) variable.rank += 8;
  return variable;
}

// Replaces the last variables by request_uri if they match one of kTargetSpellings.
void join_target(std::vector<LogVariable>& variables) {
  std::string names = variables.back().name;
  std::string written = variables.back().written;
  for (size_t count = 2; count <= 3 && count < variables.size(); ++count) {
    LogVariable& first = variables[variables.size() - count];
    if (!first.after.empty()) return;
    names.insert(0, first.name + ' ');
    written.insert(0, first.written);
    if (std::ranges::count(kTargetSpellings, names) != 0) {
      first.name = "request_uri";
      first.written = written;
      return variables.resize(variables.size() - count + 1);
    }
  }
}

}  // namespace

LogSyntax parse_log_format(std::string_view pasted) {
  const LogConfig config = read_log_config(pasted);
  if (config.format.contains('\n')) fail_usage("--log-format: a record must be one line");
  const bool apache = config.server == Server::apache;

  std::vector<LogVariable> variables(1);
  for (std::string_view text = config.format; !text.empty();) {
    if (apache && text.starts_with("%%")) {
      variables.back().after += take_front(text, 2)[0];
    } else if (LogVariable variable = apache ? take_apache_variable(text) : take_nginx_variable(text);
               variable.name.empty()) {
      variables.back().after += take_front(text, 1);
    } else {
      if (variable.name == "time_local" && apache) {  // %t brings its own brackets.
        variables.back().after += '[';
        variable.after += ']';
      }
      variables.push_back(std::move(variable));
      join_target(variables);
    }
  }
  if (variables.size() == 1) {
    fail_usage("--log-format ", quote(pasted),
               " has no variable such as $status or %>s; put it in single quotes, ",
               "so that the shell leaves them alone. The combined and common formats need no option");
  }
  return {std::move(variables), config.escaping};
}

}  // namespace tallyho::formats
