#include "formats/plain/levels.hpp"

#include <algorithm>

namespace tallyho::formats {
namespace {

constexpr std::string_view kCommonLevels =
    "trace debug info notice warn warning error critical fatal severe panic emergency alert crit emerg err "
    "trc dbg inf wrn ftl vrb trce dbug debu erro eror fata fine finer finest information verbose";
// Those of PostgreSQL, MySQL and others, which are plain words too.
constexpr std::string_view kOtherLevels =
    "log statement detail hint context query location note system config audit success fail default fault";
// A word and what it stands for. klog and Android write only a letter.
constexpr std::string_view kLevelLetters = "v verbose d debug i info w warning e error f fatal";

// Keys must be padded, so the names are kept in one text with room behind it.
constexpr auto kLevelText = [] {
  std::array<char, kCommonLevels.size() + kOtherLevels.size() + kLevelLetters.size() + kPadding> text{};
  auto* end = text.data();
  for (const std::string_view words : {kCommonLevels, kOtherLevels, kLevelLetters}) {
    end = std::ranges::copy(words, end).out;
    *end++ = ' ';
  }
  return text;
}();

consteval void visit_levels(const auto& visit) {
  const std::string_view text(kLevelText.data());
  size_t at = 0;
  const auto next_word = [&] {
    const size_t start = at;
    at = text.find(' ', start) + 1;
    return text.substr(start, at - 1 - start);
  };
  while (at < text.size()) {
    const bool is_common = at < kCommonLevels.size();
    const std::string_view word = next_word();
    visit(word, Level{word.size() == 1 ? next_word() : word, is_common});
  }
}

}  // namespace

consteval Levels::Table::Table() {
  // The first factor of a fixed series under which no two words share a slot.
  std::array<Slot, 64> levels;
  size_t count = 0;
  visit_levels([&](std::string_view word, const Level& level) {
    Slot& slot = levels[count++] = {.level = level};
    for (size_t i = 0; i < word.size(); ++i) slot.key[i / 8] |= static_cast<uint64_t>(word[i]) << i % 8 * 8;
  });
  for (size_t placed = 0; placed < count;) {
    factor = factor * 6364136223846793005 + 1442695040888963407;
    std::array<bool, 1 << kBits> taken{};
    for (placed = 0; placed < count && !taken[slot_of(levels[placed].key)]; ++placed) {
      taken[slot_of(levels[placed].key)] = true;
    }
  }
  for (size_t i = 0; i < count; ++i) slots[slot_of(levels[i].key)] = levels[i];
}

constinit const Levels::Table Levels::kTable;

std::string_view Levels::of_priority(unsigned priority) {
  static constexpr std::array<std::array<char, 16>, 8> kSeverities{
      {{"emerg"}, {"alert"}, {"crit"}, {"err"}, {"warning"}, {"notice"}, {"info"}, {"debug"}}};
  return at_start_of(kSeverities[priority % 8].data()).level->name;
}

}  // namespace tallyho::formats
