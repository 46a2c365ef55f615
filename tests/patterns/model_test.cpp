#include "patterns/model.hpp"

#include <gtest/gtest.h>

#include <set>

#include "base/fail.hpp"
#include "support/messages.hpp"

namespace tallyho::testing {
namespace {

using Set = std::set<std::string>;

Set learn(const Messages& messages) {
  const Messages found = patterns_of(messages);
  return {found.begin(), found.end()};
}

// The form with each of the words in the place of its %.
Messages filled(const std::string& form, const Messages& words) {
  Messages messages;
  for (const std::string& word : words) {
    messages.push_back(std::string(form).replace(form.find('%'), 1, word));
  }
  return messages;
}

Messages names(size_t count) {
  Messages all;
  for (size_t number = 1; number <= count; ++number) all.push_back(name_of(number));
  return all;
}

Messages operator+(Messages one, const Messages& other) {
  one.insert(one.end(), other.begin(), other.end());
  return one;
}

TEST(Patterns, OfOneMessage) {
  const std::map<std::string, std::string> cases{
      {"at Fri Jun 17 07:07:00 2005, it may be late", "at <*>, it may be late"},
      {"5 may fail in May", "<*> may fail in May"},
      {"from mail.example.org and db.cluster.svc:80 by a@b.example", "from <*> and <*> by <*>"},
      {"peer fe80::ab:1 mac aa:bb:01:cc mask ffffffff", "peer <*> mac <*> mask <*>"},
      {"I/O error in src/main.cpp and a\\b", "I/O error in <*> and <*>"},
      {"order.created http.id=7 java.io.IOException", "order.created http.id=<*> java.io.IOException"},
      {"took 5 ms, 3 tries", "took <*> ms, <*> tries"},
      {" two\t\tgaps\r\n  here ", "two gaps here"},
      {"a <*> b", "a <*> b"},
      {"bad caf\xE9 and \x07 or \u200B", "bad <*> and <*> or <*>"},
      {"файл /данные/отчёт занял 5µs", "файл <*> занял <*>"},
      {"用户123登录失败，错误５", "用户<*>登录失败，错误<*>"},
      {"", ""},
      {"---", "---"},
  };
  for (const auto& [message, pattern] : cases) EXPECT_EQ(learn({message}), Set{pattern});
}

TEST(Patterns, ARunOfVariablesIsOne) {
  EXPECT_EQ(learn(filled("sent % today",
                         {"5 bytes", "1190 bytes (1.16 KB)", "<1 MB", "1, 2, 3", "ff 01 ab", "7 ()"})),
            Set{"sent <*> today"});
  EXPECT_EQ(learn(filled("(a %) 5 b", {"1", "1, 2"})), Set{"(a <*>) <*> b"});
}

TEST(Patterns, WordsThatVaryAreVariables) {
  EXPECT_EQ(learn(filled("session closed for %", names(3))).size(), 3);
  EXPECT_EQ(learn(filled("session closed for %", names(4))), Set{"session closed for <*>"});
  EXPECT_EQ(learn(filled("session closed for %", names(5) + Messages{"billing"})).size(), 1);
  EXPECT_EQ(learn(filled("session closed for %", {"ann", "u7"})).size(), 1);
  EXPECT_EQ(learn(filled("no such table '%'", names(2))), Set{"no such table '<*>'"});
  EXPECT_EQ(learn(filled("user=%", names(4))), Set{"user=<*>"});
  EXPECT_EQ(learn(filled("% logged in", names(6))), Set{"<*> logged in"});
  EXPECT_EQ(learn(filled("hello %", names(12))), Set{"hello <*>"});
  EXPECT_EQ(learn(filled("login of % 5 done", names(5))), Set{"login of <*> done"});
}

TEST(Patterns, WordsThatSayWhatHappenedStayApart) {
  const std::map<std::string, Messages> cases{
      {"% password for user 5", {"Accepted", "Failed", "Postponed", "Partial", "Bad", "Empty"}},
      {"the job 5 has %", {"started", "stopped", "failed", "finished", "paused", "6"}},
      {"request 5 by method % done", {"GET", "PUT", "POST", "HEAD", "DELETE"}},
      {"this node has total %: 5", {"disk", "memory", "cores", "swap", "cache"}},
      {"the setting is %=5", names(20)},
      {"call failed with java.lang.%Exception", {"Cast", "Index", "State", "Null", "Format"}},
      {"%", names(300)},
  };
  for (const auto& [form, words] : cases) EXPECT_EQ(learn(filled(form, words)).size(), words.size()) << form;
}

TEST(Patterns, AWordThatVariesElsewhereNeedsLessEvidence) {
  EXPECT_EQ(learn(filled("session closed for %", names(4)) + filled("no shell for %", names(2))),
            (Set{"session closed for <*>", "no shell for <*>"}));
}

TEST(Patterns, WordsThatVaryTogether) {
  Messages logins;
  Messages sentences;
  for (size_t i = 1; i <= 20; ++i) {
    logins.push_back(concat("user ", name_of(i), " logged in from ", name_of(100 + i)));
    sentences.push_back(concat("web app main info ", name_of(i), ' ', name_of(100 + i)));
  }
  EXPECT_EQ(learn(logins + Messages{"user ann logged out from rome"}),
            (Set{"user <*> logged in from <*>", "user ann logged out from rome"}));
  EXPECT_EQ(learn(sentences).size(), sentences.size());
}

TEST(Patterns, AFloodOfShapesHidesNoOtherPattern) {
  EXPECT_EQ(learn(filled("Invalid user % from 10.0.0.1", names(3 * patterns::Sample::kMostSentences)) +
                  filled("session closed for %", names(4))),
            (Set{"Invalid user <*> from <*>", "session closed for <*>"}));
}

TEST(Patterns, FrequentShapesAreLearntAmongNoise) {
  Messages messages = names(2 * patterns::Sample::kMostSentences);
  for (size_t round = 0; round < 100; ++round) messages = filled("session closed for %", names(4)) + messages;
  EXPECT_EQ(patterns_of(messages).front(), "session closed for <*>");
}

TEST(Sample, KeepsTheSameSentencesInAnyOrder) {
  Messages shapes = names(2 * patterns::Sample::kMostSentences);
  for (size_t i = 0; i < shapes.size(); i += 50) {
    for (size_t word = 0; word < i % 90; ++word) shapes[i] += " x";
  }
  const auto sample_hashes = [&] {
    Budget budget(patterns::Model::kMemory);
    patterns::Sample sample(budget);
    const auto sentence = std::make_unique<patterns::Sentence>();
    for (const std::string& shape : shapes) {
      sentence->read(shape);
      sample.add(*sentence, patterns::Sample::priority_of(shape, 1));
    }
    std::set<std::pair<uint64_t, uint64_t>> hashes;
    for (const auto& member : sample.finish()) {
      hashes.emplace(member.hash, uint64_t{member.tokens[0].spelling});
    }
    EXPECT_FALSE(sample.is_whole());
    return hashes;
  };
  const auto first = sample_hashes();
  EXPECT_GT(first.size(), patterns::Sample::kMostSentences * 9 / 10);
  std::shuffle(shapes.begin(), shapes.end(), std::mt19937(1));
  EXPECT_TRUE(sample_hashes() == first);
}

}  // namespace
}  // namespace tallyho::testing
