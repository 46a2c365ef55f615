// Messages are joined into one text, so that no branch depends on the length of one or on its number of
// variables. Each window of the text becomes a mask of its pieces. Adding to that the bits which make a piece
// variable carries a bit to the end of each such piece, so the work that remains is one copy for each
// variable.
#include "patterns/shape.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/simd.hpp"
#define HWY_TARGET_INCLUDE "patterns/shape.cpp"
#include <hwy/foreach_target.h>

#include "base/window-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tallyho::HWY_NAMESPACE {

class PieceScanner {
 public:
  // A byte is judged by the two that follow it.
  static constexpr size_t kStride = Window::kSize - 2;

  struct Masks {
    uint64_t between;        // The bytes of no piece.
    uint64_t variable_ends;  // The first byte behind each variable piece.
  };

  HWY_INLINE Masks scan(const char* text) {
    const Window window(text);
    const uint64_t plain = window.among(kPlain);
    const uint64_t digits = window.between('0', '9');
    const uint64_t slashes = window.equal('/');
    const uint64_t dots = window.equal('.');

    const uint64_t inner_dots = dots & plain >> 1 & ~behind(dots, dot_carry_);
    const uint64_t colons = window.equal(':');
    const uint64_t in_numbers = (colons | window.equal(',')) & behind(digits, digit_carry_) & digits >> 1;
    const uint64_t in_urls = colons & slashes >> 1 & slashes >> 2;
    uint64_t pieces = (plain | inner_dots | in_numbers | in_urls) & kOwn;
    uint64_t signs = digits | in_urls;
    if (const uint64_t queries = (window.equal('?') & pieces) | query_carry_; HWY_UNLIKELY(queries != 0)) {
      const uint64_t equals = window.equal('=') & kOwn;
      const uint64_t sum = (pieces | equals) + queries;
      query_carry_ = sum >> kStride;
      const uint64_t in_queries = equals & (~sum | queries);
      pieces |= in_queries;
      signs |= in_queries;
    }
    signs |= slashes & ~behind(pieces, piece_carry_) & plain >> 1;

    const uint64_t ends = (pieces + ((signs & pieces) | variable_carry_)) & ~pieces;
    variable_carry_ = ends >> kStride;
    return {~pieces & kOwn, ends & kOwn};
  }

 private:
  static constexpr AsciiSet kPlain{[](char byte) {
    return byte > ' ' && byte <= '~' && !std::string_view("!\"'(),.:;<=>[]`{|}").contains(byte);
  }};
  static constexpr uint64_t kOwn = (uint64_t{1} << kStride) - 1;

  // The bytes that follow those of `mask`.
  static HWY_INLINE uint64_t behind(uint64_t mask, uint64_t& carry) {
    const uint64_t moved = mask << 1 | carry;
    carry = mask >> (kStride - 1) & 1;
    return moved;
  }

  // Each is 1 if the latest window ended in such a thing.
  uint64_t dot_carry_ = 0;
  uint64_t digit_carry_ = 0;
  uint64_t piece_carry_ = 0;
  uint64_t query_carry_ = 0;
  uint64_t variable_carry_ = 0;
};

// Some messages as one text. Each is followed by a variable between spaces, which marks its end.
class JoinedMessages {
 public:
  // Takes messages from the front, and returns how many.
  HWY_INLINE size_t join(std::span<const std::string_view> messages) {
    char* to = text_.data();
    size_t count = 0;
    for (; count < std::min(messages.size(), kBatchSize) && to < &text_[kUsualSize]; ++count) {
      to = put_message(to, messages[count]);
      marks_[count] = static_cast<uint16_t>(to + 1 - text_.data());
      to = put_three(to, kMark);
    }
    std::memset(to, ' ', Window::kSize);
    size_ = static_cast<size_t>(to - text_.data());
    return count;
  }

