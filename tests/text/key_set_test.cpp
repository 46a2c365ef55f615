#include "text/key_set.hpp"

#include <gtest/gtest.h>

#include "base/fail.hpp"
#include "support/text.hpp"

namespace tallyho::testing {
namespace {

// Keys in a series, of each size about the longest that a signature holds, and with zeros at the end.
TEST(KeySet, HasJustItsKeys) {
  std::vector<std::string> keys;
  for (size_t size = 0; size < 20; ++size) {
    for (int i = 0; i < 500; ++i) keys.push_back(concat(std::string(size, 'x'), i, std::string(i % 3, '\0')));
  }
  std::string lines;
  for (size_t i = 0; i < keys.size(); i += 2) lines += keys[i] + '\n';
  const text::KeySet set(lines);
  for (size_t i = 0; i < keys.size(); ++i) {
    EXPECT_EQ(set.contains(Padded(keys[i]).view()), i % 2 == 0) << keys[i];
    EXPECT_FALSE(set.contains(Padded(keys[i] + '\0').view())) << keys[i];
  }
  EXPECT_FALSE(set.contains(kMissing));
  EXPECT_FALSE(text::KeySet("").contains(kMissing));
}

}  // namespace
}  // namespace tallyho::testing
