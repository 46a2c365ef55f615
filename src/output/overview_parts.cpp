#include "output/overview_parts.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "output/figures.hpp"
#include "values/unit_table.hpp"

namespace tallyho::output {
namespace {

constexpr size_t kZoneSize = std::string_view("+00:00").size();

std::string_view fact(const Overview::Part& part, std::string_view name) {
  const auto found = std::ranges::find(part.facts, name, &Overview::Fact::name);
  return found == part.facts.end() ? std::string_view() : found->value;
}

std::string_view zone_of(std::string_view time) { return time.substr(time.size() - kZoneSize); }

// Of a time in ISO 8601.
std::string date_and_clock(std::string_view time) {
  std::string text(time.substr(0, time.size() - kZoneSize));
  std::ranges::replace(text, 'T', ' ');
  return text;
}

std::string span_text(std::string_view first, std::string_view last) {
  const std::string end = concat(date_and_clock(last), ' ', zone_of(last));
  if (first == last) return "at " + end;
  return concat("from ", date_and_clock(first),
                zone_of(first) == zone_of(last) ? "" : concat(' ', zone_of(first)), " to ", end);
}

// The keys. Those of a histogram leave out the zone, and the zeros that all end in.
std::vector<std::string> labels_of(const Overview::Part& part) {
  std::vector<std::string> labels;
  labels.reserve(part.rows.size());
  for (const Overview::Row& row : part.rows) {
    labels.push_back(part.is_histogram ? date_and_clock(row.key) : row.key);
  }
  for (const std::string_view zeros : {":00", " 00:00"}) {
    const auto ends_so = [&](const std::string& label) { return label.ends_with(zeros); };
    if (!part.is_histogram || !std::ranges::all_of(labels, ends_so)) break;
    for (std::string& label : labels) label.resize(label.size() - zeros.size());
  }
  return labels;
}

// Close enough for a share.
uint64_t whole_bytes(std::string_view sum) {
  return static_cast<uint64_t>(std::clamp(approximate(sum), 0.0, 1e19));
}

}  // namespace

std::string title_of(const Overview::Section& section) {
  constexpr size_t kMostNamed = 3;
  const size_t named = section.files.size() <= kMostNamed ? section.files.size() : kMostNamed - 1;
  std::string title;
  for (size_t i = 0; i < named; ++i) title += concat(i == 0 ? "" : ", ", section.files[i]);
  if (named < section.files.size()) {
    title += concat(" and ", with_commas(section.files.size() - named), " more files");
  }
  return title;
}

std::string subtitle_of(const Overview::Section& section) {
  return concat(with_commas(section.records), section.records == 1 ? " record" : " records", ", read as ",
                section.format);
}

std::string facts_of(const Overview::Part& part) {
  std::string text;
  const auto say = [&](const auto&... words) { text += concat(text.empty() ? "" : ", ", words...); };
  for (const auto& [name, value] : part.facts) {
    if (name == "sum") {
      say(figure_in(kSize, value).whole, " in all");
    } else if (name == "first") {
      say(span_text(value, fact(part, "last")));
    } else if (name == "min") {
      value == fact(part, "max") ? say("always ", value) : say("from ", value, " to ", fact(part, "max"));
    } else if (name == "distinct" || name == "missing") {
      say(figure_of(value).whole, ' ', name);
    }
  }
  return text;
}

Header header_of(const Overview::Part& part) {
  const std::string_view sum = fact(part, "sum");
  return {.numbers = {sum.empty() ? "count" : "bytes"},
          .keys = {part.is_histogram ? "time" : "value"},
          .timed = part.is_histogram,
          .total = sum.empty() ? part.total : whole_bytes(sum),
          .units = {std::string(sum.empty() ? kPlain : kSize)}};
}

void visit_rows(const Overview::Part& part, const std::function<void(const Row&)>& visit) {
  const bool has_sums = !fact(part, "sum").empty();
  const std::vector<std::string> labels = labels_of(part);
  for (size_t i = 0; i < labels.size(); ++i) {
    const Overview::Row& row = part.rows[i];
    const std::string number = has_sums ? row.sum : concat(row.count);
    visit({has_sums ? whole_bytes(row.sum) : row.count, std::array<std::string_view, 1>{number},
           std::array<std::string_view, 1>{labels[i]}});
  }
}

}  // namespace tallyho::output
