#include "text/alphabet.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace tallyho::text {
namespace {

// The Han script in Unicode 15, which utf8proc does not record. Some of the characters are unassigned.
constexpr std::array<std::pair<char32_t, char32_t>, 11> kHanRanges{{{0x2E80, 0x2FD5},
                                                                    {0x3005, 0x3005},
                                                                    {0x3007, 0x3007},
                                                                    {0x3021, 0x3029},
                                                                    {0x3038, 0x303B},
                                                                    {0x3400, 0x4DBF},
                                                                    {0x4E00, 0x9FFF},
                                                                    {0xF900, 0xFAD9},
                                                                    {0x16FE2, 0x16FE3},
                                                                    {0x16FF0, 0x16FF1},
                                                                    {0x20000, 0x323AF}}};

bool is_han(char32_t code) {
  return code >= kHanRanges[0].first && std::ranges::any_of(kHanRanges, [&](const auto& range) {
           return code >= range.first && code <= range.second;
         });
}

}  // namespace

Alphabet::Alphabet() {
  for (char32_t code = 0; code < kTabulated; ++code) {
    letters_[code / kPageSize] |= uint64_t{kind_of(code) == Kind::letter} << code % kPageSize;
  }
}

Alphabet::Kind Alphabet::kind_of(char32_t code) {
  if (is_han(code)) return Kind::han;
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(code));
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ND ? Kind::letter : Kind::other;
}

Alphabet::Run Alphabet::run_at(char32_t code) const {
  if (code >= kTabulated) return {kind_of(code)};
  const uint64_t page = letters_[code / kPageSize];
  const unsigned place = code % kPageSize;
  if ((page >> place & 1) == 0) return {is_han(code) ? Kind::han : Kind::other};
  return {Kind::letter, static_cast<unsigned>(std::countl_one(page << (kPageSize - 1 - place)) - 1),
          static_cast<unsigned>(std::countr_one(page >> place) - 1)};
}

}  // namespace tallyho::text
