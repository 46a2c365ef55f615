#include "formats/plain/header.hpp"

#include "base/simd.hpp"
#define HWY_TARGET_INCLUDE "formats/plain/header.cpp"
#include <hwy/foreach_target.h>

#include "formats/plain/syslog-inl.hpp"
#include "formats/plain/tail-inl.hpp"

#ifndef TALLYHO_FORMATS_PLAIN_HEADER_SCALAR
#define TALLYHO_FORMATS_PLAIN_HEADER_SCALAR
namespace tallyho::formats {
namespace {

// How far a header must be read.
enum class Reach { time, level, message };

// A log may have levels of its own, such as DEBUG2 or SPAM.
[[gnu::noinline]] std::string_view own_level(std::string_view token) {
  const std::string_view word = without_outer(token, "[]: ");
  const auto is_capital = [](char byte) { return byte >= 'A' && byte <= 'Z'; };
  const bool fits = word.size() >= 3 && word.size() <= Levels::kLongest && is_capital(word[0]) &&
                    std::ranges::all_of(word, [&](char byte) { return is_capital(byte) || is_digit(byte); });
  return fits ? word : kMissing;
}

[[gnu::noinline]] std::string_view in_lower_case(std::string_view word, Arena& scratch) {
  const auto lower = [](char byte) { return static_cast<char>(byte | 0x20); };  // Digits have the bit.
  return scratch.commit(std::ranges::transform(word, scratch.reserve(word.size()), lower).out);
}

}  // namespace
}  // namespace tallyho::formats
#endif

