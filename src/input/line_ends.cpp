#include "input/line_ends.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "base/bytes.hpp"
#include "input/file_stream.hpp"

namespace tallyho::input {
namespace {

enum class LineEnd : uint8_t { line_feed, carriage_return };

// A text of CRs has no more LFs than this before its first CR.
constexpr size_t kMostTitleLines = 16;

// Tells how lines end from the start of a text, in whatever pieces that comes.
//
// A text of CRs may have a few LFs: in a title, in cells, and at its very end, where an editor puts one. A
// text of LFs may have many CRs, but those are a progress bar's, and an LF follows when the bar is done.
class LineEndDetector {
 public:
  // How far it looks past the first CR or LF. The smallest budget must be able to hold this much of a pipe.
  static constexpr size_t kWindow = 32 * kKiB;
  static constexpr size_t kLongestFirstLine = kMiB;

  // None while the bytes so far leave it open.
  std::optional<LineEnd> see(std::string_view bytes) {
    for (const char byte : bytes) {
      if (seen_ == limit_) return at_limit();
      take(byte);
      if (feeds_ > returns() + kMostTitleLines || early_feeds_ > kMostTitleLines) return LineEnd::line_feed;
    }
    return std::nullopt;
  }

  // The answer if the text ends here.
  LineEnd at_end() const {
    return quoted_feeds_ == 0 && ends_as_returns_do() ? LineEnd::carriage_return : LineEnd::line_feed;
  }

 private:
  static constexpr size_t kReturnsPerFeed = 8;

  // The CRs since the last LF outside quotes.
  struct ReturnCounts {
    size_t returns = 0;
    size_t redraws = 0;  // Those that end a line with a percent sign or a terminal's escape.
    bool starts_line = false;

    bool is_of_lines() const { return !starts_line && 2 * redraws < returns; }
  };

  bool ends_as_returns_do() const {
    if (feeds_ == 0) return returns() >= 1;
    // One CR among LFs is more likely a stray.
    if (returns() < 2) return false;
    if (previous_ == '\n') return feeds_ == 1 && !starts_with_return_;
    return run_.is_of_lines() && (previous_ == '\r' || returns() > feeds_);
  }

  LineEnd at_limit() const {
    const bool prevail = returns() > quoted_feeds_ + kReturnsPerFeed * feeds_;
    return prevail && (feeds_ == 0 || run_.is_of_lines()) ? LineEnd::carriage_return : LineEnd::line_feed;
  }

  size_t returns() const { return returns_ + quoted_returns_; }

  void take(char byte) {
    has_lone_return_ |= previous_ == '\r' && byte != '\n';
    if (byte == '\r' || byte == '\n') take_break(byte);
    may_be_redrawn_ |= byte == '%' || byte == '\x1B';
    if (byte == '"' && (is_quoted_ || may_open_quote_)) {
      is_quoted_ = !is_quoted_;
      quoted_returns_ = quoted_feeds_ = 0;
      may_open_quote_ = true;  // As the second of a doubled quote does.
    } else if (byte != ' ') {
      may_open_quote_ =
          byte == ',' || byte == ';' || byte == '\t' || byte == '|' || byte == '\r' || byte == '\n';
    }
    previous_ = byte;
    ++seen_;
  }

  void take_break(char byte) {
    if (!std::exchange(has_break_, true)) limit_ = seen_ + kWindow;
    size_t& returns = is_quoted_ ? quoted_returns_ : returns_;
    const bool is_redrawn = std::exchange(may_be_redrawn_, false);
    if (byte == '\r') {
      ++returns;
      starts_with_return_ |= seen_ == 0;
      if (is_quoted_) return;
      ++run_.returns;
      run_.redraws += is_redrawn ? 1 : 0;
      run_.starts_line |= previous_ == '\n';
      return;
    }
    if (previous_ == '\r') --returns;
    ++(is_quoted_ ? quoted_feeds_ : feeds_);
    if (!has_lone_return_) ++early_feeds_;
    if (!is_quoted_) run_ = {};
  }

