// Lists a format's fields by asking its own parser, so the list cannot differ from a run.
#include <algorithm>
#include <functional>

#include "base/fail.hpp"
#include "formats/every_field.hpp"
#include "formats/head_records.hpp"
#include "formats/json/document.hpp"
#include "formats/recognize.hpp"
#include "input/framer.hpp"

namespace tallyho::formats {
namespace {

constexpr size_t kSamplesOfAField = 3;
constexpr size_t kLongestSample = 200;
// Each field that is sampled costs a search of every record, so a limit keeps the time linear.
constexpr size_t kMostSampled = 200;

void add_sample(std::string_view value, std::vector<std::string>& samples) {
  value = value.substr(0, kLongestSample);
  if (!value.empty() && samples.size() < kSamplesOfAField && std::ranges::count(samples, value) == 0) {
    samples.emplace_back(value);
  }
}

struct FieldValues {
  bool present = false;
  std::vector<std::string> samples;
  size_t fingerprint = 0;  // A hash of all its values, in order.

  void add(std::string_view value) {
    present = present || !is_missing(value);
    fingerprint = fingerprint * 31 + std::hash<std::string_view>()(value) + 1;
    add_sample(value, samples);
  }
};

// The values that some fields have in the head.
using FieldSampler = std::function<std::vector<FieldValues>(std::span<const FieldRef>)>;

std::vector<FieldList::Entry> list_columns(const Layout& layout, const Head& head, Budget& budget) {
  std::vector<FieldList::Entry> entries;
  entries.reserve(layout.names.size());
  for (const std::string& name : layout.names) entries.push_back({entries.size() + 1, name, {}});
  visit_columns(layout, head, budget,
                [&](size_t column, std::string_view value) { add_sample(value, entries[column].samples); });
  return entries;
}

// Samples fields 1, 2, 3 and so on while some record has them, up to one more than kMostSampled.
std::vector<FieldValues> sample_numbers(const FieldSampler& sample) {
  std::vector<FieldRef> fields;
  for (size_t number = 1; number <= kMostSampled + 1; ++number) fields.push_back({number});
  std::vector<FieldValues> sampled = sample(fields);
  sampled.erase(std::ranges::find(sampled, false, &FieldValues::present), sampled.end());
  return sampled;
}

FieldList list_numbers(const FieldSampler& sample, const Layout& layout) {
  FieldList list{layout.format};
  for (FieldValues& values : sample_numbers(sample)) {
    list.fields.push_back({list.fields.size() + 1, "", std::move(values.samples)});
  }
  if (list.fields.size() > kMostSampled) {
    list.fields.pop_back();
    list.omissions.push_back(concat("only the first ", kMostSampled, " fields are listed"));
  }
  return list;
}

// The field number whose values have this fingerprint. It is 0 if none has, or if several have, as two
// constant columns may.
size_t number_with(size_t fingerprint, std::span<const FieldValues> numbers) {
  if (std::ranges::count(numbers, fingerprint, &FieldValues::fingerprint) != 1) return 0;
  return static_cast<size_t>(std::ranges::find(numbers, fingerprint, &FieldValues::fingerprint) -
                             numbers.begin()) +
         1;
}

FieldList list_names(const FieldSampler& sample, const Layout& layout) {
  const size_t width = layout.header_names;
  FieldList list{layout.format};
  std::vector<FieldRef> fields;
  for (const std::string& name : layout.names) {
    const size_t number = list.fields.size() < width ? list.fields.size() + 1 : 0;
    list.fields.push_back({number, name, {}});
    if (fields.size() == kMostSampled) continue;
    const bool needs_number = number != 0 && (name.empty() || std::ranges::count(layout.names, name) > 1);
    fields.push_back(needs_number ? FieldRef{number} : FieldRef{.name = name, .takes_first = true});
  }
  const std::vector<FieldValues> numbers = sample_numbers(sample);
  std::vector<FieldValues> sampled = sample(fields);
  for (size_t i = 0; i < sampled.size(); ++i) {
    FieldList::Entry& entry = list.fields[i];
    entry.samples = std::move(sampled[i].samples);
    if (width == 0) {
      entry.number = number_with(sampled[i].fingerprint, numbers);
    } else if (i < numbers.size() && numbers[i].fingerprint != sampled[i].fingerprint) {
      entry.number = 0;  // A later header has moved it.
    }
  }
  if (sampled.size() < list.fields.size()) {
    list.omissions.push_back(concat("only the first ", kMostSampled, " fields have samples"));
  }
  if (layout.omits_names) list.omissions.emplace_back("fields with very long names are not listed");
  return list;
}

}  // namespace

FieldList describe(const Reading& reading, std::string_view name, std::string_view head, HeadEnd end,
                   Budget& budget) {
  const std::unique_ptr<Layout> layout = recognize(listing_request(reading), name, head, end);
  const bool may_be_json = layout ? layout->style.holds_json
                                  : reading.format == Format::automatic || reading.format == Format::json;
  if (const std::optional<ClosedJson> closed = may_be_json ? start_of_long_json(head) : std::nullopt) {
    const size_t longest_record = std::min(budget.limit() / input::kRecordDivisor, kMiB);
    if (end == HeadEnd::more && head.size() < longest_record) return {};
    FieldList list = describe(reading, name, closed->text(), HeadEnd::end, budget);
    list.omissions.emplace_back("only the start of the first record is listed");
    return list;
  }
  if (layout == nullptr || !layout->sample_of({head, end})) return {};

  const Head start{head, end};
  const FieldSampler sample = [&](std::span<const FieldRef> fields) {
    std::vector<FieldValues> found(fields.size());
    visit_values(fields, reading, *layout, name, start, budget,
                 [&](size_t field, std::string_view value) { found[field].add(value); });
    return found;
  };
  switch (layout->type->listing) {
    case Listing::numbers: return list_numbers(sample, *layout);
    case Listing::columns: return {layout->format, list_columns(*layout, start, budget)};
    default: return list_names(sample, *layout);
  }
}

}  // namespace tallyho::formats