HWY_BEFORE_NAMESPACE();
namespace tallyho::formats::HWY_NAMESPACE {

// Looks for the level from token `index` on, and leaves `tokens` behind it. Returns the token, if it is
// there.
HWY_INLINE Token read_level(const Grammar& grammar, size_t index, Tokens& tokens, LineHeader& header) {
  const size_t usual = grammar.level_index.value_or(index);
  // Some lines may have more tokens before their level, or come from another program.
  const size_t last = grammar.level_index ? Grammar::kMostTokens : usual;
  Token found;
  bool follows_plain_word = false;
  for (Tokens ahead = tokens; index <= last; ++index) {
    const Token token = ahead.next();
    const bool is_usual = grammar.level_index == index && (!header.time.empty() || token.stands_out);
    const bool is_level =
        token.level != nullptr && (is_usual || (token.stands_out && !follows_plain_word &&
                                                (token.level->is_common || token.is_in_capitals())));
    const std::string_view name = is_level ? token.level->name : is_usual ? own_level(token.text) : kMissing;
    if (!name.empty()) {
      header.level = name;
      tokens = ahead;
      found = token;
      if (token.kind == Token::Kind::label) break;
    }
    if (index < usual) continue;
    if (found.kind != Token::Kind::end || token.kind == Token::Kind::end || token.starts_payload()) break;
    const bool is_plain = token.is_plain_word();
    if (std::exchange(follows_plain_word, is_plain) && is_plain) break;
  }
  return found;
}

HWY_INLINE std::string_view behind_tail(const Grammar& grammar, Tokens tokens, size_t level_size) {
  return grammar.has_tail ? skip_tail(tokens, level_size == 1) : tokens.rest();
}

HWY_INLINE void read_syslog(Tokens tokens, bool has_version, LineHeader& header) {
  if (has_version) {
    header = read_rfc5424(tokens, {header.time, header.level});
  } else {
    read_rfc3164(tokens, header);
  }
  // Many programs start their message with a level, which says more than the priority.
  if (const Level* const level = Tokens(header.message).peek_level()) header.level = level->name;
}

// Takes the tokens up to and with the time, if that is there. Returns whether it was.
HWY_INLINE bool read_time(const Grammar& grammar, Tokens& tokens, LineHeader& header) {
  for (size_t index = 0; index < *grammar.time_index; ++index) {
    const Token token = tokens.next();
    if (grammar.level_index == index) {
      header.level = token.level != nullptr ? token.level->name : own_level(token.text);
    }
  }
  const Token time = tokens.next_time([&](std::string_view text) { return grammar.times.size_of(text); });
  if (time.kind != Token::Kind::time) return false;
  header.time = time.text;
  if (time.level != nullptr) header.level = time.level->name;
  return true;
}

// Whether a line that has no time starts a record.
HWY_INLINE bool is_undated_record(const Grammar& grammar, std::string_view line) {
  if (grammar.continuation == Grammar::Continuation::undated) {
    return !grammar.time_index && starts_with_number(line);
  }
  if (grammar.continuation == Grammar::Continuation::none || !is_space_or_tab(line[0])) return true;
  const Token first = Tokens(line).next();
  return first.level != nullptr && first.stands_out;
}

template <Reach kReach>
HWY_INLINE bool read_line(const Grammar& grammar, std::string_view line, LineHeader& header) {
  const Priority priority = take_priority(line);
  if (HWY_UNLIKELY(line.empty())) return false;
  Tokens tokens(line);
  size_t index = 0;
  if (HWY_LIKELY(grammar.time_index && read_time(grammar, tokens, header))) {
    // Only a level may be indented, to align it.
    if (is_space_or_tab(line[0]) && header.level.empty() && priority.level.empty() &&
        grammar.continuation != Grammar::Continuation::none) {
      return false;
    }
    index = *grammar.time_index + 1;
  } else {
    header.level = kMissing;
    tokens = Tokens(line);
    // In RFC 5424 the next word is the time all the same: a dash, if it is not known.
    if (priority.has_version ? tokens.next_word().empty() : !is_undated_record(grammar, line)) return false;
  }
  const bool has_level = !header.level.empty();
  if (!has_level) header.level = priority.level;
  if constexpr (kReach == Reach::time) return true;

  if ((grammar.is_syslog && !header.time.empty()) || priority.has_version) {
    read_syslog(tokens, priority.has_version, header);
    return true;
  }
  const Token level = has_level ? Token() : read_level(grammar, index, tokens, header);
  if constexpr (kReach == Reach::message) {
    const bool has_header = !header.time.empty() || !header.level.empty();
    header.message = has_header && level.kind != Token::Kind::label
                         ? behind_tail(grammar, tokens, level.text.size())
                         : tokens.rest();
  }
  return true;
}

// A shortcut for the commonest start of a line: a time, a space, a level and a space.
template <Reach kReach>
HWY_INLINE bool read_time_and_level(const Grammar& grammar, std::string_view line, LineHeader& header) {
  const size_t time_size = grammar.times.size_if_known(line);
  const char* const word = line.data() + time_size + 1;
  const auto [level, size] = Levels::at_start_of(word);
  if (time_size == 0 || level == nullptr || word + size >= end_of(line) || word[-1] != ' ' ||
      word[size] != ' ') {
    return false;
  }
  header.time = {line.data(), time_size};
  header.level = level->name;
  if constexpr (kReach == Reach::message) {
    header.message = behind_tail(grammar, Tokens({word + size, end_of(line)}), size);
  }
  return true;
}

// The same for syslog: a time, a host, and a program with or without a pid, each followed by one space.
HWY_INLINE bool read_usual_syslog(const Grammar& grammar, std::string_view line, LineHeader& header) {
  const size_t time_size = grammar.times.size_if_known(line);
  const char* const host = line.data() + time_size + 1;
  const Window window(host);
  const uint64_t spaces = window.equal(' ');
  const char* const program = host + lowest_bit(spaces) + 1;
  const char* const colon = host + lowest_bit(spaces & (spaces - 1)) - 1;
  const char* const mark = host + lowest_bit(window.equal(':', '[', '\t'));
  const char* const message = colon + 2;
  if (time_size == 0 || host[-1] != ' ' || program - host < 2 || mark <= program || mark > colon ||
      message >= end_of(line) || colon[0] != ':' || colon[1] != ' ' || is_space_or_tab(*message) ||
      (mark != colon && (*mark != '[' || colon[-1] != ']'))) {
    return false;
  }
  header.host = {host, program - 1};
  if ((window.equal('.') & first_bits(header.host.size())) != 0 && dotted_level(header.host) != nullptr) {
    return false;
  }
  header.time = {line.data(), time_size};
  header.program = {program, mark};
  if (mark != colon) header.pid = {mark + 1, colon - 1};
  header.message = {message, end_of(line)};
  if (const Level* const level = Tokens(header.message).peek_level()) header.level = level->name;
  return true;
}

template <Reach kReach>
HWY_FLATTEN void read_lines(const Grammar& grammar, std::span<const HeaderColumn> columns,
                            RecordBatch& batch) {
  // Each part is written by name, which keeps the header in registers. Those that nobody wants go to one
  // column.
  Column unwanted;
  const auto column_of = [&](HeaderPart part) -> Column& {
    const auto wanted = std::ranges::find(columns, part, &HeaderColumn::part);
    return wanted == columns.end() ? unwanted : batch.columns[wanted->column];
  };
  Column& times = column_of(&LineHeader::time);
  Column& levels = column_of(&LineHeader::level);
  Column& hosts = column_of(&LineHeader::host);
  Column& programs = column_of(&LineHeader::program);
  Column& pids = column_of(&LineHeader::pid);
  Column& messages = column_of(&LineHeader::message);
  const auto write = [&](size_t row, bool has_header, const LineHeader& header) HWY_ATTR
      __attribute__((always_inline)) {
        batch.verdicts[row] = has_header ? Verdict::parsed : Verdict::bad;
        times[row] = header.time;
        if constexpr (kReach >= Reach::level) levels[row] = header.level;
        if constexpr (kReach >= Reach::message) {
          hosts[row] = header.host;
          programs[row] = header.program;
          pids[row] = header.pid;
          messages[row] = header.message;
        }
      };

  std::array<uint16_t, kBatchSize> unread;
  size_t count = 0;
  const auto try_shortcut = [&](const auto& read) HWY_ATTR {
    for (size_t row = 0, rows = batch.size; row < rows; ++row) {
      if (LineHeader header; read(batch.records[row], header)) {
        write(row, true, header);
      } else {
        unread[count++] = static_cast<uint16_t>(row);
      }
    }
  };
  if (grammar.is_syslog && kReach != Reach::time) {
    try_shortcut([&](std::string_view line, LineHeader& header)
                     HWY_ATTR { return read_usual_syslog(grammar, line, header); });
  } else {
    const bool applies = grammar.time_index == 0 && grammar.level_index == 1;
    try_shortcut([&](std::string_view line, LineHeader& header)
                     HWY_ATTR { return applies && read_time_and_level<kReach>(grammar, line, header); });
  }
  for (const size_t row : std::span(unread).first(count)) {
    LineHeader header;
    const bool has_header = read_line<kReach>(grammar, batch.records[row], header);
    write(row, has_header, header);
  }
}

void read_batch(const Grammar& grammar, std::span<const HeaderColumn> columns, RecordBatch& batch,
                Reach reach) {
  switch (reach) {
    case Reach::time: return read_lines<Reach::time>(grammar, columns, batch);
    case Reach::level: return read_lines<Reach::level>(grammar, columns, batch);
    case Reach::message: return read_lines<Reach::message>(grammar, columns, batch);
  }
}

bool read_one(const Grammar& grammar, std::string_view line, Reach reach, LineHeader& header) {
  return reach == Reach::time ? read_line<Reach::time>(grammar, line, header)
                              : read_line<Reach::message>(grammar, line, header);
}

void split_tokens(std::string_view line, TimeShapes& times, std::vector<Token>& found) {
  take_priority(line);
  Tokens tokens(line);
  bool has_time = false;
  bool has_level = false;
  found.reserve(2 * Grammar::kMostTokens);
  while (found.size() < (has_time || has_level ? 2 : 1) * Grammar::kMostTokens) {
    Token token;
    if (!has_time && found.size() < Grammar::kMostTokens) {
      token = tokens.next_time([&](std::string_view text) { return times.learn(text); });
    }
    has_time |= token.kind == Token::Kind::time;
    if (token.kind == Token::Kind::end) token = tokens.next();
    if (token.kind == Token::Kind::end) break;
    has_level |= token.level != nullptr;
    found.push_back(token);
  }
}

}  // namespace tallyho::formats::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tallyho::formats {

