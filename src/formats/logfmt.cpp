// Masks give the equals signs that stand outside quotes. A key is looked for only before those signs that
// follow its last byte, so the pairs that the query does not name cost next to nothing.
#include "formats/logfmt.hpp"

#include <algorithm>
#include <vector>

#include "base/simd.hpp"
#include "formats/fields.hpp"
#include "formats/json_string.hpp"
#include "formats/suggest.hpp"
#define HWY_TARGET_INCLUDE "formats/logfmt.cpp"
#include <hwy/foreach_target.h>

#include "formats/scan-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tallyho::formats::HWY_NAMESPACE {

// Marks the signs that end keys, in the successive windows of a line.
class KeySigns {
 public:
  explicit KeySigns(std::string_view line) : line_(line) {}

  HWY_INLINE uint64_t operator()(size_t at) {
    const Window window(&line_[at]);
    const uint64_t within = first_bits(line_.size() - at);
    const uint64_t signs = window.equal('=') & within;
    const uint64_t quoted = mark_quoted(at, window.equal('"') & within, signs << 1 | after_sign_);
    const uint64_t blanks = window.equal(' ', '\t');
    const uint64_t keyless = blanks << 1 | after_blank_ | signs << 1 | after_sign_;
    after_sign_ = signs >> 63;
    after_blank_ = blanks >> 63;
    return signs & ~quoted & ~keyless;
  }

  bool in_quotes() const { return in_quotes_ != 0; }

 private:
  // A quote opens only right after a sign, and closes unless it is escaped. The rare others are text, and
  // are dropped from the left, since each turns the meaning of those behind it.
  HWY_INLINE uint64_t mark_quoted(size_t at, uint64_t quotes, uint64_t after_signs) {
    const uint64_t after_backslashes = Window(&line_[at]).equal('\\') << 1 | 1;
    for (uint64_t doubtful = quotes & after_backslashes; doubtful != 0; doubtful &= doubtful - 1) {
      const int bit = std::countr_zero(doubtful);
      if (is_escaped(line_.data(), &line_[at] + bit)) quotes ^= uint64_t{1} << bit;
    }
    for (;;) {
      const uint64_t quoted = prefix_parity(quotes) ^ in_quotes_;
      const uint64_t stray = quotes & quoted & ~after_signs;
      if (HWY_LIKELY(stray == 0)) {
        in_quotes_ = 0 - (quoted >> 63);
        return quoted;
      }
      quotes ^= stray & (0 - stray);
    }
  }

  std::string_view line_;
  uint64_t in_quotes_ = 0;  // All ones or none.
  uint64_t after_sign_ = 0;
  uint64_t after_blank_ = 1;
};

HWY_INLINE void look_for_key(std::string_view line, size_t at, uint64_t signs, LogfmtKey& key) {
  const size_t size = key.name.size();
  signs &= Window(&line[at]).equal(key.name.text().back()) << 1 | 1;
  for (; signs != 0; signs &= signs - 1) {
    const size_t sign = at + static_cast<size_t>(std::countr_zero(signs));
    if (sign >= size && key.name.starts(&line[sign - size], end_of(line)) &&
        (sign == size || is_space_or_tab(line[sign - size - 1]))) {
      key.sign = &line[sign];
      return;
    }
  }
}

HWY_INLINE std::string_view value_after(const char* sign, const char* end, Arena& scratch) {
  const char* const start = sign + 1;
  if (start == end || *start != '"') return {start, find_byte(start, end, ' ', '\t')};
  const char* const stop = find_byte(start + 1, end, '"', '\\');
  if (HWY_LIKELY(stop == end || *stop == '"')) return {start + 1, stop};
  const std::string_view escaped(start + 1, find_closing_quote(start + 1, end));
  return scratch.commit(unescape_json(scratch.reserve(escaped.size()), escaped));
}

// The keys of one column are in order of rank.
void parse_logfmt(RecordBatch& batch, std::span<LogfmtKey> keys, Arena& scratch) {
  for (size_t i = 0, size = batch.size; i < size; ++i) {
    const std::string_view line = batch.records[i];
    KeySigns key_signs(line);
    uint64_t any_signs = 0;
    for (size_t at = 0; at < line.size(); at += Window::kSize) {
      const uint64_t signs = key_signs(at);
      any_signs |= signs;
      for (LogfmtKey& key : keys) {
        if (key.sign == nullptr) look_for_key(line, at, signs, key);
      }
    }
    batch.verdicts[i] = any_signs != 0 && !key_signs.in_quotes() ? Verdict::parsed : Verdict::bad;
    for (LogfmtKey& key : keys) {
      std::string_view& value = batch.columns[key.column][i];
      if (key.rank == 0) value = kMissing;
      const char* const sign = std::exchange(key.sign, nullptr);
      if (sign != nullptr && is_missing(value)) value = value_after(sign, end_of(line), scratch);
    }
  }
}

// Fills `keys` with the first that look like names, and returns how many there are.
size_t find_plain_keys(std::string_view line, std::span<std::string_view> keys) {
  size_t count = 0;
  KeySigns key_signs(line);
  for (size_t at = 0; at < line.size(); at += Window::kSize) {
    for (uint64_t signs = key_signs(at); signs != 0; signs &= signs - 1) {
      const char* const sign = &line[at] + std::countr_zero(signs);
      const char* start = sign;
      while (start != line.data() &&
             (is_ascii_letter(start[-1]) || is_digit(start[-1]) || (start[-1] & 0x80) != 0 ||
              std::string_view("_.-@").find(start[-1]) != std::string_view::npos)) {
        --start;
      }
      if (start == line.data() || is_space_or_tab(start[-1])) keys[count++] = {start, sign};
      if (count == keys.size()) return count;
    }
  }
  return count;
}

}  // namespace tallyho::formats::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tallyho::formats {
namespace {

constexpr size_t kMostLogfmtNames = 100;

class LogfmtParser : public LogParser {
 public:
  explicit LogfmtParser(const Request& request) : LogParser(request) {
    for (size_t column = 0; column < request.fields.size(); ++column) {
      const FieldRef& field = request.fields[column];
      if (!field.name.empty()) keys_.push_back({Literal(field.name), column, 0});
      for (size_t rank = 0; field.is_time() && rank < kTimeNames.size(); ++rank) {
        keys_.push_back({Literal(kTimeNames[rank]), column, rank});
      }
    }
  }

 private:
  void parse_names(RecordBatch& batch, Arena& scratch) override {
    TALLYHO_DISPATCH(parse_logfmt)(batch, keys_, scratch);
  }

  std::vector<LogfmtKey> keys_;
};

}  // namespace

bool is_logfmt_line(std::string_view line) {
  std::array<std::string_view, 2> keys;
  const size_t count = TALLYHO_DISPATCH(find_plain_keys)(line, keys);
  return count > 1 || (count == 1 && keys[0].data() == without_leading(line, " \t").data());
}

std::unique_ptr<Layout> logfmt_layout(const Request& request, std::string_view lines) {
  std::vector<std::string> names;
  std::array<std::string_view, kMostLogfmtNames> keys;
  visit_log_lines(lines, [&](std::string_view line) {
    for (const std::string_view key : std::span(keys).first(TALLYHO_DISPATCH(find_plain_keys)(line, keys))) {
      if (names.size() < kMostLogfmtNames && std::ranges::count(names, key) == 0) names.emplace_back(key);
    }
    return wants_more_names(request, names);
  });
  return std::make_unique<CopyingLayout<LogfmtParser>>("logfmt", LogfmtParser(request), std::move(names));
}

}  // namespace tallyho::formats
#endif
