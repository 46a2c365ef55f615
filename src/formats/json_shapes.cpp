#include "formats/json_shapes.hpp"

#include <algorithm>

#include "base/simd.hpp"
#define HWY_TARGET_INCLUDE "formats/json_shapes.cpp"
#include <hwy/foreach_target.h>

#include "formats/scan-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tallyho::formats::HWY_NAMESPACE {

using tallyho::HWY_NAMESPACE::HalfWindow;
using tallyho::HWY_NAMESPACE::lowest_bit;

HWY_INLINE bool has_piece(const char* at, const char* piece, size_t size) {
  for (;; at += HalfWindow::kSize, piece += HalfWindow::kSize, size -= HalfWindow::kSize) {
    const size_t same = lowest_bit(~HalfWindow(at).same_as(HalfWindow(piece)));
    if (HWY_LIKELY(same >= size)) return true;
    if (same < HalfWindow::kSize) return false;
  }
}

// Each returns the end of a leaf; or, where it is not sound, a place at or past the line's end.

HWY_INLINE const char* pass_string(const char* at, const char* end, bool& has_escapes) {
  for (++at; at < end;) {
    const Window window(at);
    const uint64_t quotes = window.equal('"');
    const uint64_t backslashes = window.equal('\\') & (quotes ^ (quotes - 1));
    if (HWY_UNLIKELY(backslashes != 0)) {
      has_escapes = true;
      at += lowest_bit(backslashes) + 2;
    } else if (quotes != 0) {
      return at + lowest_bit(quotes) + 1;
    } else {
      at += Window::kSize;
    }
  }
  return end;
}

HWY_INLINE const char* pass_scalar(const char* at, const char* end) {
  const uint64_t others = ~HalfWindow(at).between('0', '9');
  const size_t whole = lowest_bit(others);
  const size_t size = at[whole] == '.' ? lowest_bit(others & (others - 1)) : whole;
  const bool plain = whole != 0 && size != whole + 1 && size < HalfWindow::kSize && (at[size] | 0x20) != 'e';
  if (HWY_LIKELY(plain)) return at + size;
  const size_t spelt = json_scalar_size({at, end});
  return spelt == 0 ? end : at + spelt;
}

bool fits_shape(const JsonShape& shape, std::string_view line, JsonValues& values) {
  std::array<const char*, JsonShape::kMostPieces> starts;
  const char** start = starts.data();
  const char* at = line.data();
  const char* const end = end_of(line);
  const char* piece = shape.text.data();
  bool has_escapes = false;
  for (const size_t size : shape.sizes) {
    if (start != starts.data()) at = *at == '"' ? pass_string(at, end, has_escapes) : pass_scalar(at, end);
    if (end - at < static_cast<ptrdiff_t>(size) || !has_piece(at, piece, size)) return false;
    *start++ = at;
    at += size;
    piece += size;
  }
  if (at != end || shape.sizes.empty()) return false;
  std::string_view* value = values.slots.data();
  for (const auto& [begin, past] : shape.values) {
    *value++ = {starts[begin.piece] + begin.offset, starts[past.piece] + past.offset};
  }
  values.has_escapes = has_escapes;
  return true;
}

}  // namespace tallyho::formats::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tallyho::formats {

JsonFinder::JsonFinder(const JsonPaths& paths) : fits_(TALLYHO_DISPATCH(fits_shape)), walker_(paths) {
  values_.slots.resize(paths.slots());
}

bool JsonFinder::find_otherwise(std::string_view line) {
  constexpr size_t kRestingLines = 2048;
  constexpr size_t kMissesForEachShape = 8;
  if (rest_ != 0) {
    --rest_;
    return walker_.walk(line, values_);
  }
  for (JsonShape& shape : std::span(shapes_).subspan(1)) {
    if (!fits_(shape, line, values_)) continue;
    std::swap(shape, shapes_[0]);
    return true;
  }
  if (--credit_ == 0) {
    credit_ = kMostCredit;
    rest_ = kRestingLines;
  }
  if (!walker_.walk(line, values_)) return false;
  // Which of several values counts may depend on which are null.
  if (misses_++ % kMissesForEachShape == 0 && !values_.repeated) learn(line);
  return true;
}

void JsonFinder::learn(std::string_view line) {
  std::array<const char*, JsonShape::kMostPieces> starts{line.data()};
  JsonShape shape;
  const auto add_piece = [&](const char* end) {
    const std::string_view piece(starts[shape.sizes.size()], end);
    if (shape.text.size() + piece.size() > JsonShape::kLongestText) return false;
    shape.text += piece;
    shape.sizes.push_back(static_cast<uint16_t>(piece.size()));
    return true;
  };
  JsonTokens tokens;
  JsonTokens::Cursor cursor = tokens.start(line);
  for (const char* before = *cursor; *(cursor = tokens.next(cursor)) != &JsonTokens::kEnd; before = *cursor) {
    const std::string_view leaf = between_json_tokens(before, *cursor);
    if (leaf.empty() || **cursor == ':') continue;
    if (!add_piece(leaf.data()) || shape.sizes.size() == starts.size()) return;
    starts[shape.sizes.size()] = end_of(leaf);
  }
  if (!add_piece(end_of(line))) return;
  shape.text.append(kPadding, ' ');

  const auto place_of = [&](const char* at) {
    const auto piece = std::upper_bound(starts.data(), starts.data() + shape.sizes.size(), at) - 1;
    return JsonShape::Place{static_cast<uint16_t>(piece - starts.data()), static_cast<uint16_t>(at - *piece)};
  };
  for (const std::string_view value : values_.slots) {
    shape.values.push_back(value.empty()
                               ? JsonShape::Extent{}
                               : JsonShape::Extent{place_of(value.data()), place_of(end_of(value))});
  }
  std::shift_right(shapes_.begin(), shapes_.end(), 1);
  shapes_[0] = std::move(shape);
}

}  // namespace tallyho::formats
#endif
