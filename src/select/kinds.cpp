#include "select/kinds.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "values/unit_table.hpp"

namespace tallyho::select {
namespace {

std::string field_in_words(const Projection& projection, ColumnRef column) {
  if (const std::optional<size_t> capture = projection.capture_in(column)) {
    const std::string& name = projection.regex->capture_names()[*capture];
    return concat("the capture ", name.empty() ? concat(*capture) : quote(name));
  }
  const formats::FieldRef& field = projection.request.fields[column.index];
  return concat("the field ", field.number != 0 ? concat(field.number) : quote(field.name));
}

QuantityKind assumed(QuantityKind kind) { return kind == kPerhapsDuration ? kDuration : kind; }

[[noreturn]] void fail_mixed_kinds(const std::string& field, const KindsMet::Entry& one,
                                   const KindsMet::Entry& other) {
  if (one.input != other.input) {
    fail(field, " holds ", a_value_of(one.kind), " in ", one.input, " but ", a_value_of(other.kind), " in ",
         other.input, "; count them apart");
  }
  fail(one.input, ": ", field, " holds both ", a_value_of(one.kind), " and ", a_value_of(other.kind),
       ", and the first records do not tell which is meant; keep one kind with -w 'FIELD~RE'");
}

}  // namespace

std::vector<ColumnRef> number_fields(const Projection& projection) {
  std::vector<ColumnRef> fields = projection.numbers;
  const auto add = [&](const Projection::FieldFilter& test) {
    if (test.condition.compares_numbers() && !std::ranges::contains(fields, test.column)) {
      fields.push_back(test.column);
    }
  };
  std::ranges::for_each(projection.field_filters, add);
  std::ranges::for_each(projection.rates, add, &Projection::Rate::test);
  return fields;
}

bool may_hold_times(const Projection& projection, size_t field) {
  const auto needs_numbers = [&](const Projection::MeasureInput& measure) {
    return measure.numeric && measure.index == field && !measure.takes_times;
  };
  const auto compares_it = [&](const Projection::FieldFilter& test) {
    return test.condition.compares_numbers() && test.column == projection.numbers[field];
  };
  return std::ranges::none_of(projection.measures, needs_numbers) &&
         std::ranges::none_of(projection.field_filters, compares_it) &&
         std::ranges::none_of(projection.rates, compares_it, &Projection::Rate::test);
}

std::vector<std::string> units_of_measures(const Projection& projection, const Totals& totals) {
  const std::vector<ColumnRef> fields = number_fields(projection);
  std::vector<const KindsMet::Entry*> firsts(fields.size());
  const KindsMet kinds = totals.kinds.sorted();
  for (const KindsMet::Entry& entry : kinds.entries) {
    if (entry.field >= fields.size()) continue;
    const KindsMet::Entry*& first = firsts[entry.field];
    if (first == nullptr) first = &entry;
    if (assumed(first->kind) != assumed(entry.kind)) {
      fail_mixed_kinds(field_in_words(projection, fields[entry.field]), *first, entry);
    }
  }
  std::vector<std::string> units;
  units.reserve(projection.measures.size());
  for (const Projection::MeasureInput& measure : projection.measures) {
    const KindsMet::Entry* const first = measure.numeric ? firsts[measure.index] : nullptr;
    units.emplace_back(first != nullptr ? assumed(first->kind) : kPlain);
  }
  return units;
}

// A field that is only compared with 0 needs no unit.
void check_kinds_known(const Projection& projection, const Totals& totals) {
  for (size_t field = 0; field < projection.numbers.size(); ++field) {
    if (!totals.kinds.has(field, kPerhapsDuration) || totals.kinds.has(field, kDuration)) continue;
    fail(
        field_in_words(projection, projection.numbers[field]),
        " holds only values such as 5m or 00:01:30, which need not be durations; if they are, say so with -w "
        "'FIELD>=0s'");
  }
}

}  // namespace tallyho::select