void read_headers(const Grammar& grammar, std::span<const HeaderColumn> columns, RecordBatch& batch,
                  Arena& scratch) {
  Reach reach = Reach::time;
  for (const auto& [part, column] : columns) {
    if (part != &LineHeader::time) {
      reach = std::max(reach, part == &LineHeader::level ? Reach::level : Reach::message);
    }
  }
  TALLYHO_DISPATCH(read_batch)(grammar, columns, batch, reach);
  for (const auto& [part, column] : columns) {
    const std::span values = std::span(batch.columns[column]).first(batch.size);
    // The time, or a name in another case, may ask for a part twice.
    const size_t first = std::ranges::find(columns, part, &HeaderColumn::part)->column;
    if (first != column) std::copy_n(batch.columns[first].begin(), values.size(), values.begin());
    if (part != &LineHeader::level) continue;
    for (std::string_view& level : values) {
      if (!level.empty() && level[0] < 'a') level = in_lower_case(level, scratch);
    }
  }
}

bool has_header(const Grammar& grammar, std::string_view padded_line) {
  LineHeader header;
  return TALLYHO_DISPATCH(read_one)(grammar, padded_line, Reach::time, header);
}

std::optional<LineHeader> read_header(const Grammar& grammar, std::string_view line) {
  LineHeader header;
  return TALLYHO_DISPATCH(read_one)(grammar, line, Reach::message, header) ? std::optional(header)
                                                                           : std::nullopt;
}

std::vector<Token> first_tokens(std::string_view line, TimeShapes& times) {
  std::vector<Token> tokens;
  TALLYHO_DISPATCH(split_tokens)(line, times, tokens);
  return tokens;
}

}  // namespace tallyho::formats
#endif
