#include "formats/coloured.hpp"

#include "formats/decorator.hpp"
#include "formats/numbered_fields.hpp"
#include "formats/strings.hpp"
#include "text/colours.hpp"

namespace tallyho::formats {
namespace {

class ColouredParser final : public DecoratedParser {
 public:
  ColouredParser(std::unique_ptr<Parser> base, const std::optional<NumberedFields>& numbered)
      : DecoratedParser(std::move(base)), numbered_(numbered) {}

  void parse(RecordBatch& batch, Arena& scratch) override {
    if (!has_colours(std::span(batch.records).first(batch.size))) {
      return DecoratedParser::parse(batch, scratch);
    }
    parse_instead(batch, scratch, [&](size_t row) {
      const std::string_view line = batch.records[row];
      if (!line.contains(text::kEscape)) return line;
      return scratch.commit(text::strip_colours(scratch.reserve(line.size()), line));
    });
    if (numbered_) numbered_->extract(batch);
  }

 private:
  // Lines that follow each other are searched as one text.
  static bool has_colours(std::span<const std::string_view> lines) {
    constexpr size_t kLongestLineEnd = 2;
    for (size_t first = 0, last = 0; first < lines.size(); first = ++last) {
      while (last + 1 < lines.size() && gap_between(lines[last], lines[last + 1]) <= kLongestLineEnd) ++last;
      if (std::string_view(lines[first].data(), end_of(lines[last])).contains(text::kEscape)) return true;
    }
    return false;
  }

  static size_t gap_between(std::string_view line, std::string_view next) {
    return reinterpret_cast<uintptr_t>(next.data()) - reinterpret_cast<uintptr_t>(end_of(line));
  }

  const std::optional<NumberedFields>& numbered_;
};

class ColouredLayout final : public DecoratedLayout {
 public:
  ColouredLayout(std::unique_ptr<Layout> base, const Request& request) : DecoratedLayout(std::move(base)) {
    if (numbers_are_words) numbered_.emplace(request);
  }

  std::unique_ptr<Parser> parser() const override {
    return std::make_unique<ColouredParser>(DecoratedLayout::parser(), numbered_);
  }

 private:
  std::optional<NumberedFields> numbered_;
};

}  // namespace

std::unique_ptr<Layout> without_colours(std::unique_ptr<Layout> layout, const Request& request) {
  return std::make_unique<ColouredLayout>(std::move(layout), request);
}

}  // namespace tallyho::formats
