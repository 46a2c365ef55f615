// Finds the records in JSON whose line breaks mean nothing.
//
// Within a record it only counts brackets, and leaves the checking to the parser. Text between records, other
// than white space and commas, is a record too, so that the parser reports it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/json/nesting.hpp"

namespace tallyho::formats {

// Which values are the records.
struct JsonFraming {
  static constexpr size_t kLongestPath = 62;

  bool opens_arrays = false;  // The elements of an array at the top level stand for it.
  std::string path;           // Unless empty, the elements of the array at this path do, such as "a.b".
};

class JsonStream {
 public:
  explicit JsonStream(const JsonFraming& framing) : framing_(&framing) {}

  // Passes over the next padded block, of at most kBracketBlock bytes. Returns the places in it where records
  // start and end, in turn, until the next call. A record that is no object or array may end in white space.
  std::span<const char* const> follow(std::string_view block);

  bool in_record() const { return in_record_; }
  // Whether no array, object or string is open.
  bool is_at_top() const;

 private:
  static constexpr uint8_t kOffPath = UINT8_MAX;

  void pass_gap(std::string_view gap, JsonQuoting quoting);
  void follow_gap(std::string_view gap, JsonQuoting quoting);
  void take_value_byte(const char* at);
  void open(const char* bracket);
  void close(const char* bracket);
  void start_record(const char* at);
  void end_record(const char* at);  // If there is one.
  uint8_t match_name() const;

  bool in_object() const { return objects_ != 0 && !in_records_; }
  size_t path_size() const { return framing_->path.empty() ? 0 : framing_->path.size() + 1; }

  const JsonFraming* framing_;
  std::vector<const char*> bounds_;
  JsonQuoting quoting_;
  uint64_t depth_ = 0;  // Within a record, or a value that is passed over.
  // A bit for each open object on the way to the array. Its position is how much of the path leads there.
  uint64_t objects_ = 0;
  uint8_t member_ = kOffPath;  // Likewise for the current member of the innermost one.
  bool in_outer_array_ = false;
  bool in_records_ = false;  // In the array that holds them.
  bool in_record_ = false;
  // The latest string in such an object. An escape takes at most six bytes for one.
  std::array<char, 6 * JsonFraming::kLongestPath + 1> name_{};
  size_t name_size_ = 0;
};

}  // namespace tallyho::formats
