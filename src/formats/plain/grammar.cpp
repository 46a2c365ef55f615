#include "formats/plain/grammar.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "formats/log_lines.hpp"
#include "formats/plain/header.hpp"

namespace tallyho::formats {
namespace {

// More lines would tell no more, and their tokens are outside the budget.
constexpr size_t kMostLinesToLearn = 48;

struct TokenLine {
  std::string_view text;
  std::vector<Token> tokens;
};

using IndexCounts = std::array<size_t, Grammar::kMostTokens>;

// The tokens that could be a header's: those before a payload or two plain words in a row.
std::span<const Token> possible_header(std::span<const Token> tokens) {
  tokens = tokens.first(std::min(tokens.size(), Grammar::kMostTokens));
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].starts_payload()) return tokens.first(i);
    if (i > 0 && tokens[i - 1].is_plain_word() && tokens[i].is_plain_word()) return tokens.first(i - 1);
  }
  return tokens;
}

std::optional<size_t> time_index_of(std::span<const Token> tokens) {
  for (size_t index = 0; const Token& token : possible_header(tokens)) {
    if (token.kind == Token::Kind::time) return index;
    // Pairs, cells and prose may have times too.
    if (token.text.contains('=') || (token.level == nullptr && token.text.contains(','))) break;
    if (token.is_plain_word() && std::ranges::any_of(tokens.first(index), &Token::is_plain_word)) break;
    ++index;
  }
  return std::nullopt;
}

// Without a time, it takes a level that stands out, with no plain word before it, to make a header.
bool starts_with_level(std::span<const Token> tokens) {
  for (const Token& token : possible_header(tokens)) {
    if (token.level != nullptr && token.stands_out && token.level->is_common) return true;
    if (token.is_plain_word() || token.text.contains('=')) break;
  }
  return false;
}

size_t most_usual(const IndexCounts& counts) {
  return static_cast<size_t>(std::ranges::max_element(counts) - counts.begin());
}

bool is_nearly_all(size_t count, size_t of) { return 10 * count >= 9 * of; }

std::optional<size_t> learn_level_index(std::span<const TokenLine> lines) {
  IndexCounts any{};
  IndexCounts weights{};
  size_t standing_out = 0;
  for (const TokenLine& line : lines) {
    bool stands_out = false;
    for (size_t index = 0; const Token& token : possible_header(line.tokens)) {
      any[index] += token.level != nullptr && (index == 0 || !line.tokens[index - 1].is_plain_word()) ? 1 : 0;
      if (token.level != nullptr && token.stands_out) {
        stands_out = true;
        weights[index] += token.is_in_capitals() ? 3 : 2;  // A thread may be named [system].
        if (token.kind == Token::Kind::label) break;
      }
      ++index;
    }
    standing_out += stands_out ? 1 : 0;
  }
  if (2 * standing_out >= lines.size()) return most_usual(weights);
  const size_t index = most_usual(any);
  return is_nearly_all(any[index], lines.size()) ? std::optional(index) : std::nullopt;
}

bool has_year(std::string_view time) {
  const std::string_view date = time.substr(0, time.find(':'));
  const auto runs_of_digits = [](std::string_view text) {
    size_t runs = 0;
    for (size_t i = 0; i < text.size(); ++i) {
      runs += is_digit(text[i]) && (i == 0 || !is_digit(text[i - 1])) ? 1 : 0;
    }
    return runs;
  };
  // Syslog's form has only the day before the hour, and nothing behind the seconds but their fraction.
  return !is_ascii_letter(time[0]) || runs_of_digits(date) > 2 || time.substr(date.size()).contains(' ');
}

// A program with a pid proves syslog. Without one, the time must be in one of syslog's own forms.
bool is_syslog(Grammar grammar, std::span<const TokenLine> lines) {
  if (grammar.time_index != 0) return false;
  grammar.is_syslog = true;
  size_t tagged = 0;
  bool is_proved = false;
  for (const TokenLine& line : lines) {
    const LineHeader header = read_header(grammar, line.text).value_or(LineHeader());
    const bool has_priority = line.text.starts_with('<');
    const bool has_level_first = line.tokens.size() > 1 && line.tokens[1].level != nullptr;
    if (!has_priority && (header.program.empty() || has_level_first || line.text.starts_with('[') ||
                          header.host.find_first_of("[|=") != std::string_view::npos || header.host == "-")) {
      continue;
    }
    ++tagged;
    const bool has_offset =
        header.time.contains('T') && header.time.find_first_of("+-", 19) != std::string_view::npos;
    is_proved |= has_priority || !header.pid.empty() ||
                 (!header.host.empty() && (has_offset || !has_year(header.time)));
  }
  return is_proved && 2 * tagged > lines.size();
}

bool has_tail(Grammar grammar, std::span<const TokenLine> lines) {
  const auto message_size = [&](bool with_tail, const TokenLine& line) {
    grammar.has_tail = with_tail;
    return read_header(grammar, line.text).value_or(LineHeader()).message.size();
  };
  const auto shows_tail = [&](const TokenLine& line) {
    return message_size(true, line) != message_size(false, line);
  };
  return 2 * static_cast<size_t>(std::ranges::count_if(lines, shows_tail)) > lines.size();
}

}  // namespace

Grammar learn_grammar(std::string_view lines, const std::string& time_format) {
  Grammar grammar{TimeShapes(time_format)};
  std::vector<TokenLine> candidates;
  IndexCounts dated{};
  size_t levelled = 0;
  visit_log_lines(lines, [&](std::string_view line) {
    TokenLine tokens{line, first_tokens(line, grammar.times)};
    const std::optional<size_t> time = time_index_of(tokens.tokens);
    const bool has_level = starts_with_level(tokens.tokens);
    if (is_space_or_tab(line[0]) && !has_level) return true;
    if (grammar.unindented_lines++ == 0) grammar.starts_with_header = time || has_level;
    if (time) ++dated[*time];
    levelled += has_level ? 1 : 0;
    if (time || has_level) candidates.push_back(std::move(tokens));
    return candidates.size() < kMostLinesToLearn;
  });
  if (candidates.empty()) return grammar;

  if (const size_t index = most_usual(dated); 3 * dated[index] >= std::max<size_t>(levelled, 1)) {
    grammar.time_index = index;
  }
  std::erase_if(candidates, [&](const TokenLine& line) {
    return grammar.time_index ? time_index_of(line.tokens) != grammar.time_index
                              : !starts_with_level(line.tokens);
  });
  grammar.headed_lines = candidates.size();
  if (candidates.empty()) return grammar;
  const bool are_stamped =
      grammar.time_index || std::ranges::all_of(candidates, starts_with_number, &TokenLine::text);
  grammar.continuation = are_stamped ? Grammar::Continuation::undated : Grammar::Continuation::indented;
  grammar.lacks_year = grammar.time_index && !has_year(candidates[0].tokens[*grammar.time_index].text);
  grammar.is_syslog = is_syslog(grammar, candidates);
  if (grammar.is_syslog) return grammar;
  grammar.level_index = learn_level_index(candidates);
  grammar.has_tail = has_tail(grammar, candidates);
  return grammar;
}

}  // namespace tallyho::formats
