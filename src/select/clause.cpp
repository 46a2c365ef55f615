#include "select/clause.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "values/ip_address.hpp"
#include "values/number.hpp"
#include "values/scanner.hpp"
#include "values/time_spelling.hpp"

namespace tallyho::select {
namespace {

// The longer ones first.
constexpr std::array<std::string_view, 9> kOperators{"==", "!=", "<=", ">=", "!~", "=", "<", ">", "~"};

// Operators of other languages, and ours for them. The longer ones first.
constexpr std::array<std::pair<std::string_view, std::string_view>, 9> kForeignOperators{{{"!=~", "!~"},
                                                                                          {"!==", "!="},
                                                                                          {"===", "="},
                                                                                          {"==~", "~"},
                                                                                          {"=~", "~"},
                                                                                          {"~=", "~"},
                                                                                          {"=>", ">="},
                                                                                          {"=<", "<="},
                                                                                          {"<>", "!="}}};

// Whether one of the words stands in the value, with another test behind it.
bool joins_tests(std::string_view value, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) {
    return value.find_first_of("=<>~", value.find(word)) != std::string_view::npos;
  });
}

// A pattern for values with wildcards, such as 40x or /api/*.
std::string pattern_for(std::string_view values) {
  std::string pattern;
  for (Scanner text(values); !text.done();) {
    if (text.one_of(",|") != 0) {
      text.skip_all("| ");
      pattern += '|';
    } else if (!pattern.empty() && (is_digit(pattern.back()) || pattern.ends_with('.')) &&
               !pattern.ends_with("\\.") && text.skip("x")) {
      pattern += '.';
    } else if (text.skip("*")) {
      pattern += ".*";
    } else {
      const char byte = text.one_of(text.rest().substr(0, 1));
      pattern += concat(!std::string_view(R"(\^$.[]()?+{})").contains(byte) ? "" : "\\", byte);
    }
  }
  return concat("^(", pattern, ")$");
}

// As 400-499 and 1..5 are.
bool is_range(std::string_view value) {
  Scanner text(value);
  return !text.digits().empty() && (text.skip("-") || text.skip("..")) && !text.digits().empty() &&
         text.done();
}

// The filter that a list, a subnet or a wildcard behind = or != was meant to be. Empty for any other value.
std::string filter_meant(const Clause& clause) {
  const std::string_view field = trim_spaces(clause.field);
  std::string value(trim_spaces(clause.value));
  const bool negated = clause.op == "!=";
  if (value.contains('*') || (value.size() == 3 && is_digit(value[1]) && value[2] == 'x')) {
    return concat(field, negated ? "!~" : "~", pattern_for(value));
  }
  const bool is_subnet = value.contains('/') && parse_ip_address(value.substr(0, value.find('/')));
  if (!is_subnet && value.find_first_of(",|") == value.npos) return "";
  std::ranges::replace(value, '|', ',');
  for (size_t at = 0; (at = value.find(",,")) != value.npos;) value.erase(at, 1);  // From ||.
  return concat(field, ' ', negated ? kNotIn : kIn, ' ', value);
}

std::string slip_in_equality(const Clause& clause, std::span<const std::string> samples) {
  const std::string_view value = trim_spaces(clause.value);
  const auto some_sample = [&](const auto& fits) { return std::ranges::any_of(samples, fits); };
  if (value.size() > 1 && value.starts_with('\'') && value.ends_with('\'')) {
    return "; the single quotes are taken as part of the value";
  }
  if (is_range(value)) return "; for a range, give one -w with >= and one with <=";
  if (const std::string meant = filter_meant(clause); !meant.empty()) {
    return concat("; ", clause.op, " takes one value as it is written, so try -w ", quote(meant));
  }
  if (some_sample([&](const std::string& sample) { return equal_ignoring_case(sample, value); })) {
    return "; -i ignores case";
  }
  const std::optional<Decimal> number = parse_decimal(value);
  if (number &&
      some_sample([&](const std::string& sample) { return parse_decimal(trim_spaces(sample)) == number; })) {
    return "; = compares text, whereas >= and <= compare numbers";
  }
  const auto contains = [&](const std::string& sample) { return sample.contains(value); };
  return !value.empty() && some_sample(contains) ? "; = compares the whole value, whereas ~ finds a part"
                                                 : "";
}

