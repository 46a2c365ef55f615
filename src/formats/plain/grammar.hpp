// How the lines of one plain log are built: a header of tokens, among them a time and a level, and a message.
//
//     2015-10-18 18:01:47,978 INFO [main] org.apache.Master: Created a master
//     time                    level bracket label            message
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include "formats/plain/levels.hpp"
#include "formats/strings.hpp"
#include "formats/time_shapes.hpp"

namespace tallyho::formats {

struct Token {
  enum class Kind : uint8_t {
    end,      // Of the line.
    time,     //
    bracket,  // [main], (pool-1) or <a>
    label,    // A word that a colon or a bracket closes: sshd: or main.go:12]
    mark,     // Punctuation that stands alone: - or |
    word,     //
  };

  Kind kind = Kind::end;
  std::string_view text;
  const Level* level = nullptr;  // That which it is or holds.
  bool stands_out = false;       // Its level is in capitals or brackets, or has a colon.

  // As a sentence has, in contrast to a name such as shop.Cart.
  bool is_plain_word() const {
    const std::string_view word = without_outer(text, ",.:;!? ");
    const auto is_lower = [](char byte) {
      return (byte >= 'a' && byte <= 'z') || static_cast<uint8_t>(byte) >= 0x80;
    };
    return (kind == Kind::word || kind == Kind::label) && level == nullptr && !word.empty() &&
           !is_digit(word[0]) && std::ranges::all_of(word.substr(1), is_lower);
  }

  // Whether it starts JSON, a quotation or an access line's request, which are all messages.
  bool starts_payload() const {
    return text.contains('"') || text.starts_with("{'") || text.starts_with("[{");
  }

  bool is_in_capitals() const {
    return std::ranges::none_of(text, [](char byte) { return byte >= 'a' && byte <= 'z'; });
  }
};

// As a line does that has a time of day without a date, or a time in a spelling that is not known.
inline bool starts_with_number(std::string_view padded_line) {
  return is_digit(*(padded_line.data() + (padded_line.starts_with('[') ? 1 : 0)));
}

struct Grammar {
  // The furthest that the time or the level may be from the start of a line, in tokens.
  static constexpr size_t kMostTokens = 8;

  // Which lines belong to the record above them.
  enum class Continuation : uint8_t { none, indented, undated };

  TimeShapes times;
  std::optional<size_t> time_index;   // Among a line's tokens.
  std::optional<size_t> level_index;  // Where most lines have theirs.
  bool is_syslog = false;             // A host and a program follow the time.
  bool lacks_year = false;
  bool has_tail = false;  // The header goes on behind the time and the level, with a thread or a logger.
  Continuation continuation = Continuation::none;

  // Of the lines that it was learnt from.
  size_t unindented_lines = 0;
  size_t headed_lines = 0;  // Those with a time, or in a log without times, with a level.
  bool starts_with_header = false;
};

// Takes padded lines.
Grammar learn_grammar(std::string_view lines, const std::string& time_format);

}  // namespace tallyho::formats
