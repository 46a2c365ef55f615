#include "formats/json/tokens.hpp"

#include <bit>
#include <cstring>

#include "values/digits.hpp"

#include "base/simd.hpp"
#define HWY_TARGET_INCLUDE "formats/json/tokens.cpp"
#include <hwy/foreach_target.h>

#include "formats/json/strings-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tallyho::formats::HWY_NAMESPACE {

// For each marked byte, the bit of the first byte after it that is not white space. Bits of white space may
// be set too.
HWY_INLINE uint64_t next_after(uint64_t marks, uint64_t spaces, uint64_t& carry) {
  const uint64_t sum = (marks << 1 | carry) + spaces;
  carry = (marks | (spaces & ~sum)) >> 63;
  return sum;
}

// Whether each run of scalar bytes with a suspect in it is exactly one number or literal.
HWY_NOINLINE bool are_whole_scalars(std::string_view rest, uint64_t suspects, uint64_t starts) {
  while (suspects != 0) {
    const size_t start = std::bit_width(starts & first_bits(std::bit_width(suspects))) - 1;
    const size_t end = start + json_scalar_size(rest.substr(start));
    if (end == rest.size()) return false;
    if (rest[end] != ',' && rest[end] != '}' && rest[end] != ']' && !is_json_space(rest[end])) return false;
    suspects &= first_bits(start);
  }
  return true;
}

// Checks the numbers and literals that start in a window. Those of digits and at most one point are settled
// by the masks, and only the others, the suspects, are read byte by byte.
HWY_INLINE bool scalars_are_valid(std::string_view rest, uint64_t scalars, uint64_t starts) {
  const Window window(rest.data());
  const uint64_t digits = window.between('0', '9');
  const uint64_t points = window.equal('.') & scalars & digits << 1 & digits >> 1;
  const uint64_t first_points = points & ~((points << 1) + digits);
  constexpr uint64_t kMayGoOn = uint64_t{1} << 63;
  const uint64_t starting_here = scalars & ~(scalars + starts);
  const uint64_t suspects = starting_here & (~(digits | first_points) | kMayGoOn);
  return suspects == 0 || are_whole_scalars(rest, suspects, starts);
}

// Whether the first window of `rest` is valid.
HWY_INLINE bool scan_json_window(std::string_view rest, JsonTokens::Carries& carries, bool& has_escapes,
                                 uint64_t& tokens) {
  const Window window(rest.data());
  const uint64_t live = first_bits(rest.size());
  uint64_t quotes = window.equal('"') & live;
  if (const uint64_t backslashes = window.equal('\\') & live; (backslashes | carries.escape) != 0) {
    quotes &= ~escaped_bytes(backslashes, carries.escape);
    has_escapes = true;
  }
  const uint64_t strings = string_bytes(quotes, carries.string);

  const uint64_t outside = live & ~(strings | quotes);
  const uint64_t opens = window.equal('{', '[') & outside;
  const uint64_t closes = window.equal('}', ']') & outside;
  const uint64_t colons = window.equal(':') & outside;
  const uint64_t dividers = colons | (window.equal(',') & outside);
  const uint64_t spaces = window.between(0, ' ') & outside;
  tokens = opens | closes | dividers;
  const uint64_t scalars = outside & ~(tokens | spaces);
  const uint64_t scalar_starts = scalars & ~(scalars << 1 | carries.scalar);
  carries.scalar = scalars >> 63;

  const uint64_t after_string = next_after(quotes & ~strings, spaces, carries.string_end);
  const uint64_t after_divider = next_after(dividers, spaces, carries.divider);
  const uint64_t value_due = after_divider | next_after(opens, spaces, carries.open);
  const uint64_t value_starts = (quotes & strings) | opens | scalar_starts;
  const uint64_t faults = (value_starts & ~value_due) | (dividers & value_due) | (closes & after_divider) |
                          (colons & ~after_string);
  return faults == 0 && (scalar_starts == 0 || scalars_are_valid(rest, scalars, scalar_starts));
}

// Stores eight at a time whether or not there are as many, since a branch on each would be mispredicted.
HWY_INLINE const char** store_json_tokens(const char** to, const char* window, uint64_t tokens) {
  const char** const end = to + std::popcount(tokens);
  do {
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; ++i, tokens &= tokens - 1) *to++ = window + lowest_bit(tokens);
  } while (tokens != 0);
  return end;
}

void fill_json_tokens(JsonTokens::State& state) {
  JsonTokens::Carries carries = state.carries;
  const std::string_view line = state.line;
  const char** next = state.buffer.data();
  const char** const nearly_full = next + state.buffer.size() - Window::kSize;
  for (size_t at = state.done; at < line.size(); at += Window::kSize) {
    if (next >= nearly_full) {
      state.done = at;
      state.carries = carries;
      *next = nullptr;
      return;
    }
    uint64_t tokens = 0;
    if (!scan_json_window({&line[at], line.size() - at}, carries, state.has_escapes, tokens)) {
      *next = &JsonTokens::kFault;
      return;
    }
    next = store_json_tokens(next, &line[at], tokens);
  }
  *next = carries.string == 0 ? &JsonTokens::kEnd : &JsonTokens::kFault;
}

}  // namespace tallyho::formats::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tallyho::formats {
namespace {

// 0 if the text starts with none.
size_t json_number_size(std::string_view text) {
  size_t size = 0;
  const auto skip = [&](char one, char other) {
    const bool found = size < text.size() && (text[size] == one || text[size] == other);
    size += found ? 1 : 0;
    return found;
  };
  const auto skip_digits = [&] {
    const size_t begin = size;
    while (size < text.size() && is_digit(text[size])) ++size;
    return size != begin;
  };
  skip('-', '-');
  if (!skip_digits() || (skip('.', '.') && !skip_digits())) return 0;
  if (!skip('e', 'E')) return size;
  skip('+', '-');
  return skip_digits() ? size : 0;
}

}  // namespace

size_t json_scalar_size(std::string_view text) {
  const auto starts_with = [&](std::string_view word) {
    return text.size() >= word.size() && std::memcmp(text.data(), word.data(), word.size()) == 0;
  };
  if (starts_with("null") || starts_with("true")) return 4;
  if (starts_with("false")) return 5;
  if (const size_t size = json_number_size(text); size != 0) return size;
  // Python writes these.
  for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
    if (starts_with(word)) return word.size();
  }
  return 0;
}

JsonTokens::JsonTokens() : fill_(TALLYHO_DISPATCH(fill_json_tokens)) {}

}  // namespace tallyho::formats
#endif
