#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "documents.hpp"
#include "flags.hpp"
#include "wording.hpp"

namespace tallyho::cli {
namespace {

struct Entry {
  std::string_view term;
  std::string_view meaning;
};

constexpr std::string_view kTagline = "the exact top N of huge logs and text, in any memory";
constexpr std::string_view kSynopsis = "tallyho [OPTIONS] [FILE...]";
constexpr std::string_view kDescription =
    "Counts lines, fields or words, and prints the most frequent. With no FILE, or with -, it reads standard "
    "input. It recognises the logs of web servers, proxies and load balancers, JSON, logfmt, CSV, TSV, "
    "and W3C and Zeek logs, compressed with gzip, zstd, xz or bzip2 or not at all. Every result is exact, "
    "whatever the memory and the number of threads.";

constexpr size_t kShortExamples = 3;
constexpr auto kExamples = std::to_array<Entry>({
    {"tallyho --overview access.log", "one page about any file"},
    {"tallyho -k 7 -n 5 access.log", "the top 5 of field 7"},
    {"tallyho -k ip -w status=5xx access.log*", "who meets errors, in .gz files too"},
    {"tallyho -k path --sum bytes access.log", "what costs the most bytes"},
    {"tallyho --words -i -m 1M book.txt", "the commonest words, in 1 MiB"},
    {"tallyho --every 1h access.log", "requests an hour"},
    {"tallyho -k path --vs old.log new.log", "what grew"},
    {"tallyho -k ip -f --window 5m access.log", "the busiest clients right now"},
});

constexpr auto kExitCodes = std::to_array<Entry>({
    {"0", "Success, also on an empty input or a closed pipe."},
    {"1", "The run failed: a bad file, a full disk, a limit."},
    {"2", "The command line is wrong."},
});

constexpr auto kEnvironment = std::to_array<Entry>({
    {"NO_COLOR", "If not empty, the table has no colour."},
    {"TMPDIR", "Where temporary files go."},
    {"TZ", "The zone of --every, and of times without an offset."},
});

std::string two_columns(std::string_view left, size_t width, std::string_view right) {
  std::string line = "  " + std::string(left);
  line.resize(std::max(line.size(), width), ' ');
  return line.append("  ").append(right).append("\n");
}

std::string listing(std::span<const Entry> entries) {
  size_t width = 0;
  for (const Entry& entry : entries) width = std::max(width, entry.term.size());
  std::string text;
  for (const Entry& entry : entries) text += two_columns(entry.term, width + 2, entry.meaning);
  return text;
}

std::string wrapped(std::string_view paragraph, size_t indent) {
  constexpr size_t kWidth = 79;
  std::string text;
  std::string line;
  for (const std::string_view word : words_of(paragraph)) {
    if (line.size() + 1 + word.size() > kWidth) text += std::exchange(line, {}) + '\n';
    line.append(line.empty() ? indent : 1, ' ').append(word);
  }
  return text + line + '\n';
}

std::string synopsis(const Flag& flag) {
  return (flag.letter != 0 ? flag.short_form() + ", " : "    ") + flag.long_form() +
         (flag.value.empty() ? "" : " ") + std::string(flag.value);
}

std::string description(const Flag& flag) {
  std::string text = std::string(flag.summary) + '.';
  text[0] = static_cast<char>(std::toupper(text[0]));
  if (const std::vector<std::string_view> words = flag.allowed_words(); !words.empty()) {
    text.append(" ").append(flag.value).append(" is " + one_of(words) + '.');
  }
  return flag.detail.empty() ? text : text.append(" ").append(flag.detail);
}

// One line of text for roff, which would take a leading dot as a request and a bare - as a hyphen.
std::string roff(std::string_view text) { return "\\&" + escaped(text, "\\-") + '\n'; }

std::string roff_entry(std::string_view term, std::string_view meaning) {
  return ".TP\n.B " + roff(term) + roff(meaning);
}

std::string roff_section(std::string_view title, std::span<const Entry> entries) {
  std::string text = ".SH " + std::string(title) + '\n';
  for (const Entry& entry : entries) text += roff_entry(entry.term, entry.meaning);
  return text;
}

}  // namespace

std::string version() { return "tallyho " TALLYHO_VERSION "\n"; }

std::string short_help() {
  constexpr size_t kFlagWidth = 22;
  std::string text = "tallyho: " + std::string(kTagline) + "\n\n";
  text += listing(std::span(kExamples).first(kShortExamples));
  text.append("\nUsage: ").append(kSynopsis).append("      (--help shows every option)\n");
  for (const Flag& flag : flags()) {
    if (flag.common) text += two_columns(synopsis(flag), kFlagWidth, flag.summary);
  }
  return text;
}

std::string long_help() {
  constexpr size_t kIndent = 10;
  std::string text = "Usage: " + std::string(kSynopsis) + "\n\n" + wrapped(kDescription, 0);
  text += "\nExamples:\n" + listing(kExamples);
  for (const Flag& flag : flags()) {
    if (!flag.section.empty()) text.append("\n").append(flag.section).append(":\n");
    text += "  " + synopsis(flag) + '\n' + wrapped(description(flag), kIndent);
  }
  return text + "\nExit status:\n" + listing(kExitCodes) + "\nEnvironment:\n" + listing(kEnvironment);
}

std::string man_page() {
  std::string text = ".TH TALLYHO 1 \"\" \"tallyho " TALLYHO_VERSION "\" \"User Commands\"\n.nh\n.ad l\n";
  text += ".SH NAME\ntallyho \\- " + std::string(kTagline) + "\n.SH SYNOPSIS\n" + roff(kSynopsis);
  text += ".SH DESCRIPTION\n" + roff(kDescription) + roff_section("EXAMPLES", kExamples) + ".SH OPTIONS\n";
  for (const Flag& flag : flags()) {
    if (!flag.section.empty()) text += ".SS " + roff(flag.section);
    const std::string term = synopsis(flag);
    text += roff_entry(term.substr(term.find('-')), description(flag));
  }
  return text + roff_section("EXIT STATUS", kExitCodes) + roff_section("ENVIRONMENT", kEnvironment);
}

}  // namespace tallyho::cli
