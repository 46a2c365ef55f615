#include <gtest/gtest.h>

#include <random>

#include "base/fail.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"
#include "text/literal.hpp"
#include "text/replacer.hpp"

namespace tallyho::testing {
namespace {

std::string replaced(const Replacement& replacement, std::string_view subject, bool ignore_case = false,
                     size_t memory = 64 * kMiB) {
  Budget budget(memory);
  Arena arena(budget);
  const text::Replacer replacer(replacement, ignore_case);
  text::Matcher matcher(budget, replacer.pattern().capture_names().size());
  return std::string(replacer.apply(Padded(subject).view(), matcher, arena));
}

TEST(Pattern, MatchesCharactersAndStrayBytes) {
  struct Case {
    std::string pattern, subject, marked;
    bool ignore_case = false;
  };
  const std::vector<Case> cases{
      {R"(a\.b)", "a.b axb a.b", "<a.b> axb <a.b>"},
      {"a.b", "a.b axb aéb", "<a.b> <axb> <aéb>"},
      {R"(\w+)", "мир, peace", "<мир>, <peace>"},
      {"мир", "МИР мир", "МИР <мир>"},
      {"мир", "МИР мир", "<МИР> <мир>", true},
      {"get", "GET", "<GET>", true},
      {R"(\x{43C})", "m м", "m <м>"},
      {R"(/\S+)", "/caf\xE9s x", "</caf\xE9s> x"},
      {R"(/\S+)", "/é\xFFs x", "</é\xFFs> x"},
      {"é|/.*", "/\xFF\xD0", "</\xFF\xD0>"},
      {R"([^\x00-\x7F])", "caf\xE9", "caf<\xE9>"},
      {"f\xE9+", "é caf\xE9", "é ca<f\xE9>"},
      {R"([\x00-\x1F]|\x{FFFD}|\w)", "\xFF\xE9 é", "\xFF\xE9 <é>"},
      {R"(\xE9|\377)", "\xE9 é \xFF\xFE", "<\xE9> <é> <\xFF>\xFE"},
      {"(?<=(\\S) )x|y*", "\xFF x\xEF\xBF\xBF", "<>\xFF<> <x>\xEF\xBF\xBF<>"},
      {"[[:upper:]]+", "abc é", "<abc> <é>", true},
      {"(*UTF)^.$", "\xF0", "<\xF0>"},
      {"(*NO_JIT)b+", "abb", "a<bb>"},
      {".*", "ab", "<ab>"},
      {"b*", "abéb", "<>a<b>é<b>"},
      {"", "é", "<>é<>"},
      {"^a", "aa", "<a>a"},
  };
  for (const Case& test : cases) {
    EXPECT_EQ(replaced({test.pattern, "<$0>"}, test.subject, test.ignore_case), test.marked) << test.pattern;
  }
}

TEST(Pattern, AMatchDoesNotDependOnTheRestOfTheLine) {
  std::vector<std::string> patterns{R"(\w)",           R"(\s)",    R"(\d)",   R"(\h)",
                                    R"(\v)",           R"(\R)",    R"(\X)",   R"(\b.)",
                                    R"(\p{Lu})",       R"(\P{L})", R"(\xE9)", R"([\x80-\xFF])",
                                    R"(\x1A)",         "k",        "[^s]",    "(?i:[[:upper:]])",
                                    "(?-i)[[:lower:]]"};
  for (const char* name : {"alnum", "alpha", "ascii", "blank", "cntrl", "digit", "graph", "lower", "print",
                           "punct", "space", "upper", "word", "xdigit"}) {
    for (const char* sign : {"", "^"}) patterns.push_back(concat("[[:", sign, name, ":]]"));
  }
  Budget budget(kMiB);
  text::Matcher matcher(budget, 1);
  for (const std::string& source : patterns) {
    for (const bool ignore_case : {false, true}) {
      const text::Pattern pattern('^' + source, ignore_case);
      for (int byte = 0; byte < 256; ++byte) {
        const auto matches = [&](const char* rest) {
          return matcher.find(pattern, Padded(concat(static_cast<char>(byte), rest)).view());
        };
        ASSERT_EQ(matches(" x"), matches(" é")) << source << ' ' << byte << ' ' << ignore_case;
        ASSERT_EQ(matches(" x"), matches(" \xFF")) << source << ' ' << byte << ' ' << ignore_case;
      }
    }
  }
}

TEST(Replacer, ExpandsCaptures) {
  EXPECT_EQ(replaced({"(?J)(?<x>a)1|(?<x>b)2", "${x}$x"}, "a1 b2"), "aa bb");
  EXPECT_EQ(replaced({"(?<=(\\S) )(x)(y)?", "$1$2$3"}, "\xFF xy \xFE x"), "\xFF \xFFxy \xFE \xFEx");
  EXPECT_EQ(replaced({"(?<x>a)(b)?(c)", "$3$2${1}1$1st $x ${x}y $$1 $"}, "-ac-"), "-ca1ast a ay $1 $-");
  EXPECT_EQ(replaced({"a", std::string(100, 'b')}, std::string(1000, 'a')), std::string(100'000, 'b'));
  for (const char* text : {"$2", "$y", "${1", "${}"}) {
    expect_error(Error::Kind::usage, "is not a capture", [&] { replaced({"(a)", text}, ""); });
  }
}

TEST(Pattern, ABadOneShowsThePlace) {
  expect_error(Error::Kind::usage, "at '*cd'", [] { text::Pattern("ab|*cd", false); });
  expect_error(Error::Kind::usage, "missing closing parenthesis, at its end",
               [] { text::Pattern("(a", false); });
}

TEST(Matcher, ALimitIsNeverTakenForNoMatch) {
  const Replacement deep{"^(a|b)*$", "matched"};
  const std::string subject(50'000, 'a');
  EXPECT_EQ(replaced(deep, subject), "matched");
  expect_error(Error::Kind::failure, "--memory", [&] { replaced(deep, subject, false, 128 * kKiB); });
  expect_error(Error::Kind::failure, "backtracks",
               [] { replaced({"^(a+)+$", ""}, std::string(40, 'a') + 'b'); });
}

TEST(Literal, EveryTargetAgreesWithFind) {
  std::mt19937 random(1);
  const auto letters = [&](size_t size) {
    std::string text(size, 'a');
    for (char& byte : text) byte = "a\n\" "[random() % 4];
    return text;
  };
  for (int round = 0; round < 2000; ++round) {
    const std::string subject = letters(random() % 200);
    const std::string literal = letters(1 + random() % 5);
    const size_t from = random() % (subject.size() + 1);
    for_each_target([&] {
      ASSERT_EQ(text::find_literal(Padded(subject).view(), literal, from), subject.find(literal, from));
    });
  }
}

}  // namespace
}  // namespace tallyho::testing