std::string slip_in_list(std::string_view list, std::span<const std::string> samples) {
  if (list.starts_with('\'')) return "; the single quotes are taken as part of the value";
  if (list.starts_with('(') && list.ends_with(')')) return "; the brackets are taken as part of the value";
  for (std::string_view rest = list; !rest.empty();) {
    const size_t end = std::min(rest.find(','), rest.size());
    const std::string_view item = trim_spaces(rest.substr(0, end));
    const auto differs_in_case = [&](const std::string& sample) {
      return sample != item && equal_ignoring_case(sample, item);
    };
    if (std::ranges::any_of(samples, differs_in_case)) return "; -i ignores case";
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return "";
}

// At the first operator from `from` on.
std::optional<Clause> split_at_operator(std::string_view source, size_t from) {
  for (size_t at = from; at < source.size(); ++at) {
    for (const std::string_view op : kOperators) {
      if (source.substr(at).starts_with(op)) {
        return Clause{source.substr(0, at), op, source.substr(at + op.size())};
      }
    }
  }
  return std::nullopt;
}

std::optional<Clause> split_at_in(std::string_view source, size_t from) {
  for (size_t at = source.find(' ', from); at < source.size(); at = source.find(' ', at + 1)) {
    for (const std::string_view op : {kNotIn, kIn}) {
      const std::string word = concat(' ', op, ' ');
      if (equal_ignoring_case(source.substr(at, word.size()), word)) {
        return Clause{source.substr(0, at), op, source.substr(at + word.size())};
      }
    }
  }
  return std::nullopt;
}

// In `time in ms>5` the word is part of a name. An operator belongs to a list only in quotes or in a path.
bool may_be_list(std::string_view text) {
  bool quoted = false;
  return trim_spaces(text).starts_with('/') || std::ranges::none_of(text, [&](char byte) {
           quoted ^= byte == '"';
           return !quoted && std::string_view("=<>~").contains(byte);
         });
}

}  // namespace

Clause split_clause(std::string_view source) {
  const std::string_view text = source.substr(std::min(source.find_first_not_of(' '), source.size()));
  const size_t name_end = text.starts_with('"') ? text.find('"', 1) : 0;
  const std::optional<Clause> test = split_at_operator(text, name_end);
  const std::optional<Clause> list = split_at_in(text, name_end);
  if (list && (!test || (list->field.size() < test->field.size() && may_be_list(list->value)))) return *list;
  if (test) return *test;
  fail_usage("bad filter ", quote(source),
             ": expected FIELD OP VALUE, where OP is one of = != < <= > >= ~ !~, or FIELD in A,B");
}

std::string likely_slip_in_pattern(std::string_view pattern) {
  if (pattern.contains("\\|")) {
    return "; alternatives are written a|b, without a backslash";
  }
  return pattern.size() > 2 && pattern.starts_with('/') && pattern.ends_with('/')
             ? "; the slashes are taken as part of the pattern"
             : "";
}

std::string likely_slip(std::string_view source, std::span<const std::string> samples) {
  const Clause clause = split_clause(source);
  if (clause.has_list()) return slip_in_list(trim_spaces(clause.value), samples);
  const std::string_view from_op = source.substr(source.size() - clause.op.size() - clause.value.size());
  for (const auto& [foreign, ours] : kForeignOperators) {
    if (from_op.starts_with(foreign)) return concat("; for ", foreign, " write ", ours);
  }
  if (joins_tests(clause.value, {" or ", " OR ", "||"})) {
    return "; a filter is one test, so for either of two values write -w 'FIELD in A,B'";
  }
  const bool is_equality = clause.op == "=" || clause.op == "==" || clause.op == "!=";
  if (joins_tests(clause.value, {" and ", " AND ", "&&", " & "}) ||
      (is_equality && joins_tests(clause.value, {",", " "}))) {
    return "; a filter is one test, so give each a -w of its own, and all must hold";
  }
  if (clause.op.ends_with('~')) return likely_slip_in_pattern(trim_spaces(clause.value));
  if (!is_equality && !parse_decimal(trim_spaces(clause.value)) &&
      parse_spelt_time(trim_spaces(clause.value))) {
    return "; --since and --until compare times";
  }
  return is_equality ? slip_in_equality(clause, samples) : "";
}

}  // namespace tallyho::select
