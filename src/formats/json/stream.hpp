// Finds the records in JSON whose line breaks mean nothing.
//
// Within a record it only counts brackets, and leaves the checking to the parser. Text between records, other
// than white space and commas, is a record too, so that the parser reports it.
#pragma once

#include <array>
#include <cstdint>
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
  using Records = std::vector<std::string_view>;

  // Where in the text it is. It can be copied as bytes.
  struct Place {
    static constexpr uint8_t kOffPath = UINT8_MAX;

    JsonQuoting quoting;
    uint64_t depth = 0;  // Within a record, or a value that is passed over.
    // A bit for each open object on the way to the array. Its position is how much of the path leads there.
    uint64_t objects = 0;
    uint8_t member = kOffPath;  // Likewise for the current member of the innermost one.
    bool in_outer_array = false;
    bool in_records = false;  // In the array that holds them.
    bool in_record = false;
    // The latest string in such an object. An escape takes at most six bytes for one.
    uint16_t name_size = 0;
    std::array<char, 6 * JsonFraming::kLongestPath + 1> name{};
  };

  explicit JsonStream(const JsonFraming& framing) : framing_(&framing) {}

  // The next text starts at `at`. What came before is no longer in memory.
  void resume(const Place& place, const char* at);
  // Passes over padded text, and adds the records that end in it to `records`, unless that is null.
  void follow(std::string_view text, Records* records);
  // Ends the current record, if there is one.
  void end_record(const char* end, Records* records);

  const Place& place() const { return place_; }
  // Where the current record starts, if there is one, and the place just before it.
  const char* record_start() const { return place_.in_record ? start_ : nullptr; }
  Place before_record() const;
  // Whether no array, object or string is open.
  bool is_at_top() const;

 private:
  void follow_block(std::string_view block, Records* records);
  void follow_gap(std::string_view gap, JsonQuoting quoting, Records* records);
  void take_value_byte(const char* at);
  void open(const char* bracket);
  void close(const char* bracket, Records* records);
  void start_record(const char* at);
  uint8_t match_name() const;

  bool in_object() const { return place_.objects != 0 && !place_.in_records; }
  size_t path_size() const { return framing_->path.empty() ? 0 : framing_->path.size() + 1; }

  const JsonFraming* framing_;
  Place place_;
  const char* start_ = nullptr;
};

}  // namespace tallyho::formats