  size_t seen_ = 0;
  size_t limit_ = kLongestFirstLine;
  size_t returns_ = 0;
  size_t feeds_ = 0;
  size_t early_feeds_ = 0;  // Before the first CR that no LF follows, quoted or not.
  bool has_lone_return_ = false;
  ReturnCounts run_;
  size_t quoted_returns_ = 0;  // These two count within the open quote, which may prove not to be one.
  size_t quoted_feeds_ = 0;
  char previous_ = 0;
  bool has_break_ = false;
  bool may_be_redrawn_ = false;
  bool starts_with_return_ = false;  // As a progress bar often does.
  bool is_quoted_ = false;
  bool may_open_quote_ = true;
};

// Whether the detector is sure to find LFs, since no CR stands alone before it would decide. This is far
// faster than the detector, which matters for thousands of small files, and for one long line.
bool plainly_has_line_feeds(FileStream& file, uint64_t offset, std::span<char> buffer) {
  uint64_t end = offset + LineEndDetector::kLongestFirstLine;
  size_t feeds = 0;
  for (std::string_view bytes = file.peek(1); !bytes.empty(); bytes = file.preview(buffer, offset)) {
    offset += bytes.size();
    for (size_t at = 0; (at = bytes.find('\r', at)) != std::string_view::npos; ++at) {
      if (!bytes.substr(at).starts_with("\r\n")) return false;
    }
    for (size_t at = 0; (at = bytes.find('\n', at)) != std::string_view::npos; ++at) {
      if (++feeds == 1) end = offset + LineEndDetector::kWindow;
      if (feeds > kMostTitleLines) return true;
    }
    if (offset >= end) break;
  }
  return true;
}

LineEnd line_end_of(FileStream& file, FileExtent extent) {
  std::array<char, 4096> buffer;
  if (plainly_has_line_feeds(file, extent.begin, buffer)) return LineEnd::line_feed;
  LineEndDetector detector;
  for (std::string_view bytes = file.peek(1); !bytes.empty();) {
    if (const std::optional<LineEnd> line_end = detector.see(bytes)) return *line_end;
    extent.begin += bytes.size();
    bytes = file.preview(buffer, extent.begin);
  }
  return detector.at_end();
}

class LineEndConverter final : public Stream {
 public:
  LineEndConverter(std::unique_ptr<Stream> source, std::optional<LineEnd> line_end, Budget& budget)
      : Stream(budget), source_(std::move(source)), line_end_(line_end) {}

 private:
  size_t produce(std::span<char> into) override {
    while (!line_end_) {
      const std::string_view bytes = source_->peek(0);
      line_end_ = detector_.see(bytes.substr(std::exchange(detected_, bytes.size())));
      // What comes before the first CR is the same either way, so it need not wait.
      if (const size_t size = std::min({bytes.find('\r'), bytes.size(), into.size()}); size != 0) {
        detected_ -= size;
        return source_->read(into.first(size));
      }
      if (!line_end_ && !has_more_than(bytes.size())) line_end_ = detector_.at_end();
    }
    return line_end_ == LineEnd::line_feed ? source_->read(into) : convert(into);
  }

  bool has_more_than(size_t size) try {
    return source_->peek(size + 1, size == 0 ? 0 : LineEndDetector::kWindow + 1).size() > size;
  } catch (const Pause& pause) {
    if (size == 0 || pause.is_brief) throw;
    return false;
  }

  size_t convert(std::span<char> into) {
    size_t size = 0;
    while (size == 0) {
      const std::span<char> bytes = into.first(source_->read(into));
      if (bytes.empty()) break;
      for (const char byte : bytes) {
        const bool ends_a_pair = std::exchange(follows_return_, byte == '\r') && byte == '\n';
        if (!ends_a_pair) into[size++] = byte == '\r' ? '\n' : byte;
      }
    }
    return size;
  }

  std::unique_ptr<Stream> source_;
  std::optional<LineEnd> line_end_;
  LineEndDetector detector_;
  size_t detected_ = 0;  // How many of the source's unread bytes the detector has seen.
  bool follows_return_ = false;
};

}  // namespace

std::unique_ptr<Stream> with_line_feeds(std::unique_ptr<Stream> text, Budget& budget) {
  std::optional<LineEnd> line_end;
  auto* const file = dynamic_cast<FileStream*>(text.get());
  if (const std::optional<FileExtent> extent = file == nullptr ? std::nullopt : file->remaining()) {
    line_end = line_end_of(*file, *extent);
  }
  if (line_end == LineEnd::line_feed) return text;
  return std::make_unique<LineEndConverter>(std::move(text), line_end, budget);
}

}  // namespace tallyho::input
