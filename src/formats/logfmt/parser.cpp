// Masks give the equals signs that stand outside quotes. A key is looked for only before those signs that
// follow its last byte, so the pairs that the query does not name cost next to nothing. A line with
// single quotes, or with a bare comma or a bracket that may stand around pairs, is read again by LogfmtPairs.
#include "formats/logfmt/parser.hpp"

#include <algorithm>
#include <vector>

#include "base/simd.hpp"
#include "formats/logfmt/pairs.hpp"
#define HWY_TARGET_INCLUDE "formats/logfmt/parser.cpp"
#include <hwy/foreach_target.h>

#include "formats/search-inl.hpp"

#ifndef TALLYHO_FORMATS_LOGFMT_SCALAR
#define TALLYHO_FORMATS_LOGFMT_SCALAR
namespace tallyho::formats {
namespace {

// A name with blanks in it also covers the words before the pair's key.
bool has_key(const LogfmtPair& pair, std::string_view name, std::string_view line) {
  const std::string_view before(line.data(), end_of(pair.key));
  if (name.size() < pair.key.size() || !before.ends_with(name)) return false;
  return name.size() == pair.key.size() || name.size() == before.size() ||
         is_space_or_tab(before[before.size() - name.size() - 1]);
}

// Fills one row's values anew, and returns whether its double quotes are closed.
[[gnu::noinline]] bool parse_irregular_line(RecordBatch& batch, size_t row, std::span<const LogfmtKey> keys,
                                            Arena& scratch) {
  const std::string_view line = batch.records[row];
  for (const LogfmtKey& key : keys) {
    std::string_view& value = batch.columns[key.column][row];
    if (key.rank == 0) value = kMissing;
    LogfmtPairs pairs(line);
    for (std::optional<LogfmtPair> pair; is_missing(value) && (pair = pairs.next());) {
      if (has_key(*pair, key.name.text(), line)) value = pair->value(line, scratch);
    }
  }
  LogfmtPairs pairs(line);
  while (pairs.next()) continue;
  return !pairs.in_quotes();
}

[[gnu::noinline]] std::string_view url_of_irregular_line(std::string_view line, Arena& scratch) {
  const auto* best = kUrlNames.end();
  std::optional<LogfmtPair> url;
  LogfmtPairs pairs(line);
  while (const std::optional<LogfmtPair> pair = pairs.next()) {
    const auto* const name = std::find(kUrlNames.begin(), best, pair->key);
    if (name == best || !may_be_url(pair->text)) continue;
    best = name;
    url = pair;
  }
  return url ? url->value(line, scratch) : kMissing;
}

// For each byte, a bit for each of kUrlNames that ends with it.
constexpr auto kUrlNamesByLastByte = [] {
  std::array<uint32_t, 256> names{};
  static_assert(kUrlNames.size() <= 32);
  for (size_t i = 0; i < kUrlNames.size(); ++i) names[static_cast<uint8_t>(kUrlNames[i].back())] |= 1U << i;
  return names;
}();

}  // namespace
}  // namespace tallyho::formats
#endif

HWY_BEFORE_NAMESPACE();
namespace tallyho::formats::HWY_NAMESPACE {

// Marks the equals signs outside double quotes, in the successive windows of a line.
class EqualsSigns {
 public:
  explicit EqualsSigns(std::string_view line) : line_(line) {}

  HWY_INLINE uint64_t operator()(size_t at) {
    const Window window(&line_[at]);
    const uint64_t within = first_bits(line_.size() - at);
    const uint64_t signs = window.equal('=') & within;
    const uint64_t after_signs = signs << 1 | after_sign_;
    const uint64_t rare = window.equal('\\', '\'');  // Both share a mask; a false match only costs time.
    const uint64_t outside = ~mark_quoted(at, window.equal('"') & within, after_signs, rare);
    single_quotes_ |= rare & after_signs & outside;
    after_sign_ = signs >> 63;
    return signs & outside;
  }

  bool in_quotes() const { return in_quotes_ != 0; }
  bool may_have_single_quotes() const { return single_quotes_ != 0; }

