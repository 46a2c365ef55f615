// The parts of syslog's headers. Compiled once for each instruction set.
//
//     <38>Feb 11 20:44:26 web1 sshd[71]: hello                  RFC 3164, mostly without the priority
//     <38>1 2024-02-11T20:44:26.1Z web1 sshd 71 - - hello       RFC 5424
#if defined(TALLYHO_FORMATS_PLAIN_SYSLOG_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TALLYHO_FORMATS_PLAIN_SYSLOG_INL
#undef TALLYHO_FORMATS_PLAIN_SYSLOG_INL
#else
#define TALLYHO_FORMATS_PLAIN_SYSLOG_INL
#endif

#include <charconv>

#include "formats/plain/header.hpp"
#include "formats/plain/tokens-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tallyho::formats::HWY_NAMESPACE {

struct Priority {
  std::string_view level = kMissing;
  bool has_version = false;  // RFC 5424 follows.
};

// Removes <38> or <38>1 from the line's front, if it is there.
HWY_INLINE Priority take_priority(std::string_view& line) {
  if (HWY_LIKELY(!line.starts_with('<'))) return {};
  uint8_t number = 0;
  const auto [behind, error] = std::from_chars(line.data() + 1, end_of(line), number);
  if (error != std::errc() || behind == end_of(line) || *behind != '>') return {};
  line = {behind + 1, end_of(line)};
  const bool has_version = line.starts_with("1 ");
  line.remove_prefix(has_version ? 2 : 0);
  return {Levels::of_priority(number), has_version};
}

// Takes what follows the time.
HWY_NOINLINE inline LineHeader read_rfc5424(Tokens tokens, LineHeader header) {
  for (const HeaderPart part : {&LineHeader::host, &LineHeader::program, &LineHeader::pid}) {
    const std::string_view word = tokens.next_word();
    header.*part = word == "-" ? kMissing : word;
  }
  tokens.next_word();  // The message's id.
  std::string_view rest = tokens.rest();
  if (rest == "-" || rest.starts_with("- ")) rest.remove_prefix(1);
  while (rest.starts_with('[')) {  // Structured data.
    const char* close = rest.data();
    while ((close = find_byte(close + 1, end_of(rest), ']', '"')) != end_of(rest) && *close == '"') {
      close = std::min(find_closing_quote(close + 1, end_of(rest)), end_of(rest) - 1);
    }
    if (close == end_of(rest)) break;
    rest = {close + 1, end_of(rest)};
  }
  rest = Tokens(rest).rest();
  header.message = rest.substr(rest.starts_with("\uFEFF") ? 3 : 0);
  return header;
}

// BusyBox, OpenWrt and FreeBSD write daemon.info or <daemon.info> before the program.
HWY_NOINLINE inline const Level* dotted_level(std::string_view word) {
  constexpr std::string_view kFacilities =
      " auth authpriv cron daemon ftp kern local lpr mail news syslog user ";
  word = without_outer(word, "<>");
  const size_t dot = word.find('.');
  if (dot == std::string_view::npos) return nullptr;
  const auto [level, size] = Levels::at_start_of(word.data() + dot + 1);
  if (level == nullptr || dot + 1 + size != word.size()) return nullptr;
  const std::string_view facility = without_outer(word.substr(0, dot), "01234567");
  return !facility.empty() && kFacilities.contains(facility) ? level : nullptr;
}

HWY_INLINE const Level* facility_level(std::string_view word) {
  return find_byte<1, HalfWindow>(word.data(), end_of(word), '.') == end_of(word) ? nullptr
                                                                                  : dotted_level(word);
}

// Takes `program:` or `program[pid]:`, and the message. A program's name has spaces only before a pid.
HWY_INLINE bool read_tag(std::string_view text, LineHeader& header) {
  const char* const end = end_of(text);
  const char* at = find_byte<1, HalfWindow>(text.data(), end, ':', '[', ' ');
  if (HWY_UNLIKELY(at != end && *at == ' ')) {
    constexpr ptrdiff_t kLongestName = 40;
    if (facility_level({text.data(), at}) != nullptr) return false;
    at = find_byte(at, std::min(end, text.data() + kLongestName), ':', '[', '=');
    if (at + 1 >= end || *at != '[' || at[-1] == ' ' || !is_digit(at[1])) return false;
  }
  if (at == end || at == text.data()) return false;
  const std::string_view program(text.data(), at);
  if (*at == '[') {
    const char* const close = find_byte<1, HalfWindow>(at, end, ']', ' ');
    if (close == end || *close != ']') return false;
    header.pid = {at + 1, close};
    at = close + 1;
  }
  header.program = program;
  header.message = Tokens({at + (at != end && *at == ':' ? 1 : 0), end}).rest();
  return true;
}

// Takes what follows the time.
HWY_INLINE void read_rfc3164(Tokens tokens, LineHeader& header) {
  header.message = tokens.rest();
  const std::string_view first = tokens.next_word();
  if (HWY_LIKELY(!first.ends_with(':'))) {  // Else it is the program, as in Heroku's logs.
    const Level* level = facility_level(first);
    if (level == nullptr) header.host = first;
    header.message = tokens.rest();
    if (level == nullptr && read_tag(header.message, header)) return;
    if (level == nullptr) level = facility_level(tokens.next_word());
    if (level == nullptr) return;
    header.level = level->name;
    header.message = tokens.rest();
  }
  read_tag(header.message, header);
}

}  // namespace tallyho::formats::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
