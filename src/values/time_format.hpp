// Times in a spelling that the user gives, as for strptime().
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "values/time_pattern.hpp"
#include "values/time_spelling.hpp"

namespace tallyho {

class TimeFormat {
 public:
  // Null for an empty format. Throws a usage error for one that cannot give a time.
  static std::shared_ptr<const TimeFormat> compile(std::string_view format);

  TimeFormat(std::string_view format, TimePattern pattern) : text_(format), pattern_(std::move(pattern)) {}

  const std::string& text() const { return text_; }

  // As parse_spelt_time() and spelt_time_size().
  std::optional<SpeltTime> parse(std::string_view text) const;
  size_t size_in(std::string_view line) const;

 private:
  std::string text_;
  TimePattern pattern_;
};

// What the parts of a match say. The date may be none, and a month or day that they lack is the first.
WrittenDate date_of(const TimeParts& parts);
int hour_of(const TimeParts& parts);

}  // namespace tallyho
