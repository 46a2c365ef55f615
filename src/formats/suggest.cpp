#include "formats/suggest.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "base/fail.hpp"
#include "formats/strings.hpp"
#include "values/scanner.hpp"

namespace tallyho::formats {
namespace {

constexpr size_t kLongestCompared = 80;
constexpr size_t kMostListed = 20;

std::string comparable(std::string_view name) {
  std::string text(name.substr(0, kLongestCompared));
  std::ranges::transform(text, text.begin(), ascii_lower);
  return text;
}

// The fewest insertions, deletions, changes and swaps of neighbours that turn one into the other.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<size_t> above = row;
  for (size_t i = 0; i < a.size(); ++i) {
    const std::vector<size_t> two_above = std::exchange(above, row);
    row[0] = i + 1;
    for (size_t j = 0; j < b.size(); ++j) {
      row[j + 1] = std::min({row[j] + 1, above[j + 1] + 1, above[j] + (a[i] == b[j] ? 0 : 1)});
      const bool swapped = i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j];
      if (swapped) row[j + 1] = std::min(row[j + 1], two_above[j - 1] + 1);
    }
  }
  return row.back();
}

// The name that differs by a typing error, or of which one is a part of the other: "uri" and "request.uri".
const std::string* nearest_name(const std::string& wanted, std::span<const std::string> known) {
  const std::string* nearest = nullptr;
  size_t least = std::string::npos;
  for (const std::string& name : known) {
    const std::string candidate = comparable(name);
    // The right name in the wrong place is nearer than a typing error.
    const size_t distance = candidate.ends_with("[]." + wanted) ? 0 : edit_distance(wanted, candidate);
    const bool near = distance <= (wanted.size() + 1) / 3 ||
                      (wanted.size() > 2 && candidate.contains(wanted)) ||
                      (candidate.size() > 2 && wanted.contains(candidate));
    if (near && distance < least) {
      nearest = &name;
      least = distance;
    }
  }
  return nearest;
}

}  // namespace

std::string suggestion(std::string_view name, std::span<const std::string> known) {
  if (std::ranges::count(known, name) != 0) return {};
  const auto whole = std::ranges::find_if(
      known, [&](const std::string& field) { return field.starts_with(concat(name, ',')); });
  if (whole != known.end()) {
    return concat("; a name with a comma goes in double quotes: -k ", quote(concat('"', *whole, '"')));
  }
  if (const std::string* nearest = nearest_name(comparable(name), known)) {
    return concat("; did you mean ", quote(*nearest), '?');
  }
  std::string text;
  for (const std::string& field : known.first(std::min(known.size(), kMostListed))) {
    text += concat(text.empty() ? "; the fields are " : ", ", without_outer(quote(field), "'"));
  }
  return known.size() > kMostListed ? text + "... (--fields lists them)" : text;
}

}  // namespace tallyho::formats