 private:
  // A quote opens only right after a sign, and closes unless it is escaped. Other quotes are text. They are
  // removed from the mask from left to right, since each changes which later ones open and close.
  HWY_INLINE uint64_t mark_quoted(size_t at, uint64_t quotes, uint64_t after_signs, uint64_t backslashes) {
    const uint64_t after_backslashes = backslashes << 1 | 1;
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
  uint64_t single_quotes_ = 0;
};

// Whether some sign outside double quotes has a key before it.
HWY_NOINLINE bool has_later_pair(std::string_view line) {
  EqualsSigns equals_signs(line);
  for (size_t at = 0; at < line.size(); at += Window::kSize) {
    for (uint64_t signs = equals_signs(at); signs != 0; signs &= signs - 1) {
      const size_t sign = at + lowest_bit(signs);
      if (sign != 0 && !is_space_or_tab(line[sign - 1]) && line[sign - 1] != '=') return true;
    }
  }
  return false;
}

// The first sign is never in quotes, and nearly always has a key.
HWY_INLINE bool has_pair(std::string_view line) {
  const char* const sign = find_byte<1, HalfWindow>(line.data(), end_of(line), '=');
  return HWY_LIKELY(sign != end_of(line) && sign != line.data() && sign[-1] > ' ') || has_later_pair(line);
}

// Sets `irregular` where the name follows a separator or a bracket.
HWY_INLINE void look_for_key(std::string_view line, size_t at, uint64_t signs, LogfmtKey& key,
                             bool& irregular) {
  const size_t size = key.name.size();
  signs &= Window(&line[at]).equal(key.name.text().back()) << 1 | 1;
  for (; signs != 0; signs &= signs - 1) {
    const size_t sign = at + static_cast<size_t>(std::countr_zero(signs));
    if (sign < size || !key.name.starts(&line[sign - size], &line[sign])) continue;
    if (sign == size || is_space_or_tab(line[sign - size - 1])) {
      key.sign = &line[sign];
      return;
    }
    if (may_precede_key(line[sign - size - 1])) irregular = true;
  }
}

// Whether a bracket in the value may have been opened before it.
HWY_INLINE bool may_close_bracket(std::string_view value, std::string_view line) {
  return find_byte(value.data(), end_of(value), ')', ']', '}') != end_of(value) &&
         find_byte(line.data(), value.data(), '(', '[', '{') != value.data();
}

// Sets `irregular` where another pair may start within the value, or the pairs may end there.
HWY_INLINE std::string_view value_after(const char* sign, std::string_view line, Arena& scratch,
                                        bool& irregular) {
  const char* const start = sign + 1;
  const char* const end = end_of(line);
  if (start == end || *start != '"') {
    const char* const stop = find_byte<1, HalfWindow>(start, end, ' ', '\t', ',', ';');
    if (HWY_LIKELY((*stop <= ' ' || stop == end) && !may_follow_pairs(stop[-1]))) return {start, stop};
    const char* const word_end = find_byte(stop, end, ' ', '\t');
    if (find_byte(stop, word_end, '=') != word_end || may_close_bracket({start, word_end}, line)) {
      irregular = true;
    }
    return without_separator({start, word_end}, line);
  }
  const char* const stop = find_byte(start + 1, end, '"', '\\');
  if (HWY_LIKELY(stop == end || *stop == '"')) return {start + 1, stop};
  if (irregular) return kMissing;  // The line is read again, and two copies could exceed the scratch.
  const LogfmtPair pair{.text = {start + 1, find_closing_quote(start + 1, end)}, .quote = '"'};
  return pair.value(line, scratch);
}

// The keys of one column are in order of rank.
void parse_logfmt(RecordBatch& batch, std::span<LogfmtKey> keys, Arena& scratch) {
  for (size_t i = 0, size = batch.size; i < size; ++i) {
    const std::string_view line = batch.records[i];
    EqualsSigns equals_signs(line);
    bool irregular = false;
    for (size_t at = 0; at < line.size(); at += Window::kSize) {
      const uint64_t signs = equals_signs(at);
      for (LogfmtKey& key : keys) {
        if (key.sign == nullptr) look_for_key(line, at, signs, key, irregular);
      }
    }
    if (equals_signs.may_have_single_quotes()) irregular = true;
    bool found = false;
    for (LogfmtKey& key : keys) {
      std::string_view& value = batch.columns[key.column][i];
      if (key.rank == 0) value = kMissing;
      const char* const sign = std::exchange(key.sign, nullptr);
      if (sign == nullptr || !is_missing(value)) continue;
      value = value_after(sign, line, scratch, irregular);
      found = true;
    }
    batch.verdicts[i] = Verdict::parsed;
    if (HWY_UNLIKELY(irregular ? !parse_irregular_line(batch, i, keys, scratch) : equals_signs.in_quotes()) ||
        (!found && !has_pair(line))) {
      batch.verdicts[i] = Verdict::bad;
    }
  }
}

// Which of the `candidates` among kUrlNames is the key before the sign, as its bit; or 0.
HWY_INLINE unsigned url_name_before(std::string_view line, size_t sign, unsigned candidates,
                                    bool& irregular) {
  if (sign < 2) return 0;
  candidates &= kUrlNamesByLastByte[static_cast<uint8_t>(line[sign - 1])];
  for (; candidates != 0; candidates &= candidates - 1) {
    const std::string_view name = kUrlNames[lowest_bit(candidates)];
    const size_t start = sign - name.size();
    if (sign < name.size() || line[start] != name[0] || line.substr(start, name.size()) != name) continue;
    if (start == 0 || is_space_or_tab(line[start - 1])) return candidates & -candidates;
    if (may_precede_key(line[start - 1])) irregular = true;
  }
  return 0;
}

// A URL has too many names to look for each as for a key, so this looks at the key of each sign.
HWY_INLINE std::string_view url_of_line(std::string_view line, Arena& scratch) {
  EqualsSigns equals_signs(line);
  std::string_view url = kMissing;
  unsigned better = ~0U;  // The names that come before that of `url`.
  bool irregular = false;
  for (size_t at = 0; at < line.size(); at += Window::kSize) {
    for (uint64_t signs = equals_signs(at); signs != 0 && better != 0; signs &= signs - 1) {
      const size_t sign = at + lowest_bit(signs);
      const unsigned name = url_name_before(line, sign, better, irregular);
      if (name == 0) continue;
      const std::string_view value = value_after(&line[sign], line, scratch, irregular);
      if (!may_be_url(value)) continue;
      url = value;
      better = name - 1;
    }
  }
  return irregular || equals_signs.may_have_single_quotes() ? url_of_irregular_line(line, scratch) : url;
}

void complete_logfmt(RecordBatch& batch, const UrlFields& fields, Arena& scratch) {
  RowUrls found;
  for (size_t row = 0, size = batch.size; row < size; ++row) {
    if (fields.needs_url(batch, row)) found.add(row, url_of_line(batch.records[row], scratch));
  }
  fields.complete(batch, found, scratch);
}

}  // namespace tallyho::formats::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tallyho::formats {

LogfmtParser::LogfmtParser(const FormatType& type, const Request& request)
    : LogParser(request), url_fields_(request) {
  for (size_t column = 0; column < request.fields.size(); ++column) {
    const FieldRef& field = request.fields[column];
    if (!field.name.empty()) keys_.push_back({Literal(field.name), column, 0});
    for (size_t rank = 0; field.is_time() && rank < type.time_names.size(); ++rank) {
      keys_.push_back({Literal(type.time_names[rank]), column, rank});
    }
  }
}

void LogfmtParser::parse_names(RecordBatch& batch, Arena& scratch) {
  TALLYHO_DISPATCH(parse_logfmt)(batch, keys_, scratch);
  if (!url_fields_.empty()) TALLYHO_DISPATCH(complete_logfmt)(batch, url_fields_, scratch);
}

}  // namespace tallyho::formats
#endif
