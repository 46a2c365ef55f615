// Each window of a message becomes a mask of its pieces. Adding to that the bits which make a piece variable
// carries a bit to the end of each such piece, so the work that remains is one copy for each variable.
#include "patterns/shape.hpp"

#include <algorithm>
#include <bit>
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

  HWY_INLINE Masks scan(const char* text, uint64_t present) {
    const Window window(text);
    const uint64_t marks = window.between('\'', ')') | window.between(':', '>') | window.between('{', '}') |
                           window.equal('!', '"', ',', '.', '[', ']', '`');
    const uint64_t plain = window.between('!', '~') & ~marks & present;
    const uint64_t digits = window.between('0', '9') & present;
    const uint64_t slashes = window.equal('/') & present;
    const uint64_t dots = window.equal('.');

    const uint64_t inner_dots = dots & plain >> 1 & ~behind(dots, dot_carry_);
    const uint64_t colons = window.equal(':');
    const uint64_t in_numbers = (colons | window.equal(',')) & behind(digits, digit_carry_) & digits >> 1;
    const uint64_t in_urls = colons & slashes >> 1 & slashes >> 2;
    uint64_t pieces = (plain | inner_dots | in_numbers | in_urls) & kOwn;
    uint64_t signs = digits | in_urls;
    if (const uint64_t queries = (window.equal('?') & pieces) | query_carry_; HWY_UNLIKELY(queries != 0)) {
      const uint64_t equals = window.equal('=') & present & kOwn;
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

HWY_INLINE char* put_wildcard(char* to) {
  std::memcpy(to, patterns::kWildcard.data(), sizeof(uint32_t));
  return to + patterns::kWildcard.size();
}

HWY_INLINE char* write_shape(std::string_view message, char* to) {
  PieceScanner scanner;
  const char* const end = message.data() + message.size();
  const char* unwritten = message.data();
  const char* open_piece = message.data();  // Where a piece that enters the window began.
  for (const char* window = message.data(); window <= end; window += PieceScanner::kStride) {
    auto [between, variable_ends] = scanner.scan(window, first_bits(static_cast<size_t>(end - window)));
    const auto behind_last = [&](uint64_t bytes) {
      return bytes == 0 ? open_piece : window + std::bit_width(bytes);
    };
    for (; variable_ends != 0; variable_ends &= variable_ends - 1) {
      const char* const start = behind_last(between & (variable_ends - 1) & ~variable_ends);
      to = put_wildcard(copy_widely_padded(to, {unwritten, start}));
      unwritten = window + lowest_bit(variable_ends);
    }
    open_piece = behind_last(between);
  }
  return copy_widely_padded(to, {unwritten, end});
}

void write_shapes(std::span<std::string_view> messages, Arena& arena) {
  using patterns::kLongestMessage;
  for (std::string_view& message : messages) {
    if (HWY_UNLIKELY(message.size() > kLongestMessage)) message = patterns::trim_spaces(message);
    const std::string_view head(message.data(), std::min(message.size(), kLongestMessage));
    char* const end = write_shape(head, arena.reserve(2 * head.size() + 2 * patterns::kWildcard.size()));
    message = arena.commit(head.size() < message.size() ? put_wildcard(end) : end);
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
