#include "formats/w3c/cutter.hpp"

#include <algorithm>
#include <string>

#include "formats/w3c/directives.hpp"

namespace tallyho::formats {
namespace {

class W3cCutter : public input::Cutter {
 public:
  explicit W3cCutter(const W3cDialect& dialect) : dialect_(&dialect) {}

  size_t cut(std::string_view fresh) override {
    size_t at = directive_.empty() ? 0 : take_directive(fresh);
    while ((at = fresh.find('#', at)) != std::string_view::npos) {
      at += starts_line(fresh.substr(0, at)) ? take_directive(fresh.substr(at)) : 1;
    }
    at_line_start_ = starts_line(fresh);
    return Cutter::cut(fresh);
  }

  input::Context context() const override { return header_; }

 private:
  // Whether a directive could start after `before`, which is the start of the text that cut() got.
  bool starts_line(std::string_view before) const {
    const size_t last = before.find_last_not_of(kBeforeDirective);
    return last == std::string_view::npos ? at_line_start_ : before[last] == '\n';
  }

  // Returns how much of the text belongs to the directive.
  size_t take_directive(std::string_view text) {
    const size_t size = std::min(text.find('\n'), text.size());
    // Only what belongs to the header is kept whole. One that is too long for the budget fails the run, as
    // any record does.
    std::string_view rest = text.substr(0, size);
    directive_ += take_front(rest, kLongestKeyword - std::min(directive_.size(), kLongestKeyword));
    if (keyword_of(*dialect_, directive_) < dialect_->keywords.size()) directive_ += rest;
    if (size < text.size()) {
      const W3cHeader header(*dialect_, header_ ? std::string_view(*header_) : std::string_view());
      if (header.is_changed_by(directive_)) {
        header_ = std::make_shared<const std::string>(header.with(directive_));
      }
      directive_.clear();
    }
    return size;
  }

  static constexpr size_t kLongestKeyword = 16;

  const W3cDialect* dialect_;
  bool at_line_start_ = true;
  std::string directive_;  // The start of one whose end has not come yet.
  input::Context header_;
};

}  // namespace

std::unique_ptr<input::Cutter> w3c_cutter(const W3cDialect& dialect) {
  return std::make_unique<W3cCutter>(dialect);
}

}  // namespace tallyho::formats
