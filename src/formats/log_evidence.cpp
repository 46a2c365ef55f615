#include "formats/log_evidence.hpp"

#include "formats/head.hpp"
#include "formats/plain/plain.hpp"
#include "formats/strings.hpp"

namespace tallyho::formats {
namespace {

bool is_stricter_than_text(Format format) {
  return type_of(format).strictness > type_of(Format::text).strictness;
}

std::string_view last_line_of(std::string_view lines) {
  lines = without_outer(lines, " \t\r\n");
  return lines.substr(lines.rfind('\n') + 1);
}

}  // namespace

Format LogEvidence::evident() const {
  const Format leader = votes_.leader();
  if (is_stricter_than_text(leader) && votes_.has_majority()) {
    // An access line is found behind any prefix, and so behind syslog's.
    return asks_for_header(request_) && grammar().is_syslog ? Format::text : leader;
  }
  // Stack traces may have most of the lines.
  if (!has_majority(Format::text) && !(grammar().time_index && grammar().starts_with_header)) {
    return votes_.has_majority() ? leader : Format::automatic;
  }
  constexpr size_t kMostStartUpLines = 4;  // For each record of the log that follows them.
  const bool has_settled = is_stricter_than_text(leader) &&
                           votes_.format_of(last_line_of(lines_)) == leader &&
                           kMostStartUpLines * votes_.leader_votes() >= grammar().headed_lines;
  return has_settled && !asks_for_header(request_) ? leader : Format::text;
}

Format LogEvidence::likeliest() const {
  constexpr size_t kMostLinesOfARecord = 8;
  const Format leader = votes_.leader();
  if (is_stricter_than_text(leader)) return leader;
  const size_t headed = grammar().headed_lines;
  if (headed != 0 && kMostLinesOfARecord * headed >= grammar().unindented_lines) return Format::text;
  // A few pairs make no logfmt of prose, unless a name is asked for.
  return request_.has_names() ? leader : Format::automatic;
}

bool LogEvidence::has_majority(Format format) const {
  return format == Format::text ? 2 * grammar().headed_lines > grammar().unindented_lines
                                : votes_.has_majority();
}

bool LogEvidence::starts_as_log(Format format) const {
  return votes_.format_of(first_line_of(lines_)) != Format::automatic ||
         (format == Format::text && grammar().starts_with_header);
}

const Grammar& LogEvidence::grammar() const {
  if (!grammar_) grammar_ = learn_grammar(lines_, request_.reading.time_format);
  return *grammar_;
}

}  // namespace tallyho::formats
