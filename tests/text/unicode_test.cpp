#include <gtest/gtest.h>
#include <utf8proc.h>

#include "support/text.hpp"
#include "support/words.hpp"
#include "text/fold.hpp"
#include "text/normal_form.hpp"
#include "text/splitter.hpp"

namespace tallyho::testing {
namespace {

using Words = std::vector<std::string>;

Words split_all(const text::Splitter& splitter, std::string_view text, size_t room = kBatchSize) {
  const Padded padded(text);
  std::vector<std::string_view> batch(room);
  Words words;
  for (std::string_view rest = padded.view(); !rest.empty();) {
    words.insert(words.end(), batch.data(), batch.data() + splitter.split(rest, batch).count);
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
    const auto bytes = utf8proc_reencode(codes.data(), std::max(length, 0L), UTF8PROC_STABLE);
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

// As a run does it: only where the splitter asks.
Words normal_words(const text::Splitter& splitter, std::string_view text) {
  Budget budget(kMiB);
  Arena arena(budget);
  std::string_view rest = arena.copy(text);
  std::array<std::string_view, kBatchSize> batch;
  const text::Splitter::Found found = splitter.split(rest, batch);
  Words words;
  for (const std::string_view word : std::span(batch).first(found.count)) {
    words.emplace_back(found.all_plain ? word : text::normal_form(word, *splitter.alphabet(), arena));
  }
  std::erase(words, "");
  return words;
}

TEST(NormalForm, IsOneSpellingOfEachWord) {
  const text::Splitter splitter(Split::words);
  const std::vector<std::pair<std::string, Words>> cases{
      {"love❤\uFE0Fyou 👨\u200D👩 ✔\uFE0F \u0301", {"love", "you"}},
      {"co\u00ADop \uFEFFa\u2060b\u200E c\u200Bd", {"coop", "ab", "c", "d"}},
      {"می\u200Cروم \u200Da\u200D അവന്\u200D", {"می\u200Cروم", "a", "അവന്\u200D"}},
      {"e\u0302\u0323 e\u0323\u0302 ê\u0323 e\u00AD\u0301", {"\u1EC7", "\u1EC7", "\u1EC7", "\u00E9"}},
      {"\u1112\u1161\u11AB \u212B \uF900 葛\U000E0100の", {"\uD55C", "\u00C5", "\u8C48", "葛", "の"}},
  };
  for (const auto& [text, words] : cases) EXPECT_EQ(normal_words(splitter, text), words);

  std::string marks;
  for (int i = 0; i < 1000; ++i) marks += "\u0316";
  EXPECT_EQ(normal_words(splitter, "e\u0301" + marks), Words{"\u00E9" + marks});
}

TEST(NormalForm, AgreesWithTheLibraryOnEveryCharacter) {
  const text::Splitter splitter(Split::words);
  for (char32_t code = 0x80; code < 0x30000;
       code += code < 0x3400 || (code >= 0xF900 && code < 0x11600) ? 1 : 97) {
    const std::string character = characters(code, code + 1);
    const std::unique_ptr<uint8_t, decltype(&free)> parts(
        utf8proc_NFD(reinterpret_cast<const uint8_t*>(character.c_str())), free);
    if (!parts) continue;
    for (const std::string& text :
         {character, 'a' + character, std::string(reinterpret_cast<char*>(parts.get()))}) {
      ASSERT_EQ(normal_words(splitter, text), model_keys(text, Split::words)) << std::hex << +code;
    }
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
    const auto apostrophes = round % 2 == 0 ? text::Apostrophes::kept : text::Apostrophes::folded;
    for (std::string_view& text : texts) {
      text = arena.copy(random_prose(random, random() % 60));
      std::string& folded = expected.emplace_back(model_fold(text));
      while (apostrophes == text::Apostrophes::folded && folded.contains("’")) {
        folded.replace(folded.find("’"), 3, "'");
      }
    }
    for_each_target([&] {
      std::vector<std::string_view> results = texts;
      folder.fold(results, arena, apostrophes);
      ASSERT_EQ(Words(results.begin(), results.end()), expected);
    });
  }
}

TEST(InvalidBytes, EveryTargetAgreesWithTheModel) {
  const text::Splitter splitter(Split::words);
  std::mt19937 random(4);
  for (int round = 0; round < 2000; ++round) {
    const std::string text = std::string(random() % 120, 'x') + random_prose(random, random() % 4);
    // The byte after the text must not complete its last character.
    const Padded padded(text + "\x80");
    std::vector<size_t> invalid;
    for (size_t at = 0; at < text.size();) {
      const text::Character character = text::first_character(std::string_view(text).substr(at));
      if (!character.valid()) invalid.push_back(at);
      at += character.size;
    }
    for_each_target([&] {
      std::string_view view = padded.view().substr(0, text.size());
      const text::InvalidBytes found = text::find_invalid_bytes(view);
      ASSERT_EQ(found.count, invalid.size()) << text;
      ASSERT_TRUE(invalid.empty() || found.first == invalid[0]) << text;
      ASSERT_EQ(text::is_ascii(view), std::ranges::all_of(text, isascii)) << text;
      std::array<std::string_view, kBatchSize> words;
      ASSERT_EQ(splitter.split(view, words).all_valid, invalid.empty()) << text;
    });
  }
}

}  // namespace
}  // namespace tallyho::testing
