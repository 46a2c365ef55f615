#include <gtest/gtest.h>
#include <utf8proc.h>

#include "support/text.hpp"
#include "support/words.hpp"
#include "text/fold.hpp"
#include "text/splitter.hpp"

namespace tallyho::testing {
namespace {

using Words = std::vector<std::string>;

Words split_all(const text::Splitter& splitter, std::string_view text, size_t room = kBatchSize) {
  const Padded padded(text);
  std::vector<std::string_view> batch(room);
  Words words;
  for (std::string_view rest = padded.view(); !rest.empty();) {
    words.insert(words.end(), batch.data(), batch.data() + splitter.split(rest, batch));
  }
  return words;
}

struct Folding {
  std::string operator()(std::string_view text) {
    arena.clear();
    return std::string(folder.fold(Padded(text).view(), arena));
  }

  text::CaseFolder folder;
  Budget budget{kMiB};
  Arena arena{budget};
};

std::string model_fold(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto [code, size] = text::first_character(text);
    std::array<utf8proc_int32_t, 8> codes{};
    const auto length =
        utf8proc_decompose(reinterpret_cast<const uint8_t*>(text.data()), static_cast<long>(size),
                           codes.data(), codes.size(), UTF8PROC_CASEFOLD);
    const auto bytes = utf8proc_reencode(codes.data(), std::max(length, 0L), {});
    result += length < 0 ? text.substr(0, 1) : std::string_view(reinterpret_cast<char*>(codes.data()), bytes);
    text.remove_prefix(size);
  }
  return result;
}

std::string characters(char32_t first, char32_t end) {
  std::string text;
  for (char32_t code = first; code < end; ++code) {
    std::array<uint8_t, 4> bytes{};
    text.append(bytes.data(), bytes.data() + utf8proc_encode_char(static_cast<int>(code), bytes.data()));
  }
  return text;
}

TEST(Splitter, FindsWordsInAnyScript) {
  const text::Splitter splitter(Split::words);
  const std::vector<std::pair<std::string, Words>> cases{
      {"'Don't' rock’n’roll a''b ’tis", {"Don't", "rock’n’roll", "a", "b", "tis"}},
      {"snake_case x2 3.14 ½ ٣", {"snake", "case", "x2", "3", "14", "٣"}},
      {"МИР—мир e\u0301 हिन्दी 한글", {"МИР", "мир", "e\u0301", "हिन्दी", "한글"}},
      {"人々のa三'b。𠀀", {"人", "々", "のa", "三", "b", "𠀀"}},
      {"caf\xE9s \xD0", {"caf", "s"}},
  };
  for (const auto& [text, words] : cases) EXPECT_EQ(split_all(splitter, text), words);
}

TEST(Splitter, EveryTargetAgreesWithTheModel) {
  for (const Split split : {Split::tokens, Split::words}) {
    const text::Splitter splitter(split);
    std::mt19937 random(1);
    for (int round = 0; round < 300; ++round) {
      const std::string text = random_prose(random, random() % 400);
      const Words expected = model_words(text, split);
      const size_t room = 1 + random() % kBatchSize;
      for_each_target([&] { ASSERT_EQ(split_all(splitter, text, room), expected) << text; });
    }
  }
}

TEST(Unicode, ShortcutsHoldForEveryCharacter) {
  const text::Splitter splitter(Split::words);
  Folding folded;
  for (char32_t first = 0; first < 0x11000; first += 8) {
    const std::string text = characters(first, first + 8);
    ASSERT_EQ(split_all(splitter, text, 8), model_words(text, Split::words));
  }
  for (char32_t code = 0; code < 0x11000; code += code < 0x3000 || code >= 0xA000 ? 1 : 61) {
    const std::string text = characters(code, code + 1);
    const std::string expected = model_fold(text);
    ASSERT_EQ(folded(text), expected);
    if (expected == text) continue;
    // Words are found in folded text, so folding must not move their bounds.
    ASSERT_EQ(model_words('a' + expected + 'a', Split::words).size(),
              model_words('a' + text + 'a', Split::words).size());
  }
}

TEST(Splitter, ACutChangesNoWord) {
  for (const Split split : {Split::tokens, Split::words}) {
    const text::Splitter splitter(split);
    std::mt19937 random(2);
    for (int round = 0; round < 3000; ++round) {
      const std::string text = random_prose(random, 12);
      const size_t start = random() % text.size();
      const size_t cut = splitter.last_cut(std::string_view(text).substr(start, random() % 12));
      if (cut == std::string_view::npos) continue;
      const std::string apart = text.substr(0, start + cut) + ' ' + text.substr(start + cut);
      ASSERT_EQ(model_words(apart, split), model_words(text, split)) << apart;
    }
  }
}

TEST(Splitter, CutsTextThatHasNoSpaces) {
  const text::Splitter splitter(Split::words);
  for (const std::string_view text :
       {"三三三", "мир—мир", "a''b", "\x80\x80\x80\x80", "é\x80éé", "caf\xE9teria"}) {
    EXPECT_LE(splitter.last_cut(text), text.size()) << text;
  }
}

TEST(CaseFolder, FoldsFully) {
  EXPECT_EQ(Folding()("Straße ΟΔΟΣ οδος МИР İ ﬃ \xC9t"), "strasse οδοσ οδοσ мир i\u0307 ffi \xC9t");
}

TEST(CaseFolder, EveryTargetAgreesWithTheModel) {
  const text::CaseFolder folder;
  std::mt19937 random(3);
  Budget budget(kMiB);
  for (int round = 0; round < 100; ++round) {
    Arena arena(budget);
    std::vector<std::string_view> texts(8);
    Words expected;
    for (std::string_view& text : texts) {
      text = arena.copy(random_prose(random, random() % 60));
      expected.push_back(model_fold(text));
    }
    for_each_target([&] {
      std::vector<std::string_view> results = texts;
      folder.fold(results, arena);
      ASSERT_EQ(Words(results.begin(), results.end()), expected);
    });
  }
}

TEST(Census, EveryTargetAgreesWithTheModel) {
  std::mt19937 random(4);
  for (int round = 0; round < 2000; ++round) {
    const std::string text = std::string(random() % 120, 'x') + random_prose(random, random() % 4);
    // The byte after the text must not complete its last character.
    const Padded padded(text + "\x80");
    text::Census expected;
    for (size_t at = 0; at < text.size();) {
      const auto [code, size] = text::first_character(std::string_view(text).substr(at));
      expected.multibyte |= size > 1;
      expected.invalid |= code == text::Character::kInvalid;
      at += size;
    }
    for_each_target([&] {
      const text::Census census = text::take_census(padded.view().substr(0, text.size()));
      ASSERT_EQ(census.multibyte, expected.multibyte) << text;
      ASSERT_EQ(census.invalid, expected.invalid) << text;
    });
  }
}

}  // namespace
}  // namespace tallyho::testing
