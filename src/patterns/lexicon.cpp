#include "patterns/lexicon.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace tallyho::patterns {
namespace {

using namespace std::string_view_literals;

constexpr std::array kDaysAndMonths{"monday"sv,    "tuesday"sv, "wednesday"sv, "thursday"sv, "friday"sv,
                                    "saturday"sv,  "sunday"sv,  "january"sv,   "february"sv, "march"sv,
                                    "april"sv,     "may"sv,     "june"sv,      "july"sv,     "august"sv,
                                    "september"sv, "october"sv, "november"sv,  "december"sv};
// Each may end in an s too.
constexpr std::array kUnits{"b"sv,      "kb"sv,  "mb"sv,     "gb"sv,          "tb"sv,   "kib"sv,
                            "mib"sv,    "gib"sv, "tib"sv,    "byte"sv,        "ns"sv,   "us"sv,
                            "µs"sv,     "ms"sv,  "msec"sv,   "millisecond"sv, "s"sv,    "sec"sv,
                            "second"sv, "min"sv, "minute"sv, "h"sv,           "hour"sv, "day"sv};
// Besides those of three letters that end in ST or DT.
constexpr std::array kZones{"am"sv,  "pm"sv,   "utc"sv, "gmt"sv,  "cet"sv, "cest"sv,
                            "eet"sv, "eest"sv, "msk"sv, "aest"sv, "aedt"sv};
// Besides those of two letters.
constexpr std::array kTopDomains{"com"sv, "net"sv, "org"sv, "edu"sv, "gov"sv, "local"sv, "internal"sv};

// `small` has no capitals.
bool equals_caseless(std::string_view word, std::string_view small) {
  return std::ranges::equal(word, small, {},
                            [](char byte) { return is_capital(byte) ? byte + ('a' - 'A') : byte; });
}

bool is_among(std::string_view word, std::span<const std::string_view> list) {
  return std::ranges::any_of(list, [&](std::string_view entry) { return equals_caseless(word, entry); });
}

bool has_suffix(std::string_view word, std::string_view suffix, size_t least_stem) {
  return word.size() >= suffix.size() + least_stem &&
         equals_caseless(word.substr(word.size() - suffix.size()), suffix);
}

bool is_host(std::string_view word) {
  const std::string_view domain = word.substr(word.rfind('.') + 1);
  return is_among(domain, kTopDomains) ||
         (domain.size() == 2 && std::ranges::all_of(domain, is_small_letter));
}

struct Spelling {
  explicit Spelling(std::string_view word) {
    for (const char byte : word) {
      dots += byte == '.' ? 1 : 0;
      slashes += byte == '/' ? 1 : 0;
      has_backslash |= byte == '\\';
      has_at |= byte == '@';
      has_capital |= is_capital(byte);
      has_small |= is_small_letter(byte);
    }
  }

  // One slash alone joins words too often: I/O, read/write.
  bool is_path_or_address() const {
    return has_backslash || slashes > 1 || (dots > 0 && (slashes > 0 || has_at));
  }

  size_t dots = 0;
  size_t slashes = 0;
  bool has_backslash = false;
  bool has_at = false;
  bool has_capital = false;
  bool has_small = false;
};

bool is_quoted(std::string_view before, std::string_view after) {
  return before.ends_with(" \"") || before.ends_with(" '") ? after.starts_with(before.back()) : false;
}

}  // namespace

Kind kind_of(std::string_view before, std::string_view word, std::string_view after) {
  constexpr size_t kShortestId = 8;  // No English word of this length is all hexadecimal.
  const Spelling spelling(word);
  if (spelling.is_path_or_address()) return Kind::variable;
  if (after.starts_with('=') || after.starts_with("\":")) return Kind::key;
  const bool has_port = spelling.dots > 1 && !spelling.has_capital && after == ":";
  if (has_port || (spelling.dots > 0 && is_host(word))) return Kind::variable;
  if (word.size() >= kShortestId && is_hexadecimal(word)) return Kind::variable;
  if (has_suffix(word, "ed", 3) || has_suffix(word, "ing", 3) || has_suffix(word, "exception", 0) ||
      has_suffix(word, "error", 0)) {
    return Kind::outcome;
  }
  if (spelling.has_capital && !spelling.has_small) return Kind::constant;
  const bool is_file = spelling.dots == 1 && !spelling.has_capital && !before.ends_with('=');
  return spelling.dots > 1 || is_file || is_quoted(before, after) ? Kind::value : Kind::plain;
}

bool is_day_or_month(std::string_view word) {
  constexpr size_t kShort = 3;
  return std::ranges::any_of(kDaysAndMonths, [&](std::string_view name) {
    return equals_caseless(word, word.size() == kShort ? name.substr(0, kShort) : name);
  });
}

bool is_unit(std::string_view word) {
  const bool is_zone =
      word.size() == 3 && is_capital(word[0]) && (word.ends_with("ST") || word.ends_with("DT"));
  return is_zone || is_among(word, kZones) || is_among(word, kUnits) ||
         (word.size() > 3 && word.ends_with('s') && is_among(word.substr(0, word.size() - 1), kUnits));
}

bool is_hexadecimal(std::string_view word) {
  return word.find_first_not_of("abcdef") == std::string_view::npos ||
         word.find_first_not_of("ABCDEF") == std::string_view::npos;
}

}  // namespace tallyho::patterns
