#include "formats/access/log_time.hpp"

#include <algorithm>
#include <numeric>

#include "base/fail.hpp"
#include "formats/strings.hpp"
#include "values/scanner.hpp"
#include "values/time_format.hpp"

namespace tallyho::formats {
namespace {

constexpr size_t kLongestAssembledTime = 64;

// These return the end of what they wrote.

char* write_text(char* to, std::string_view mark, std::string_view text) {
  return text.empty() ? to : std::ranges::copy(text, std::ranges::copy(mark, to).out).out;
}

char* write_two_digits(char* to, std::string_view mark, int value) {
  const std::array digits{static_cast<char>('0' + value / 10), static_cast<char>('0' + value % 10)};
  return write_text(to, mark, {digits.data(), digits.size()});
}

// Null where the parts make no date.
char* write_time(char* to, const TimeParts& parts) {
  using enum TimePart;
  if (parts.has(unix_subseconds)) return write_text(to, "", parts[unix_subseconds]);
  if (parts.has(unix_seconds)) {
    return write_text(write_text(to, "", parts[unix_seconds]), ".", parts[fraction]);
  }
  const WrittenDate date = date_of(parts);
  const bool has_day =
      parts.has(day_of_year) || (parts.has(day) && (parts.has(month) || parts.has(month_name)));
  if (!has_day || date.year <= 0 || !date.is_possible()) return nullptr;
  to = write_two_digits(to, "", date.year / 100);
  to = write_two_digits(to, "", date.year % 100);
  to = write_two_digits(to, "-", date.month);
  to = write_two_digits(to, "-", date.day);
  to = write_two_digits(to, "T", hour_of(parts));
  to = write_two_digits(to, ":", small_number(parts[minute]));
  to = write_two_digits(to, ":", small_number(parts[second]));
  to = write_text(to, ".", parts[fraction]);
  const std::string_view zone = parts[parts.has(offset) ? offset : zone_name];
  return write_text(to, zone.size() > 1 && is_ascii_letter(zone[0]) ? " " : "", zone);
}

}  // namespace

TimeAssembler::TimeAssembler(std::span<const LogStep> steps) {
  std::vector<size_t> order(steps.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t step) { return steps[step].rank; });
  for (const size_t step : order) {
    const std::optional<TimePattern>& pattern = steps[step].value.pattern;
    if (!pattern || (pattern->parts() & ~parts_ & ~bit_of(TimePart::other)) == 0) continue;
    parts_ |= pattern->parts();
    pieces_.push_back({step, *pattern});
  }
}

void TimeAssembler::check() const {
  using enum TimePart;
  constexpr uint32_t kWholeDay =
      bit_of(hour) | bit_of(half_of_day) | bit_of(unix_seconds) | bit_of(unix_subseconds);
  if ((parts_ & bit_of(hour_of_half)) != 0 && (parts_ & kWholeDay) == 0) {
    fail("the log format's time has hours from 1 to 12, and no %p to tell morning from afternoon");
  }
}

void TimeAssembler::offer(size_t step, const Column& values, size_t size) {
  const auto piece = std::ranges::find(pieces_, step, &Piece::step);
  if (piece != pieces_.end()) piece->values.assign(values.data(), values.data() + size);
}

void TimeAssembler::assemble(const RecordBatch& batch, Column& times, Arena& scratch) const {
  for (size_t row = 0; row < batch.size; ++row) {
    times[row] = batch.verdicts[row] == Verdict::parsed ? time_of(row, scratch) : kMissing;
  }
}

std::string_view TimeAssembler::time_of(size_t row, Arena& scratch) const {
  TimeParts parts;
  size_t joined_size = 0;
  for (const Piece& piece : pieces_) {
    const std::string_view text = piece.values[row];
    piece.pattern.match(text.data(), end_of(text), &parts);
    joined_size += text.size() + 1;
  }
  char* const start = scratch.reserve(std::max(joined_size, kLongestAssembledTime));
  if (char* const end = write_time(start, parts)) return scratch.commit(end);
  char* end = start;
  for (const Piece& piece : pieces_) end = write_text(end, end == start ? "" : " ", piece.values[row]);
  return scratch.commit(end);
}

}  // namespace tallyho::formats
