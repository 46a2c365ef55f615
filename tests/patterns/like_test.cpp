#include "patterns/like.hpp"

#include <gtest/gtest.h>

#include "support/messages.hpp"
#include "support/text.hpp"
#include "tallyho/output.hpp"

namespace tallyho::testing {
namespace {

// Each capture and a bar, or "no".
std::string cut(std::string_view pattern, std::string_view message) {
  const patterns::Like like(pattern);
  const Padded padded(message);
  std::vector<std::string_view> captures(like.wildcards());
  if (!like.fits(padded.view(), captures)) return "no";
  std::string text;
  for (const std::string_view capture : captures) text.append(capture) += '|';
  return text;
}

TEST(Like, CutsOutTheWildcards) {
  EXPECT_EQ(cut("Invalid user <*> from <*>", "Invalid user  a b\tfrom 192.0.2.1 "), "a b|192.0.2.1|");
  EXPECT_EQ(cut("<*> <*>", "a  b c"), "a|b c|");
  EXPECT_EQ(cut("took <*>.", "took 1.5."), "1.5|");
  EXPECT_EQ(cut("<*> to <*>", "auto tomato to b"), "auto tomato|b|");
  EXPECT_EQ(cut("a=<*> b=<*>", "a= b="), "||");
  EXPECT_EQ(cut("<*><*>", "ab"), "|ab|");
  EXPECT_EQ(cut("a  b", " a b"), "");
  EXPECT_EQ(cut("", " "), "");
}

TEST(Like, MustFitTheWholeMessage) {
  EXPECT_EQ(cut("a b", "a b c"), "no");
  EXPECT_EQ(cut("a b", "ab"), "no");
  EXPECT_EQ(cut("b <*>", "a b c"), "no");
  EXPECT_EQ(cut("<*> b", "a b c"), "no");
  EXPECT_EQ(cut("ab<*>ba", "aba"), "no");
  EXPECT_EQ(cut("a.c", "abc"), "no");
  EXPECT_EQ(cut("", "a"), "no");
}

TEST(Like, TakesARowThatATableShortened) {
  EXPECT_EQ(cut("read <*> of fi…ne from <*>", "read 5 of file one from x"), "5|x|");
  EXPECT_EQ(cut("read <*…> from <*>", "read 5 of 6 from x"), "x|");
}

TEST(Like, NeverBacktracks) {
  std::string pattern;
  for (size_t i = 0; i < 100; ++i) pattern += "<*>a";
  EXPECT_EQ(cut(pattern + "<*>b<*>", std::string(kMiB, 'a')), "no");
  EXPECT_EQ(cut("<*> b<*>", "a" + std::string(kMiB, ' ') + "c"), "no");
}

TEST(Like, EveryMessageFitsItsPatternAsThatIsShown) {
  std::mt19937 random(1);
  Messages messages;
  for (size_t round = 0; round < 8000; ++round) {
    messages.push_back(odd_message(random, round % 400 == 0 ? 6000 : 12));
  }
  // Families, so that words merge.
  for (size_t round = 0; round < 200; ++round) {
    const std::string before = odd_message(random, 12);
    const std::string after = odd_message(random, 12);
    for (size_t i = 0; i < 20; ++i) {
      messages.push_back(before + (i < 12 ? name_of(i) : odd_message(random, 3)) + after);
    }
  }
  const Messages found = patterns_of(messages);
  for (size_t i = 0; i < messages.size(); ++i) {
    ASSERT_NE(cut(printable(found[i]), messages[i]), "no") << printable(found[i]) << '\n'
                                                           << printable(messages[i]);
  }
}

}  // namespace
}  // namespace tallyho::testing
