// Lists a format's fields by asking its own parser for each in turn, so the list cannot differ from a run.
#include <algorithm>
#include <functional>

#include "formats/recognize.hpp"

namespace tallyho::formats {
namespace {

constexpr size_t kSamplesOfAField = 3;
constexpr size_t kLongestSample = 200;
constexpr size_t kMostNumbersListed = 200;

struct FieldSurvey {
  bool present = false;
  std::vector<std::string> samples;
  size_t fingerprint = 0;  // Of all values, in order.

  void add(std::string_view value) {
    present = present || !is_missing(value);
    fingerprint = fingerprint * 31 + std::hash<std::string_view>()(value) + 1;
    value = value.substr(0, kLongestSample);
    if (!value.empty() && samples.size() < kSamplesOfAField && std::ranges::count(samples, value) == 0) {
      samples.emplace_back(value);
    }
  }
};

class Surveyor {
 public:
  Surveyor(Request request, std::string_view name, const Layout& layout, const Head& head, Budget& budget)
      : request_(std::move(request)), name_(name), head_(head), scratch_(budget) {
    records_ = head.text.substr(layout.header_size);
    const std::unique_ptr<input::Cutter> cutter = layout.cutter();
    const size_t cut = cutter->cut(records_);
    if (!head.whole() || !cutter->unfinished().empty()) {
      records_ = records_.substr(0, cut == records_.npos ? 0 : cut);
    }
  }

  // `companion` is asked for too. In a table, a name leads to the right header and separator.
  FieldSurvey survey(const FieldRef& field, const std::string& companion = {}) {
    request_.fields = {field};
    if (!companion.empty()) request_.fields.push_back({.name = companion});
    const std::unique_ptr<Layout> layout = recognize(request_, name_, head_.text, head_.end);
    const std::unique_ptr<Parser> parser = layout->parser();
    std::array<Column, 2> columns;
    RecordBatch batch{.columns = std::span(columns).first(request_.fields.size())};
    FieldSurvey found;
    parser->start_chunk(nullptr);
    for (std::string_view text = records_; !text.empty(); scratch_.clear()) {
      parser->split(text, batch);
      parser->parse(batch, scratch_);
      for (size_t i = 0; i < batch.size; ++i) {
        if (batch.verdicts[i] == Verdict::parsed) found.add(columns[0][i]);
      }
    }
    return found;
  }

 private:
  Request request_;
  std::string_view name_;
  Head head_;
  std::string_view records_;
  Arena scratch_;
};

std::vector<FieldList::Entry> list_columns(Surveyor& surveyor, std::span<const std::string> names) {
  const auto named = std::ranges::find_if_not(names, &std::string::empty);
  std::vector<FieldList::Entry> entries;
  for (const std::string& name : names) {
    const size_t number = entries.size() + 1;
    entries.push_back({number, name, surveyor.survey({number}, named == names.end() ? "" : *named).samples});
  }
  return entries;
}

// The one number that gives the same values as a name, or 0. Constant columns are alike by chance.
size_t number_with(size_t fingerprint, std::span<const size_t> fingerprints) {
  if (std::ranges::count(fingerprints, fingerprint) != 1) return 0;
  return static_cast<size_t>(std::ranges::find(fingerprints, fingerprint) - fingerprints.begin()) + 1;
}

std::vector<FieldList::Entry> list_names(Surveyor& surveyor, const Layout& layout) {
  std::vector<FieldList::Entry> entries;
  std::vector<size_t> fingerprints;
  for (size_t number = 1; number <= kMostNumbersListed; ++number) {
    FieldSurvey survey = surveyor.survey({number});
    if (!survey.present) break;
    fingerprints.push_back(survey.fingerprint);
    if (layout.format == "fields") entries.push_back({number, "", std::move(survey.samples)});
  }
  for (const std::string& name : layout.names) {
    FieldSurvey survey = surveyor.survey({.name = name});
    const size_t place = entries.size();
    const bool in_place = place < fingerprints.size() && fingerprints[place] == survey.fingerprint;
    const size_t own_number = in_place ? place + 1 : 0;
    const size_t number = layout.format == "w3c" ? own_number : number_with(survey.fingerprint, fingerprints);
    entries.push_back({number, name, std::move(survey.samples)});
  }
  return entries;
}

}  // namespace

FieldList describe(const Reading& reading, std::string_view name, std::string_view head, HeadEnd end,
                   Budget& budget) {
  Request request{.reading = reading, .needs_time = true};
  const std::unique_ptr<Layout> layout = recognize(request, name, head, end);
  if (layout == nullptr || !Head{head, end}.lines()) return {};

  // The choice must not change with the field that is asked for.
  constexpr auto kFormats = std::to_array<std::pair<std::string_view, Format>>({{"fields", Format::fields},
                                                                                {"access", Format::access},
                                                                                {"json", Format::json},
                                                                                {"logfmt", Format::logfmt},
                                                                                {"csv", Format::csv},
                                                                                {"tsv", Format::tsv},
                                                                                {"w3c", Format::w3c}});
  for (const auto& [format_name, format] : kFormats) {
    if (format_name == layout->format) request.reading.format = format;
  }
  Surveyor surveyor(request, name, *layout, {head, end}, budget);
  const bool table = layout->format == "csv" || layout->format == "tsv";
  return {layout->format, table ? list_columns(surveyor, layout->names) : list_names(surveyor, *layout)};
}

}  // namespace tallyho::formats
