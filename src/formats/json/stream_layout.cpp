#include "formats/json/stream_layout.hpp"

#include <algorithm>
#include <cstring>

#include "formats/json/parser.hpp"
#include "formats/strings.hpp"

namespace tallyho::formats {
namespace {

// It cuts anywhere but within a record, so what lies around the records may have any size. A chunk's context
// is the place at its start.
class JsonCutter final : public input::Cutter {
 public:
  explicit JsonCutter(const JsonFraming& framing) : stream_(framing) {}

  size_t cut(std::string_view fresh) override {
    stream_.resume(stream_.place(), fresh.data());
    stream_.follow(fresh, nullptr);
    const char* const record = stream_.record_start();
    const size_t size = record == nullptr ? fresh.size() : static_cast<size_t>(record - fresh.data());
    if (size == 0) return std::string_view::npos;
    at_cut_ = record == nullptr ? stream_.place() : stream_.before_record();
    return size;
  }

  input::Context context() const override {
    return std::make_shared<const std::string>(reinterpret_cast<const char*>(&at_cut_), sizeof at_cut_);
  }

  std::string_view unfinished() const override {
    return stream_.is_at_top() ? "" : "an array, object or string is not closed";
  }

 private:
  JsonStream stream_;
  JsonStream::Place at_cut_;
};

class JsonStreamParser final : public JsonParser {
 public:
  JsonStreamParser(const JsonRecordQuery& query, const JsonFraming& framing)
      : JsonParser(query), stream_(framing) {}

  void start_chunk(const input::Context& context) override {
    stream_.resume(context ? load<JsonStream::Place>(context->data()) : JsonStream::Place(), nullptr);
    followed_ = nullptr;
    found_.clear();
  }

  size_t split(std::string_view& text, RecordBatch& batch) override {
    const char* const end = end_of(text);
    std::string_view rest(followed_ == nullptr ? text.data() : followed_, end);
    while (found_.size() < kBatchSize && !rest.empty())
      stream_.follow(take_front(rest, kBracketBlock), &found_);
    if (rest.empty()) stream_.end_record(end, &found_);
    followed_ = rest.data();

    batch.size = std::min(found_.size(), kBatchSize);
    std::copy_n(found_.begin(), batch.size, batch.records.begin());
    found_.erase(found_.begin(), found_.begin() + static_cast<ptrdiff_t>(batch.size));

    const char* const next = found_.empty() ? followed_ : found_.front().data();
    const std::string_view passed = take_front(text, static_cast<size_t>(next - text.data()));
    return count_line_breaks(passed) + (text.empty() && !passed.ends_with('\n') ? 1 : 0);
  }

 private:
  JsonStream stream_;
  const char* followed_ = nullptr;  // How far in the chunk the stream is, once it has started.
  JsonStream::Records found_;       // Those of the last block may wait for the next batch.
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

  std::unique_ptr<Parser> parser() const override {
    return std::make_unique<JsonStreamParser>(query_, framing_);
  }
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