  // Of the messages that were joined.
  HWY_INLINE void write_shapes(std::span<std::string_view> shapes, Arena& arena) {
    char* const start = arena.reserve(2 * size_);
    std::array<char*, kBatchSize> written_marks;
    char* to = start;
    size_t message = 0;
    const char* unwritten = text_.data();
    for (const auto [begin, end] : find_variables()) {
      to = copy_widely_padded(to, {unwritten, &text_[begin]});
      unwritten = &text_[end];
      written_marks[message] = to;
      message += begin == marks_[message] ? 1 : 0;
      to = put_three(to, patterns::kWildcard);
    }
    arena.commit(to);
    const char* shape = start;
    for (size_t i = 0; i < shapes.size(); ++i) {
      shapes[i] = {shape, written_marks[i] - 1};
      shape = written_marks[i] + patterns::kWildcard.size() + 1;
    }
  }

 private:
  struct Variable {
    uint16_t begin;
    uint16_t end;
  };

  static constexpr std::string_view kMark = " 0 ";
  static constexpr size_t kUsualSize = 2 * kKiB;
  static constexpr size_t kRoom = kUsualSize + patterns::kLongestMessage + 2 * kPadding;

  // Of a literal, whose final zero makes it one store.
  static HWY_INLINE char* put_three(char* to, std::string_view three) {
    std::memcpy(to, three.data(), sizeof(uint32_t));
    return to + three.size();
  }

  static HWY_INLINE char* put_message(char* to, std::string_view message) {
    if (HWY_LIKELY(message.size() <= kPadding)) {
      std::memcpy(to, message.data(), kPadding);
      return to + message.size();
    }
    if (message.size() > patterns::kLongestMessage) message = patterns::trim_spaces(message);
    to = copy_widely_padded(to, message.substr(0, patterns::kLongestMessage));
    return message.size() > patterns::kLongestMessage ? put_three(to, patterns::kWildcard) : to;
  }

  static HWY_INLINE uint64_t below_lowest(uint64_t mask) { return (mask - 1) & ~mask; }

  HWY_INLINE std::span<const Variable> find_variables() {
    constexpr int kUsualVariables = 4;  // In a window. So many are written whether it has them or not.
    PieceScanner scanner;
    Variable* next = variables_.data();
    size_t open_piece = 0;  // Where a piece that enters the window began.
    for (size_t at = 0; at < size_; at += PieceScanner::kStride) {
      auto [between, ends] = scanner.scan(&text_[at]);
      const bool starts_in_variable = (between & below_lowest(ends)) == 0;
      Variable* const first = next;
      Variable* const last = next + hwy::PopCount(ends);
      do {
#pragma GCC unroll 4
        for (int i = 0; i < kUsualVariables; ++i, ends &= ends - 1) {
          next->begin = static_cast<uint16_t>(at + bit_width(between & below_lowest(ends)));
          next++->end = static_cast<uint16_t>(at + lowest_bit(ends));
        }
      } while (ends != 0);
      first->begin -= static_cast<uint16_t>((at - open_piece) & -size_t{starts_in_variable});
      next = last;
      if (between != 0) open_piece = at + bit_width(between);
    }
    return {variables_.data(), next};
  }

  std::array<char, kRoom> text_;
  size_t size_ = 0;
  std::array<uint16_t, kBatchSize> marks_;  // Where each message's mark has its digit.
  std::array<Variable, kRoom / 2> variables_;
};

void write_shapes(std::span<std::string_view> messages, Arena& arena) {
  JoinedMessages joined;
  while (!messages.empty()) {
    const size_t count = joined.join(messages);
    joined.write_shapes(messages.first(count), arena);
    messages = messages.subspan(count);
  }
}

}  // namespace tallyho::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tallyho::patterns {

void replace_with_shapes(std::span<std::string_view> messages, Arena& arena) {
  TALLYHO_DISPATCH(write_shapes)(messages, arena);
}

}  // namespace tallyho::patterns
#endif
