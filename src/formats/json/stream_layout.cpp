#include "formats/json/stream_layout.hpp"

#include <array>
#include <utility>

#include "base/varint.hpp"
#include "formats/json/parser.hpp"
#include "formats/strings.hpp"

namespace tallyho::formats {
namespace {

// It cuts anywhere but within a record, so what lies around the records may have any size.
//
// It has to find every record, so it spares the parser that work. A chunk's context lists where its records
// start and end, as varints that each count from the one before, and is complete once the chunk is cut.
class JsonCutter final : public input::Cutter {
 public:
  explicit JsonCutter(const JsonFraming& framing) : stream_(framing) {}

  size_t cut(std::string_view fresh) override {
    const char* latest = fresh.data();
    size_t latest_step = 0;
    for (std::string_view rest = fresh; !rest.empty();) {
      // A stray bracket is two bounds.
      std::array<char, 2 * kBracketBlock + kLongestVarint> steps;
      char* to = steps.data();
      for (const char* const bound : stream_.follow(take_front(rest, kBracketBlock))) {
        latest_step = std::exchange(unlisted_, 0) + static_cast<size_t>(bound - std::exchange(latest, bound));
        to = write_varint(to, latest_step);
      }
      bounds_->append(steps.data(), to);
    }
    if (!stream_.in_record()) return start_chunk(fresh.size(), {});
    unlisted_ += static_cast<size_t>(end_of(fresh) - latest);
    if (latest == fresh.data()) return std::string_view::npos;
    // The latest bound is the start of a record, which belongs to the next chunk.
    bounds_->resize(bounds_->size() - varint_size(latest_step));
    return start_chunk(static_cast<size_t>(latest - fresh.data()), {"\0", 1});
  }

  input::Context context() const override { return bounds_; }

  std::string_view unfinished() const override {
    return stream_.is_at_top() ? "" : "an array, object or string is not closed";
  }

 private:
  size_t start_chunk(size_t cut, std::string_view bounds) {
    bounds_ = std::make_shared<std::string>(bounds);
    if (bounds.empty()) unlisted_ = 0;
    return cut;
  }

  JsonStream stream_;
  std::shared_ptr<std::string> bounds_ =
      std::make_shared<std::string>();  // Of the text behind the latest cut.
  size_t unlisted_ = 0;                 // The bytes of earlier pieces behind the last of them.
};

class JsonStreamParser final : public JsonParser {
 public:
  using JsonParser::JsonParser;

  void start_chunk(const input::Context& context) override {
    bounds_ = context;
    bounds_read_ = 0;
  }

  size_t split(std::string_view& text, RecordBatch& batch) override {
    std::string_view rest = text;
    const char* step = bounds_->data() + bounds_read_;
    // Behind the last bound, it takes all the text.
    const auto take_to_bound = [&] {
      return take_front(rest, step == end_of(*bounds_) ? SIZE_MAX : read_varint(step));
    };
    size_t size = 0;
    while (size < kBatchSize && !rest.empty()) {
      take_to_bound();
      if (!rest.empty()) batch.records[size++] = without_json_space(take_to_bound());
    }
    batch.size = size;
    bounds_read_ = static_cast<size_t>(step - bounds_->data());
    const std::string_view passed = take_front(text, text.size() - rest.size());
    return count_line_breaks(passed) + (text.empty() && !passed.ends_with('\n') ? 1 : 0);
  }

 private:
  input::Context bounds_;
  size_t bounds_read_ = 0;
};

class JsonStreamLayout final : public Layout {
 public:
  JsonStreamLayout(const FormatType& format_type, const Request& request, JsonFraming framing, size_t depth)
      : Layout(format_type), query_(format_type, request, depth), framing_(std::move(framing)) {
    style.holds_json = true;
    splittable = false;
    has_lines = false;
    element_depth = depth;
  }

  std::unique_ptr<Parser> parser() const override { return std::make_unique<JsonStreamParser>(query_); }
  std::unique_ptr<input::Cutter> cutter() const override { return std::make_unique<JsonCutter>(framing_); }

 private:
  JsonRecordQuery query_;
  JsonFraming framing_;
};

}  // namespace

std::unique_ptr<Layout> json_stream_layout(const FormatType& type, const Request& request,
                                           JsonFraming framing, size_t depth) {
  return std::make_unique<JsonStreamLayout>(type, request, std::move(framing), depth);
}

}  // namespace tallyho::formats
