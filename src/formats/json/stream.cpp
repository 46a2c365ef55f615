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

bool JsonStream::is_at_top() const {
  return (quoting_.string | depth_ | objects_) == 0 && !in_outer_array_ && !in_records_;
}

inline void JsonStream::start_record(const char* at) {
  in_record_ = true;
  bounds_.push_back(at);
}

inline void JsonStream::end_record(const char* at) {
  if (std::exchange(in_record_, false)) bounds_.push_back(at);
}

// Most gaps are only a comma and white space.
inline void JsonStream::pass_gap(std::string_view gap, JsonQuoting quoting) {
  if (!in_record_ && !in_object() && (quoting.string | quoting.escape) == 0) {
    while (!gap.empty() && is_between_records(gap.front())) gap.remove_prefix(1);
  }
  if (!gap.empty()) follow_gap(gap, quoting);
}

// Moves `next` past brackets until none is open or they end, and returns how many are open.
static uint64_t pass_nested(std::string_view block, const uint16_t*& next, const uint16_t* last,
                            uint64_t depth) {
  while (depth != 0 && next != last) depth += is_json_opener(block[*next++]) ? 1 : -1;
  return depth;
}

std::span<const char* const> JsonStream::follow(std::string_view block) {
  bounds_.clear();
  BracketOffsets offsets;
  JsonQuoting at_start = quoting_;
  const uint16_t* next = offsets.data();
  const uint16_t* const last = next + find_json_brackets(block, quoting_, offsets);
  for (const char* gap = block.data();; gap = &block[next[-1]] + 1) {
    if (depth_ == 0) {
      const char* const bracket = next == last ? end_of(block) : &block[*next];
      pass_gap({gap, bracket}, std::exchange(at_start, JsonQuoting()));
      if (next++ == last) return bounds_;
      end_record(bracket);
      is_json_opener(*bracket) ? open(bracket) : close(bracket);
      if (depth_ == 0) continue;
    }
    at_start = {};
    depth_ = pass_nested(block, next, last, depth_);
    if (depth_ != 0) return bounds_;
    end_record(&block[next[-1]] + 1);
  }
}

// A gap has no brackets outside its strings.
void JsonStream::follow_gap(std::string_view gap, JsonQuoting quoting) {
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
      if (quoted && in_object() && name_size_ < name_.size()) name_[name_size_++] = *at;
    } else if (*at == ',' || *at == '\n') {
      end_record(at);
      if (*at == ',') member_ = kOffPath;
    } else if (!in_record_ && !is_between_records(*at)) {
      take_value_byte(at);
    }
  }
}

// Where the array should be, any other value but null is its own only element.
void JsonStream::take_value_byte(const char* at) {
  if (!in_object()) {
    if (in_records_ || !in_outer_array_) start_record(at);
  } else if (*at == ':') {
    member_ = match_name();
  } else if (member_ == path_size() && *at != 'n') {
    start_record(at);
  } else {
    member_ = kOffPath;
    name_size_ = 0;
  }
}

// As in JsonPaths, a name may cover several segments.
uint8_t JsonStream::match_name() const {
  if (name_size_ == name_.size()) return kOffPath;
  decltype(name_) bytes;
  const std::string_view name(bytes.data(), text::unescape_json(bytes.data(), {name_.data(), name_size_}));
  const size_t done = std::bit_width(objects_) - 1;
  const std::string_view rest = std::string_view(framing_->path).substr(done);
  const bool matches = rest.starts_with(name) && (rest.size() == name.size() || rest[name.size()] == '.');
  return matches ? static_cast<uint8_t>(done + name.size() + 1) : kOffPath;
}

inline void JsonStream::open(const char* bracket) {
  const size_t done = in_records_ ? path_size() : objects_ == 0 ? 0 : member_;
  const bool may_open = objects_ != 0 || (framing_->opens_arrays && !in_outer_array_);
  if (done == path_size()) {
    if (!in_records_ && *bracket == '[' && may_open) {
      in_records_ = true;
    } else {
      start_record(bracket);
      depth_ = 1;
    }
  } else if (*bracket == '{' && done != kOffPath) {
    objects_ |= uint64_t{1} << done;
    member_ = kOffPath;
  } else if (objects_ == 0 && may_open) {
    in_outer_array_ = true;
  } else {
    depth_ = 1;
  }
}

void JsonStream::close(const char* bracket) {
  member_ = kOffPath;
  if (*bracket == '}' && in_object()) {
    objects_ ^= std::bit_floor(objects_);
  } else if (*bracket == ']' && !in_object() && (in_records_ || in_outer_array_)) {
    (in_records_ ? in_records_ : in_outer_array_) = false;
  } else {
    start_record(bracket);
    end_record(bracket + 1);
  }
}

}  // namespace tallyho::formats
