#include "formats/continuation_cutters.hpp"

#include <array>

#include "formats/log_lines.hpp"
#include "text/colours.hpp"

namespace tallyho::formats {
namespace {

constexpr size_t kNone = std::string_view::npos;

// Those that start and end in the piece.
std::string_view whole_lines_of(std::string_view piece) {
  piece = piece.substr(0, piece.rfind('\n') + 1);
  return piece.substr(piece.find('\n') + 1);
}

class ContinuationCutter : public input::Cutter {
 public:
  ContinuationCutter(std::unique_ptr<input::Cutter> base, const Layout& layout)
      : base_(std::move(base)), layout_(layout) {}

  bool may_start_at(std::string_view text) const override { return starts_record(layout_, first_line(text)); }
  void mend(std::span<char> chunk) override { base_->mend(chunk); }

 protected:
  std::unique_ptr<input::Cutter> base_;
  const Layout& layout_;
};

class RecordCutter final : public ContinuationCutter {
 public:
  using ContinuationCutter::ContinuationCutter;

  size_t cut(std::string_view fresh) override {
    // A program writes all the lines of a record at once, so whoever follows it need not wait for the next.
    if (is_live && fresh.ends_with('\n')) return base_->cut(fresh);
    const std::string_view line = last_record_start(layout_, whole_lines_of(fresh));
    const size_t start = line.empty() ? 0 : static_cast<size_t>(line.data() - fresh.data());
    const bool may_cut = start != 0 && base_->cut(fresh.substr(0, start)) == start;
    base_->cut(fresh.substr(start));
    return may_cut ? start : kNone;
  }
};

class CarryingCutter final : public ContinuationCutter {
 public:
  using ContinuationCutter::ContinuationCutter;

  size_t cut(std::string_view fresh) override {
    const size_t end = base_->cut(fresh);
    if (end == kNone) {
      keep(fresh);
      return end;
    }
    keep(fresh.substr(0, fresh.find('\n')));
    std::string_view line = last_record_start(layout_, whole_lines_of(fresh.substr(0, end)));
    if (line.empty()) line = last_record_start(layout_, {unfinished_.data(), unfinished_size_});
    if (!line.empty()) {
      context_ =
          std::make_shared<const std::string>(std::string(line.substr(0, kLineStart)).append(kPadding, '\0'));
    }
    unfinished_size_ = 0;
    keep(fresh.substr(end));
    return end;
  }

  input::Context context() const override { return context_; }

 private:
  static constexpr size_t kKept = kLineStart + 1;  // A CR at its end must be the line's own.

  void keep(std::string_view text) {
    unfinished_size_ += text.copy(unfinished_.data() + unfinished_size_, kKept - unfinished_size_);
  }

  input::Context context_;
  std::array<char, kKept + kPadding> unfinished_{};  // The start of the line that began in an earlier piece.
  size_t unfinished_size_ = 0;
};

}  // namespace

bool starts_record(const Layout& layout, std::string_view line) {
  line = without_nuls_and_mark(line.substr(0, kLineStart));
  if (!line.contains(text::kEscape)) return !layout.continues(line);
  std::array<char, kLineStart + kPadding> plain{};
  return !layout.continues({plain.data(), text::strip_colours(plain.data(), line)});
}

std::string_view last_record_start(const Layout& layout, std::string_view lines) {
  while (!lines.empty()) {
    const size_t start = lines.substr(0, lines.size() - 1).rfind('\n') + 1;
    if (const std::string_view line = first_line(lines.substr(start)); starts_record(layout, line)) {
      return line;
    }
    lines = lines.substr(0, start);
  }
  return {};
}

std::unique_ptr<input::Cutter> record_cutter(std::unique_ptr<input::Cutter> base, const Layout& layout) {
  return std::make_unique<RecordCutter>(std::move(base), layout);
}

std::unique_ptr<input::Cutter> carrying_cutter(std::unique_ptr<input::Cutter> base, const Layout& layout) {
  return std::make_unique<CarryingCutter>(std::move(base), layout);
}

std::string_view carried_line(const input::Context& context) {
  return context ? std::string_view(*context).substr(0, context->size() - kPadding) : kMissing;
}

}  // namespace tallyho::formats
