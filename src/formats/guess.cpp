#include "formats/guess.hpp"

#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "formats/csv/csv.hpp"
#include "formats/log_evidence.hpp"
#include "formats/strings.hpp"
#include "values/scanner.hpp"

namespace tallyho::formats {
namespace {

bool remove_extension(std::string_view& name, std::string_view extension) {
  const size_t stem = name.size() - std::min(extension.size(), name.size());
  if (!equal_ignoring_case(name.substr(stem), extension)) return false;
  name = name.substr(0, stem);
  return true;
}

// If fields are asked for only by number, no name can confirm a header. Then a first line with a year or a
// Unix time in it is data.
bool starts_with_data(const Request& request, std::string_view first) {
  if (request.fields.empty() || request.has_names() || !request.reading.header) return false;
  const auto digit = [](char byte, char /*any*/) { return is_digit(byte); };
  return std::search_n(first.begin(), first.end(), 4, '0', digit) != first.end();
}

// Whether the first line has the cells of the second. Then it heads a table, whatever its rows start with.
bool starts_with_titles(std::string_view lines) {
  const std::string_view first = first_line_of(lines);
  const std::string_view second = first_line_of({end_of(first), end_of(lines)});
  return std::ranges::any_of(std::string_view(",;\t|"), [&](char separator) {
    return first.contains(separator) &&
           std::ranges::count(first, separator) <= std::ranges::count(second, separator);
  });
}

// Whether its commas are those of a sentence.
bool is_prose(std::string_view line) {
  constexpr ptrdiff_t kFewestWords = 4;
  const bool has_bare_comma =
      std::ranges::adjacent_find(line, [](char a, char b) { return a == ',' && b != ' '; }) != line.end();
  return !has_bare_comma && !line.contains('\t') &&
         std::ranges::count(line, ' ') - std::ranges::count(line, ',') >= kFewestWords - 1;
}

// Format::automatic if the head fits none.
Format format_by_content(const Request& request, const Head& head, const LogEvidence& logs) {
  const std::string_view lines = *head.lines();
  for (const FormatType& type : format_types()) {
    if (type.has_signature != nullptr && type.has_signature(lines)) return type.format();
  }
  const std::string_view first = first_line_of(lines);
  if (first.empty()) return Format::automatic;
  const Format evident = logs.evident();
  // The cells below a table's header may hold log lines, or start with times.
  const bool may_be_table = evident == Format::text && !request.reading.header;
  if (evident != Format::automatic && !may_be_table) {
    if (logs.starts_as_log(evident)) return evident;
    const bool has_titles = evident == Format::text && starts_with_titles(lines) && !is_prose(first);
    if (!has_titles && !starts_with_table_header(request, head)) return evident;
  }
  const bool may_have_header =
      starts_with_table_header(request, head) || !(starts_with_data(request, first) || is_prose(first));
  const std::optional<Format> table =
      may_have_header || request.asks_by_name() ? looks_like_table(request, head) : std::nullopt;
  return table ? *table : evident != Format::automatic ? evident : logs.likeliest();
}

std::unique_ptr<Layout> layout_as(Format format, const Request& request, const Head& head) {
  const FormatType& type = type_of(format);
  return type.layout(type, request, head);
}

// Where a plain log lacks a field, its lines may be the start-up messages of the log that is meant.
std::unique_ptr<Layout> log_layout_as(Format format, const LogEvidence& logs, const Request& request,
                                      const Head& head) try {
  return layout_as(format, request, head);
} catch (const Error&) {
  if (format != Format::text) throw;
  const Format leader = logs.votes().leader();
  if (leader != Format::automatic && (leader != Format::logfmt || request.asks_by_name())) {
    return layout_as(leader, request, head);
  }
  if (head.may_grow()) return nullptr;
  throw;
}

[[noreturn]] void fail_unrecognised(const Request& request, std::string_view first) {
  const FieldRef& field = *std::ranges::find(request.fields, size_t{0}, &FieldRef::number);
  fail("cannot find ", field.is_time() ? "a time" : concat("the field ", quote(field.name)),
       ", as the format is not recognised; the first line is ", quote(first), ". Use field numbers",
       field.is_time() ? " with --time, --time-format" : "", ", -e, --format or --log-format");
}

}  // namespace

Format format_by_name(std::string_view file_name) {
  for (size_t size = 0; std::exchange(size, file_name.size()) != file_name.size();) {
    for (const std::string_view compressed : {".gz", ".zst", ".zstd", ".xz", ".bz2"}) {
      remove_extension(file_name, compressed);
    }
  }
  for (const FormatType& type : format_types()) {
    if (!type.extension.empty() && remove_extension(file_name, type.extension)) return type.format();
  }
  return Format::automatic;
}

std::unique_ptr<Layout> guessed_layout(const FormatType& /*type*/, const Request& request, const Head& head) {
  const LogEvidence logs(request, *head.lines());
  Format format = format_by_content(request, head, logs);
  // A line that is not in the log's format has numbered fields all the same.
  const FormatType& type = type_of(format);
  const bool is_of_numbers = !request.fields.empty() && !request.has_names();
  if (is_of_numbers && type.fits_line != nullptr && type.takes_delimiter) format = Format::fields;
  if (format != Format::automatic) return log_layout_as(format, logs, request, head);
  if (!request.has_names()) return layout_as(Format::fields, request, head);
  if (head.may_grow()) return nullptr;
  const std::string_view first = first_line_of(*head.lines());
  // An input without records is no error, and logfmt accepts any name.
  if (first.empty()) return layout_as(Format::logfmt, request, head);
  fail_unrecognised(request, first);
}

std::unique_ptr<Layout> guessed_payload_layout(const Request& request, const Head& head, Place place) {
  const LogEvidence logs(request, *head.lines());
  Format format = logs.evident();
  if (format == Format::automatic && place != Place::most_messages) format = logs.likeliest();
  if (format == Format::automatic && place == Place::wrapper) format = Format::text;
  if (place == Place::most_messages && !logs.has_majority(format)) return nullptr;
  return format == Format::automatic ? nullptr : log_layout_as(format, logs, request, head);
}

}  // namespace tallyho::formats
