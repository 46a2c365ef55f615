#include "formats/json/stream.hpp"

#include <bit>
#include <utility>

#include "formats/json/tokens.hpp"
#include "formats/strings.hpp"

namespace tallyho::formats {
namespace {

// `cat` leaves a byte order mark wherever a file began.
constexpr auto kBetweenRecords = [] {
  std::array<bool, 256> bytes = byte_set(",\uFEFF");
  std::fill_n(bytes.begin(), ' ' + 1, true);
  return bytes;
}();

bool is_between_records(char byte) { return kBetweenRecords[static_cast<uint8_t>(byte)]; }

}  // namespace

void JsonStream::resume(const Place& place, const char* at) {
  place_ = place;
  start_ = at;
}

JsonStream::Place JsonStream::before_record() const {
  Place before = place_;
  before.quoting = {};
  before.depth = 0;
  before.in_record = false;
  return before;
}

bool JsonStream::is_at_top() const {
  return (place_.quoting.string | place_.depth | place_.objects) == 0 && !place_.in_outer_array &&
         !place_.in_records;
}

inline void JsonStream::start_record(const char* at) {
  place_.in_record = true;
  start_ = at;
}

void JsonStream::end_record(const char* end, Records* records) {
  if (!std::exchange(place_.in_record, false) || records == nullptr) return;
  while (is_json_space(end[-1])) --end;
  records->emplace_back(start_, end);
}

void JsonStream::follow(std::string_view text, Records* records) {
  while (!text.empty()) follow_block(take_front(text, kBracketBlock), records);
}

void JsonStream::follow_block(std::string_view block, Records* records) {
  BracketOffsets offsets;
  const JsonQuoting at_start = place_.quoting;
  const uint16_t* next = offsets.data();
  const uint16_t* const last = next + find_json_brackets(block, place_.quoting, offsets);
  for (const char* gap = block.data();; gap = &block[next[-1]] + 1) {
    if (place_.depth == 0) {
      const char* const bracket = next == last ? end_of(block) : &block[*next];
      const JsonQuoting quoting = gap == block.data() ? at_start : JsonQuoting();
      if (!place_.in_record && !in_object() && (quoting.string | quoting.escape) == 0) {
        while (gap != bracket && is_between_records(*gap)) ++gap;
      }
      if (gap != bracket) follow_gap({gap, bracket}, quoting, records);
      if (next++ == last) return;
      if (place_.in_record) end_record(bracket, records);
      is_json_opener(*bracket) ? open(bracket) : close(bracket, records);
      if (place_.depth == 0) continue;
    }
    uint64_t depth = place_.depth;
    while (depth != 0 && next != last) depth += is_json_opener(block[*next++]) ? 1 : -1;
    place_.depth = depth;
    if (depth != 0) return;
    end_record(&block[next[-1]] + 1, records);
  }
}

// A gap has no brackets outside its strings.
void JsonStream::follow_gap(std::string_view gap, JsonQuoting quoting, Records* records) {
  bool quoted = quoting.string != 0;
  bool escaped = quoting.escape != 0;
  for (const char* at = gap.data(); at != end_of(gap); ++at) {
    if (quoted && !escaped && !in_object()) {
      const std::string_view rest(at, end_of(gap));
      const std::string_view text = rest.substr(0, rest.find('"'));
      at += std::min(text.find('\\'), text.size());
      if (at == end_of(gap)) return;
    }
    const bool is_quote = *at == '"' && !escaped;
    escaped = *at == '\\' && !escaped;
    if (std::exchange(quoted, quoted != is_quote)) {
      if (quoted && in_object() && place_.name_size < place_.name.size())
        place_.name[place_.name_size++] = *at;
    } else if (*at == ',' || *at == '\n') {
      end_record(at, records);
      if (*at == ',') place_.member = Place::kOffPath;
    } else if (!place_.in_record && !is_between_records(*at)) {
      take_value_byte(at);
    }
  }
}

// Where the array should be, any other value but null is its own only element.
void JsonStream::take_value_byte(const char* at) {
  if (!in_object()) {
    if (place_.in_records || !place_.in_outer_array) start_record(at);
  } else if (*at == ':') {
    place_.member = match_name();
  } else if (place_.member == path_size() && *at != 'n') {
    start_record(at);
  } else {
    place_.member = Place::kOffPath;
    place_.name_size = 0;
  }
}

// As in JsonPaths, a name may cover several segments.
uint8_t JsonStream::match_name() const {
  if (place_.name_size == place_.name.size()) return Place::kOffPath;
  decltype(place_.name) bytes;
  const std::string_view name(bytes.data(),
                              text::unescape_json(bytes.data(), {place_.name.data(), place_.name_size}));
  const size_t done = std::bit_width(place_.objects) - 1;
  const std::string_view rest = std::string_view(framing_->path).substr(done);
  const bool matches = rest.starts_with(name) && (rest.size() == name.size() || rest[name.size()] == '.');
  return matches ? static_cast<uint8_t>(done + name.size() + 1) : Place::kOffPath;
}

inline void JsonStream::open(const char* bracket) {
  const size_t done = place_.in_records ? path_size() : place_.objects == 0 ? 0 : place_.member;
  const bool may_open = place_.objects != 0 || (framing_->opens_arrays && !place_.in_outer_array);
  if (done == path_size()) {
    if (!place_.in_records && *bracket == '[' && may_open) {
      place_.in_records = true;
    } else {
      start_record(bracket);
      place_.depth = 1;
    }
  } else if (*bracket == '{' && done != Place::kOffPath) {
    place_.objects |= uint64_t{1} << done;
    place_.member = Place::kOffPath;
  } else if (place_.objects == 0 && may_open) {
    place_.in_outer_array = true;
  } else {
    place_.depth = 1;
  }
}

void JsonStream::close(const char* bracket, Records* records) {
  place_.member = Place::kOffPath;
  if (*bracket == '}' && in_object()) {
    place_.objects ^= std::bit_floor(place_.objects);
  } else if (*bracket == ']' && !in_object() && (place_.in_records || place_.in_outer_array)) {
    (place_.in_records ? place_.in_records : place_.in_outer_array) = false;
  } else {
    start_record(bracket);
    end_record(bracket + 1, records);
  }
}

}  // namespace tallyho::formats
